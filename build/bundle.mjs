// Bundles an extension's code into the one CommonJS file that VS Code loads.
import path from 'node:path';
import * as esbuild from 'esbuild';
import { rootDir } from './project.mjs';

/**
 * @param {object} options
 * @param {string} options.entry
 * @param {string} options.outFile
 * @param {'node' | 'browser'} [options.platform] `browser` is for the web worker extension host.
 * @returns {Promise<string[]>} The folders of the npm packages that were linked in.
 */
export async function bundle({ entry, outFile, platform = 'node' }) {
  const { metafile } = await esbuild.build({
    absWorkingDir: rootDir,
    entryPoints: [entry],
    outfile: outFile,
    bundle: true,
    platform,
    format: 'cjs',
    target: 'es2022',
    external: ['vscode'],
    // An entry in a scratch folder can import the project's packages too.
    nodePaths: [path.join(rootDir, 'node_modules')],
    metafile: true,
    logLevel: 'warning',
  });
  const packageDirs = Object.keys(metafile.inputs).flatMap(
    (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
  );
  return [...new Set(packageDirs)].sort().map((dir) => path.resolve(rootDir, dir));
}
