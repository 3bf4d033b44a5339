// Where the rigs find the programs that `npm test` installed.
import path from 'node:path';
import { findSystemProgram } from '../../scripts/lib/system-packages.mjs';
import { isInstalled, toolDir } from '../../scripts/lib/tool-cache.mjs';

/** @param {string} name */
const notInstalled = (name) => new Error(`${name} is not installed. \`npm test -- setup\` installs it.`);

/**
 * @param {import('../../scripts/lib/tool-cache.mjs').ToolName} name
 * @param {string} file
 */
function cached(name, file) {
  if (!isInstalled(name)) throw notInstalled(name);
  return path.join(toolDir(name), file);
}

/** The command that starts code-server. It avoids conda's wrapper, which splits paths at spaces. */
export const codeServerCommand = () => [
  cached('code-server', 'bin/node'),
  cached('code-server', 'share/code-server/out/node/entry.js'),
];

export const claudePath = () =>
  cached('claude-code', `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`);

export const goplsPath = () => cached('gopls', 'bin/gopls');

/** @param {string} name */
export function systemProgram(name) {
  const file = findSystemProgram(name);
  if (!file) throw notInstalled(name);
  return file;
}
