// Skips a slow packing step when its input is what it was last time.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/**
 * Runs `produce`, unless `outFile` was made from a folder with the same contents as `inputDir`.
 * @param {string} inputDir
 * @param {string} outFile
 * @param {() => Promise<unknown>} produce
 */
export async function unlessUnchanged(inputDir, outFile, produce) {
  const stampFile = path.join(path.dirname(outFile), `.${path.basename(outFile)}.stamp`);
  const digest = digestOf(inputDir);
  const stamp = () => `${digest} ${fs.statSync(outFile, { throwIfNoEntry: false })?.mtimeMs}`;
  if (fs.existsSync(stampFile) && fs.readFileSync(stampFile, 'utf8') === stamp()) return;
  await produce();
  fs.writeFileSync(stampFile, stamp());
}

/** @param {string} dir */
function digestOf(dir) {
  const hash = createHash('sha256');
  for (const name of fs.readdirSync(dir, { recursive: true, encoding: 'utf8' }).sort()) {
    const file = path.join(dir, name);
    const stats = fs.statSync(file);
    if (stats.isFile()) hash.update(`${name}\0${stats.mode}\0${stats.size}\0`).update(fs.readFileSync(file));
  }
  return hash.digest('hex');
}
