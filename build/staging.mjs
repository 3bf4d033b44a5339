// Scratch folders, so that parallel builds never see each other's half-written files.
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

/**
 * Runs `work` with an empty folder that is removed afterwards.
 * @template T
 * @param {(dir: string) => Promise<T>} work
 * @param {string} [parent]
 */
export async function withScratchDir(work, parent = os.tmpdir()) {
  const dir = await fs.mkdtemp(path.join(parent, 'deskbridge-'));
  try {
    return await work(dir);
  } finally {
    await fs.rm(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

/**
 * Lets `write` make a draft, which then takes the place of `outFile` in one step.
 * @param {string} outFile
 * @param {(draft: string) => Promise<unknown>} write
 */
export async function replaceFile(outFile, write) {
  const outDir = path.dirname(path.resolve(outFile));
  await fs.mkdir(outDir, { recursive: true });
  await withScratchDir(async (dir) => {
    const draft = path.join(dir, path.basename(outFile));
    await write(draft);
    await fs.rename(draft, outFile);
  }, outDir);
}
