import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import type * as vscode from 'vscode';
import { StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import { messageOf } from '../adapter/handlers';
import type { Launcher } from '../core';
import type { Manifest } from '../settings';

const killAfterMs = 2000;

export function coreLauncher(context: vscode.ExtensionContext): Launcher {
  const binary = context.asAbsolutePath(process.platform === 'win32' ? 'bin/deskbridge.exe' : 'bin/deskbridge');
  return async (log) => {
    await checkBinary(binary, (context.extension.packageJSON as Manifest).version);
    // The core exits when its stdin closes, so it ends with this process however that ends.
    const child = spawn(binary, ['sidecar'], { windowsHide: true });
    let lastWords = '';
    createInterface(child.stderr).on('line', (line) => {
      if (!relayLogRecord(line, log)) lastWords ||= line;
    });
    return {
      reader: new StreamMessageReader(child.stdout),
      writer: new StreamMessageWriter(child.stdin),
      exited: new Promise((resolve) => {
        child.on('error', (error) => resolve(error.message));
        child.on('close', (code, signal) => resolve([signal ?? `exit code ${code}`, lastWords].filter(Boolean).join(': ')));
      }),
      stop() {
        child.stdin.end();
        setTimeout(() => child.kill('SIGKILL'), killAfterMs).unref();
      },
    };
  };
}

/** The editor installs a VSIX for another platform without complaint. */
async function checkBinary(binary: string, version: string): Promise<void> {
  const remedy = `Install deskbridge-${process.platform}-${process.arch}.vsix.`;
  let answer: string;
  try {
    // A VSIX that was packed on Windows has no executable bit.
    await fs.access(binary, fs.constants.X_OK).catch(() => fs.chmod(binary, 0o755));
    answer = (await promisify(execFile)(binary, ['--version'], { timeout: 30_000, windowsHide: true })).stdout.trim();
  } catch (cause) {
    throw new Error(`its core does not run on this computer. ${remedy} (${messageOf(cause).split('\n')[0]})`, { cause });
  }
  if (answer !== version) throw new Error(`its core is version "${answer}", and the extension is ${version}. ${remedy}`);
}

/** Reports whether the line was a log record. Anything else, such as a panic, is logged as it is. */
function relayLogRecord(line: string, log: vscode.LogOutputChannel): boolean {
  try {
    const { level, msg, ...fields } = JSON.parse(line) as { level: string; msg: string; time?: string };
    delete fields.time;
    const details = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
    log[level.toLowerCase() as 'debug' | 'info' | 'warn' | 'error']([msg, ...details].join(' '));
    return true;
  } catch {
    log.error(line);
    return false;
  }
}
