// Compiles the Go core.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import { promisify } from 'node:util';
import { projectVersion, rootDir } from './project.mjs';
import { replaceFile } from './staging.mjs';

/** @import { Target } from './targets.mjs' */

export const corePackage = './core/cmd/deskbridge';

/**
 * Runs the go command as it is set up for shipping to `target`, and returns its output.
 * @param {Target} target
 * @param {string[]} args
 */
export async function goFor(target, args) {
  const env = { ...process.env, CGO_ENABLED: '0', GOOS: target.goos, GOARCH: target.goarch };
  const { stdout } = await promisify(execFile)('go', args, { cwd: rootDir, env, maxBuffer: Infinity });
  return stdout.trim();
}

/**
 * @param {Target} target
 * @param {string} outFile
 * @returns {Promise<string>} `outFile`
 */
export async function buildCore(target, outFile) {
  const ldflags = `-s -w -X main.version=${projectVersion()}`;
  await replaceFile(outFile, async (draft) => {
    // Go skips linking when it finds an up-to-date binary at the output path.
    if (existsSync(outFile)) await fs.copyFile(outFile, draft);
    await goFor(target, ['build', '-trimpath', '-buildvcs=false', '-ldflags', ldflags, '-o', draft, corePackage]);
  });
  return outFile;
}
