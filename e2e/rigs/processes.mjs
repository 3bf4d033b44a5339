// Runs programs in process groups of their own, so that they end together with their children.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { sleep, until } from './support.mjs';
import { atExit } from './teardown.mjs';

/**
 * @typedef {object} ProcessOptions
 * @property {Record<string, string>} env The whole environment: nothing is inherited.
 * @property {string} [cwd]
 * @property {boolean} [rawStdout] Leaves `child.stdout` for the caller to read.
 */
/** @typedef {ProcessOptions & { input?: string, timeout?: number }} RunOptions */
/** @typedef {{ code: number | null, signal: string | null, stdout: string, stderr: string }} Outcome */
/** @typedef {ReturnType<typeof startProcess>} RunningProcess */

const gracePeriod = 3000;

/**
 * Has Linux end a program when its parent dies, even if the parent had no chance to clean up.
 * @param {string[]} argv
 */
export const tiedToParent = (argv) => (process.platform === 'linux' ? ['/usr/bin/setpriv', '--pdeathsig', 'TERM', '--', ...argv] : argv);

/**
 * @param {string[]} argv
 * @param {ProcessOptions} options
 */
export function startProcess(argv, { env, cwd, rawStdout = false }) {
  const [program, ...args] = tiedToParent(argv);
  const child = spawn(program, args, { env, cwd, detached: true });
  const printed = { stdout: '', stderr: '' };
  if (!rawStdout) child.stdout.setEncoding('utf8').on('data', (text) => (printed.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (printed.stderr += text));
  child.on('error', (error) => (printed.stderr += error.message));
  // A program may exit without reading its input.
  child.stdin.on('error', () => {});
  const output = () => printed.stdout + printed.stderr;

  /**
   * Signals the whole group, as a terminal does on Ctrl-C.
   * @param {NodeJS.Signals} name
   */
  const signal = (name) => {
    try {
      if (child.pid) process.kill(-child.pid, name);
    } catch {
      // The group has no members left.
    }
  };
  const withdraw = atExit(() => signal('SIGKILL'));

  const ended = new AbortController();
  /** @type {Promise<Outcome>} */
  const exited = new Promise((resolve) => {
    child.on('close', (code, signalName) => {
      // Sweep now: once the group is empty its id may be given to someone else.
      signal('SIGKILL');
      withdraw();
      ended.abort(new Error(`${argv[0]} ended (${signalName ?? code}):\n${output()}`));
      resolve({ code, signal: signalName, ...printed });
    });
  });

  return {
    child,
    exited,
    output,
    signal,
    stdout: () => printed.stdout,

    /**
     * Like `until`, but gives up at once, with the program's output, if the program ends.
     * @template T
     * @param {() => T | Promise<T>} check
     * @param {{ what?: string, timeout?: number, interval?: number }} [options]
     */
    async until(check, options) {
      try {
        return await until(check, { ...options, signal: ended.signal });
      } catch (error) {
        if (!ended.signal.aborted && error instanceof Error) error.message += `\n${argv[0]} printed:\n${output()}`;
        throw error;
      }
    },

    async stop() {
      for (const name of /** @type {const} */ (['SIGTERM', 'SIGKILL'])) {
        if (ended.signal.aborted) break;
        signal(name);
        await Promise.race([exited, sleep(gracePeriod, undefined, { ref: false })]);
      }
      // A child that left the group may still hold the pipes.
      child.stdout.destroy();
      child.stderr.destroy();
      return exited;
    },
  };
}

/**
 * Runs a program to its end. Only running out of time is an error.
 * @param {string[]} argv
 * @param {RunOptions} options
 * @returns {Promise<Outcome>}
 */
export async function runProcess(argv, { input, timeout = 60_000, ...options }) {
  const running = startProcess(argv, options);
  running.child.stdin.end(input);
  const outcome = await Promise.race([running.exited, sleep(timeout, undefined, { ref: false })]);
  if (outcome) return outcome;
  await running.stop();
  throw new Error(`${argv[0]} was still running after ${timeout} ms:\n${running.output()}`);
}

/**
 * Runs a program that has to succeed, and returns its standard output.
 * @param {string[]} argv
 * @param {RunOptions} options
 */
export async function outputOf(argv, options) {
  const { code, signal, stdout, stderr } = await runProcess(argv, options);
  if (code !== 0) throw new Error(`${argv.join(' ')} failed (${signal ?? code}):\n${stdout}${stderr}`);
  return stdout;
}

/**
 * The running children of a process that have this name.
 * @param {number} parentPid
 * @param {string} name
 */
export const childrenNamed = (parentPid, name) =>
  fs
    .readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      const found = describeProcess(pid);
      return found?.parentPid === parentPid && found.name === name;
    });

/** @param {number} pid */
export const isRunning = (pid) => describeProcess(pid) !== undefined;

/** @param {number} pid */
function describeProcess(pid) {
  try {
    const [, name, state, parentPid] = /\((.*)\) (\S) (\d+)/.exec(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return state === 'Z' ? undefined : { name, parentPid: Number(parentPid) };
  } catch {
    return undefined;
  }
}
