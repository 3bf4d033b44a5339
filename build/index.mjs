// The two whole builds, and the pieces that tests put together in other ways.
import path from 'node:path';
import { buildArchive } from './archive.mjs';
import { buildCore } from './core.mjs';
import { withScratchDir } from './staging.mjs';
import { binaryName, hostBinaryPath, hostTarget } from './targets.mjs';
import { buildVsix } from './vsix.mjs';

export { bundle } from './bundle.mjs';
export { buildCore } from './core.mjs';
export { hostBinaryPath, hostTarget, targetNamed, targets, vsixPath } from './targets.mjs';
export { buildCompanion } from './vsix.mjs';

/** Builds this platform's binary and VSIX into dist/. */
export async function buildForHost() {
  const binary = await buildCore(hostTarget(), hostBinaryPath());
  return { binary, vsix: await buildVsix(hostTarget(), binary) };
}

/**
 * Builds a target's VSIX and archive into dist/.
 * @param {import('./targets.mjs').Target} target
 */
export function packageTarget(target) {
  return withScratchDir(async (dir) => {
    const binary = await buildCore(target, path.join(dir, binaryName(target)));
    return { vsix: await buildVsix(target, binary), archive: await buildArchive(target, binary) };
  });
}
