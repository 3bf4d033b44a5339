// Packs the core by itself, for machines with no editor.
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as tar from 'tar';
import yazl from 'yazl';
import { writeLicenses } from './notices.mjs';
import { replaceFile, withScratchDir } from './staging.mjs';
import { archivePath, binaryName } from './targets.mjs';

/** @import { Target } from './targets.mjs' */

/**
 * @param {Target} target
 * @param {string} coreFile
 * @returns {Promise<string>} The archive's path.
 */
export function buildArchive(target, coreFile) {
  const outFile = archivePath(target);
  const pack = outFile.endsWith('.zip') ? packZip : packTarball;
  return withScratchDir(async (dir) => {
    fs.copyFileSync(coreFile, path.join(dir, binaryName(target)));
    await writeLicenses(dir, target);
    // Modes are stated rather than read, as Windows has no executable bit to read.
    const modes = new Map(fs.readdirSync(dir).map((name) => [name, name === binaryName(target) ? 0o755 : 0o644]));
    await replaceFile(outFile, (draft) => pack(dir, modes, draft));
    return outFile;
  });
}

/** @typedef {(dir: string, modes: Map<string, number>, outFile: string) => Promise<void>} Packer */

/** @type {Packer} */
function packTarball(dir, modes, outFile) {
  /** @param {tar.WriteEntry} entry */
  const onWriteEntry = (entry) => {
    if (entry.stat) entry.stat.mode = modes.get(entry.path) ?? entry.stat.mode;
  };
  return tar.create({ cwd: dir, file: outFile, gzip: true, portable: true, onWriteEntry }, [...modes.keys()]);
}

/** @type {Packer} */
function packZip(dir, modes, outFile) {
  const zip = new yazl.ZipFile();
  for (const [name, mode] of modes) zip.addFile(path.join(dir, name), name, { mode: fs.constants.S_IFREG | mode });
  zip.end();
  return pipeline(zip.outputStream, fs.createWriteStream(outFile));
}
