// Real VS Code: code-server in Chromium, with a way into both of its extension hosts.
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { startBrowser } from './browser.mjs';
import { startCodeServer } from './code-server.mjs';
import { withTeardown } from './teardown.mjs';
import { workbench } from './workbench.mjs';

/** @typedef {Awaited<ReturnType<typeof startEditor>>} Editor */
/**
 * @typedef {object} Scope
 * @property {typeof import('vscode')} vscode
 * @property {(relativePath: string) => import('vscode').Uri} uri Within the first workspace folder.
 * @property {Record<string, any>} state Kept from one call to the next.
 * @property {NodeJS.Require} require Not on the UI side.
 */
/**
 * The function is sent as source, so it sees no variables of the test: pass them in `arg`. Both ways, values are JSON.
 * @typedef {(fn: (scope: Scope, arg: any) => unknown, arg?: unknown) => Promise<any>} Run
 */

/**
 * @param {import('./code-server.mjs').CodeServerOptions & { folder?: string, workspace?: string, display?: string }} options
 *   Opens `folder`, a `workspace` file, or else an empty window. With a `display` the window is really shown there.
 */
export function startEditor({ folder, workspace, display, ...serverOptions }) {
  return withTeardown(async (defer) => {
    const starts = /** @type {const} */ ([startCodeServer(serverOptions), startBrowser({ display })]);
    for (const start of await Promise.allSettled(starts)) {
      if (start.status === 'fulfilled') defer(start.value.stop);
    }
    const [{ url, home, dataDir, extensionsDir, probeSocket, server }, { page }] = await Promise.all(starts);

    /** @type {Run} */
    const run = (fn, arg) => askProbe(probeSocket, { source: String(fn), arg });

    /** @type {Run} */
    const runOnUiSide = async (fn, arg) => {
      const answer = await run(
        ({ vscode }, call) => vscode.commands.executeCommand('deskbridgeTests.runOnUiSide', call.source, call.arg),
        { source: String(fn), arg },
      );
      return JSON.parse(answer).value;
    };

    const extensionHostPid = () => run(() => process.pid);
    /** @param {number} [previousPid] */
    async function ready(previousPid) {
      await server.until(async () => (await extensionHostPid()) !== previousPid, { what: 'the extension host', timeout: 120_000 });
      await page.locator('.part.statusbar').waitFor();
    }

    const opened = workspace ? { workspace } : folder ? { folder } : { ew: 'true' };
    await page.goto(`${url}?${new URLSearchParams(Object.entries(opened))}`, { waitUntil: 'commit', timeout: 120_000 });
    await ready();
    const controls = workbench(page);

    /** @type {(id: string) => Promise<void>} */
    const execute = (id) => run(async ({ vscode }, id) => void (await vscode.commands.executeCommand(id)), id);

    return {
      ...controls,
      page,
      run,
      runOnUiSide,
      execute,
      extensionHostPid,
      home,
      dataDir,
      extensionsDir,
      /** The window's remote authority, as in `vscode-remote://authority/path`. */
      authority: new URL(url).host,

      clearNotifications: () => execute('notifications.clearAll'),

      /**
       * Changes user settings. A null value removes one.
       * @param {Record<string, unknown>} settings
       */
      configure: (settings) =>
        run(async ({ vscode }, settings) => {
          for (const [key, value] of Object.entries(settings)) await vscode.workspace.getConfiguration().update(key, value ?? undefined, true);
        }, settings),

      /** Reloads the window, and resolves once the new extension host answers. */
      async reload() {
        const previousPid = await extensionHostPid();
        await controls.runCommand('Developer: Reload Window');
        await ready(previousPid);
      },
    };
  });
}

/**
 * @param {string} socketPath
 * @param {{ source: string, arg: unknown }} call
 */
async function askProbe(socketPath, call) {
  const request = http.request({ socketPath, method: 'POST', agent: false }).end(JSON.stringify(call));
  const [response] = await once(request, 'response');
  const { value, error } = /** @type {{ value?: any, error?: string }} */ (await json(response));
  if (error) throw new Error(`In the extension host: ${error}`);
  return value;
}
