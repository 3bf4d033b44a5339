// Runs Windows programs under Wine, in a throwaway prefix.
import path from 'node:path';
import { outputOf, runProcess, startProcess } from './processes.mjs';
import { cleanEnv, makeDir, removeDir, scratchDir } from './support.mjs';
import { withTeardown } from './teardown.mjs';

/** @typedef {{ env?: Record<string, string>, cwd?: string }} WineOptions */

/**
 * The name by which a Windows program reaches a file of this machine.
 * @param {string} file
 */
export const windowsPath = (file) => `Z:${path.resolve(file).replaceAll('/', '\\')}`;

/** @param {{ desktop?: { env: Record<string, string> } }} [options] The desktop gives it windows and sound. */
export function startWine({ desktop } = {}) {
  return withTeardown(async (defer) => {
    const dir = scratchDir('wine');
    defer(() => removeDir(dir));
    const prefix = makeDir(dir, 'prefix');
    const baseEnv = {
      ...cleanEnv(makeDir(dir, 'home')),
      ...desktop?.env,
      TMPDIR: makeDir(dir, 'tmp'),
      WINEPREFIX: prefix,
      WINEDEBUG: '-all',
      // Otherwise Wine offers to download Mono and Gecko, and writes menu entries.
      WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    };

    // In the foreground the server is our child, and takes this prefix's programs with it when it ends.
    const server = startProcess(['wineserver', '--foreground', '--persistent'], { env: baseEnv });
    defer(server.stop);
    defer(() => runProcess(['wineserver', '--kill'], { env: baseEnv }));
    await server.until(() => serverIsUp(baseEnv), { what: 'wineserver' });
    // Wine's services outlive wineboot, and would hold its pipes open.
    await outputOf(['sh', '-c', 'exec setsid --wait wineboot --init >/dev/null 2>&1'], { env: baseEnv, timeout: 240_000 });

    const shim = path.join(prefix, 'drive_c/windows/system32/bcryptprimitives.dll');
    const shimSource = path.join(import.meta.dirname, 'fixtures/process-prng.c');
    await outputOf(['x86_64-w64-mingw32-gcc', '-shared', '-o', shim, shimSource, '-ladvapi32'], { env: baseEnv });

    return {
      prefix,

      /**
       * Starts a program with piped stdio.
       * @param {string[]} argv The .exe and its arguments.
       * @param {WineOptions & { rawStdout?: boolean }} [options]
       */
      start(argv, { env, ...options } = {}) {
        const running = startProcess(['wine', ...argv], { ...options, env: { ...baseEnv, ...env } });
        defer(running.stop);
        return running;
      },

      /**
       * @param {string[]} argv The .exe and its arguments.
       * @param {WineOptions & { input?: string, timeout?: number }} [options]
       */
      run: (argv, { env, ...options } = {}) => runProcess(['wine', ...argv], { ...options, env: { ...baseEnv, ...env } }),
    };
  });
}

/**
 * Signal 0 only asks whether this prefix has a server.
 * @param {Record<string, string>} env
 */
const serverIsUp = async (env) => (await runProcess(['wineserver', '--kill=0'], { env })).code === 0;
