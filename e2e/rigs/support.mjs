// Small things that every rig and test needs.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { atExit } from './teardown.mjs';

export { cleanEnv, goEnv } from '../../scripts/lib/clean-env.mjs';
export { sleep };

/**
 * Polls until `check` gives something truthy, and returns that. A throw counts as "not yet".
 * @template T
 * @param {() => T | Promise<T>} check
 * @param {{ what?: string, timeout?: number, interval?: number, signal?: AbortSignal }} [options]
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(check, { what = String(check), timeout = 30_000, interval = 50, signal } = {}) {
  const deadline = performance.now() + timeout;
  for (;;) {
    let cause;
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    signal?.throwIfAborted();
    if (performance.now() > deadline) throw new Error(`Waited ${timeout} ms in vain for ${what}`, { cause });
    await sleep(interval);
  }
}

/**
 * Puts a server on an ephemeral loopback port.
 * @param {net.Server} server
 * @returns {Promise<number>} The port.
 */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return /** @type {net.AddressInfo} */ (server.address()).port;
}

/** A loopback port that was free a moment ago. */
export async function freePort() {
  const server = net.createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}

/**
 * An empty folder, removed at the latest when the process exits.
 * @param {string} [label]
 */
export function scratchDir(label = 'test') {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), `deskbridge-${label}-`)));
  atExit(() => removeDir(dir));
  return dir;
}

/** @param {string} dir */
export function removeDir(dir) {
  // A program on its way out may still add a file, and rmSync's own retries do not look for new ones.
  for (let triesLeft = 20; ; triesLeft--) {
    try {
      return fs.rmSync(dir, { recursive: true, force: true, maxRetries: 1 });
    } catch (error) {
      if (triesLeft === 0) throw error;
    }
  }
}

/**
 * @param {string} parent
 * @param {string} name
 */
export function makeDir(parent, name) {
  const dir = path.join(parent, name);
  fs.mkdirSync(dir, { recursive: true });
  return dir;
}

/**
 * Writes files by relative path. An object is written as JSON, and a `#!` script is made executable.
 * @param {string} dir
 * @param {Record<string, string | Uint8Array | object>} files
 * @returns {string} `dir`
 */
export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(dir, name);
    const data = typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, data, { mode: typeof data === 'string' && data.startsWith('#!') ? 0o755 : 0o644 });
  }
  return dir;
}

/**
 * Joins words into a line that a POSIX shell splits back into the same words.
 * @param {string[]} words
 */
export const shellLine = (words) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');

/**
 * The arguments with which `env` sets these variables.
 * @param {Record<string, string>} env
 */
export const assignments = (env) => Object.entries(env).map(([name, value]) => `${name}=${value}`);
