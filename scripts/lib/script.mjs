// What every entry point does first, and how it reports failure.
import fs from 'node:fs';
import path from 'node:path';
import { readJson, rootDir } from '../../build/project.mjs';
import { findProgram, outputOf, run } from './programs.mjs';

/**
 * Makes a fresh clone ready, then runs `main`. An error ends the script with its message alone.
 * Whatever needs node_modules must be imported inside `main`.
 * @param {(args: string[]) => Promise<void>} main
 */
export async function runScript(main) {
  try {
    checkNode();
    checkGo();
    if (!dependenciesAreCurrent()) {
      console.log('Installing the npm dependencies…');
      run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
    }
    await main(process.argv.slice(2));
  } catch (error) {
    reportError(error);
    process.exitCode = 1;
  }
}

/** @param {unknown} error */
export function reportError(error) {
  console.error(`\n${error instanceof Error ? error.message : String(error)}`);
}

function checkNode() {
  const needed = versionIn(readJson(path.join(rootDir, 'package.json')).engines.node);
  if (isOlder(process.versions.node, needed)) {
    throw new Error(`Deskbridge needs Node.js ${needed} or newer, and this is ${process.versions.node}. Get it from https://nodejs.org/.`);
  }
}

function checkGo() {
  const needed = versionIn(/^go .*/m.exec(fs.readFileSync(path.join(rootDir, 'go.mod'), 'utf8'))?.[0]);
  const found = findProgram('go') && versionIn(outputOf('go', ['version']));
  if (!found || isOlder(found, needed)) {
    const situation = found ? `this is ${found}` : 'there is no `go` on the PATH';
    throw new Error(`Deskbridge needs Go ${needed} or newer, and ${situation}. Get it from https://go.dev/dl/.`);
  }
}

const versionIn = (text = '') => /\d+(\.\d+)+/.exec(text)?.[0] ?? '0';

/**
 * @param {string} version
 * @param {string} other
 */
const isOlder = (version, other) => version.localeCompare(other, 'en', { numeric: true }) < 0;

function dependenciesAreCurrent() {
  const installedList = path.join(rootDir, 'node_modules', '.package-lock.json');
  if (!fs.existsSync(installedList)) return false;
  const installed = readJson(installedList).packages;
  /** @type {Record<string, { version?: string, optional?: boolean }>} */
  const locked = readJson(path.join(rootDir, 'package-lock.json')).packages;
  return Object.entries(locked).every(
    ([dir, { version, optional }]) => dir === '' || optional || installed[dir]?.version === version,
  );
}
