// Where the project's parts are, and its version.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const rootDir = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
export const distDir = path.join(rootDir, 'dist');
export const extensionDir = path.join(rootDir, 'vscode-extension');
export const licenseFile = path.join(rootDir, 'LICENSE');

/**
 * @param {string} file
 * @returns {any}
 */
export function readJson(file) {
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

/**
 * The extension's manifest is the single source of the version.
 * @returns {string}
 */
export function projectVersion() {
  return readJson(path.join(extensionDir, 'package.json')).version;
}
