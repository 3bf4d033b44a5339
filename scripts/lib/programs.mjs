// Finds and runs other programs. It uses only Node itself, as it runs before `npm ci` has.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { rootDir } from '../../build/project.mjs';

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv }} RunOptions */

const onWindows = process.platform === 'win32';

export const pathDirs = () => (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);

/**
 * Every program called `name` in `dirs`, in their order.
 * @param {string} name
 * @param {string[]} [dirs]
 */
export function findPrograms(name, dirs = pathDirs()) {
  const suffixes = onWindows && !path.extname(name) ? ['.exe', '.cmd', '.bat'] : [''];
  return dirs.flatMap((dir) => suffixes.map((suffix) => path.resolve(dir, name + suffix))).filter(isExecutable);
}

/**
 * @param {string} name
 * @param {string[]} [dirs]
 * @returns {string | undefined}
 */
export const findProgram = (name, dirs) => findPrograms(name, dirs)[0];

/** @param {string} file */
function isExecutable(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * Runs a program on our terminal, in the checkout by default, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function run(program, args, options) {
  runChecked(program, args, { ...options, stdio: 'inherit' });
}

/**
 * Like `run`, but returns what the program printed.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function outputOf(program, args, options) {
  return runChecked(program, args, { ...options, stdio: 'pipe' }).trim();
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions & { stdio: 'inherit' | 'pipe' }} options
 */
function runChecked(program, args, options) {
  const file = findProgram(program) ?? program;
  const settings = { cwd: rootDir, encoding: /** @type {const} */ ('utf8'), maxBuffer: Infinity, ...options };
  // Windows starts batch files only through its shell, which takes one quoted line.
  const result =
    onWindows && /\.(cmd|bat)$/i.test(file)
      ? spawnSync([file, ...args].map((word) => `"${word}"`).join(' '), { ...settings, shell: true })
      : spawnSync(file, args, settings);
  if (result.status === 0) return result.stdout;
  const notStarted = result.error && (fs.existsSync(file) ? result.error.message : 'there is no such program');
  const reason = notStarted ?? result.signal ?? `exit code ${result.status}`;
  throw new Error(`\`${[path.basename(program), ...args].join(' ')}\` failed (${reason}).\n${result.stderr ?? ''}`.trim());
}
