// Finds the editors on this machine that can install a VSIX from the command line.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findPrograms } from './programs.mjs';

/** In order of preference, each with the names that its macOS and Windows installers give it. */
const editors = [
  { command: 'code', macApp: 'Visual Studio Code', windowsDir: 'Microsoft VS Code' },
  { command: 'code-insiders', macApp: 'Visual Studio Code - Insiders', windowsDir: 'Microsoft VS Code Insiders' },
  { command: 'cursor', macApp: 'Cursor', windowsDir: 'cursor' },
  { command: 'windsurf', macApp: 'Windsurf', windowsDir: 'Windsurf' },
  { command: 'codium', macApp: 'VSCodium', windowsDir: 'VSCodium' },
  { command: 'code-server' },
];

/**
 * @returns {{ local: string[], elsewhere: string[] }} The commands of the editors that are here,
 *   and the stand-ins that an editor on another machine puts into its SSH terminals.
 */
export function findEditors() {
  const found = editors.map((editor) => [...findPrograms(editor.command), ...inUsualPlaces(editor)]);
  return {
    local: found.flatMap((files) => files.find((file) => !isRemoteStandIn(file)) ?? []),
    elsewhere: found.flat().filter(isRemoteStandIn),
  };
}

/** @param {(typeof editors)[number]} editor */
function inUsualPlaces({ command, macApp, windowsDir }) {
  if (process.platform === 'darwin' && macApp) {
    const dirs = ['/Applications', path.join(os.homedir(), 'Applications')].map((parent) =>
      path.join(parent, `${macApp}.app`, 'Contents', 'Resources', 'app', 'bin'),
    );
    // Inside the Insiders app the command is plain `code`.
    return [command, 'code'].flatMap((name) => findPrograms(name, dirs));
  }
  if (process.platform === 'win32' && windowsDir) {
    const { LOCALAPPDATA, ProgramFiles } = process.env;
    const dirs = [LOCALAPPDATA && path.join(LOCALAPPDATA, 'Programs'), ProgramFiles].flatMap((parent) =>
      parent ? [path.join(parent, windowsDir, 'bin'), path.join(parent, windowsDir, 'resources', 'app', 'bin')] : [],
    );
    return findPrograms(command, dirs);
  }
  return [];
}

/**
 * Such a command would install on this host, while the extension belongs beside the person's speakers.
 * code-server's own counts as the editor: it has no other side to install on.
 * @param {string} file
 */
function isRemoteStandIn(file) {
  const realFile = fs.realpathSync(file);
  return path.basename(path.dirname(realFile)) === 'remote-cli' && path.basename(file) !== 'code-server';
}
