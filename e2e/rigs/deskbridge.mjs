// An editor with the built Deskbridge in it, arranged as a local window or as Remote-SSH.
import { buildCompanion, hostTarget, vsixPath } from '../../build/index.mjs';
import { connectAgent } from './agent.mjs';
import { startEditor } from './editor.mjs';
import { startLaptopSide } from './laptop-side.mjs';
import { cleanEnv, freePort, scratchDir, until } from './support.mjs';
import { withTeardown } from './teardown.mjs';

/** @typedef {Awaited<ReturnType<typeof startDeskbridge>>} Deskbridge */

/**
 * @param {Parameters<typeof startEditor>[0] & { arrangement?: 'local' | 'remote' | 'companion', root?: string, port?: number }} options
 *   `root` holds all of the workspace's folders, and defaults to `folder`.
 */
export function startDeskbridge({ arrangement = 'local', root, port: wantedPort, settings, env, vsix = [], ...editorOptions }) {
  return withTeardown(async (defer) => {
    const port = wantedPort ?? (await freePort());
    const stateDir = scratchDir('state');
    const coreEnv = { DESKBRIDGE_HOME: stateDir, ...env };
    let laptop;
    if (arrangement !== 'local') {
      laptop = await startLaptopSide({ env: { ...cleanEnv(scratchDir('laptop-home')), ...coreEnv }, hidden: [root ?? editorOptions.folder ?? []].flat() });
      defer(laptop.stop);
    }
    const editor = await startEditor({
      ...editorOptions,
      vsix: [laptop?.extension ?? vsixPath(hostTarget()), arrangement === 'companion' ? await buildCompanion() : [], vsix].flat(),
      settings: { 'deskbridge.port': port, ...settings },
      env: laptop ? {} : coreEnv,
    });
    defer(editor.stop);

    /** The port in the status bar, once the core is running. */
    const runningPort = async () =>
      Number(await until(async () => /Deskbridge :(\d+)/.exec(await editor.statusBarText())?.[1], { what: 'the core to start', timeout: 60_000 }));
    await runningPort();

    /** What Copy Connect Command puts on the clipboard. */
    async function connectCommand() {
      await editor.run(({ vscode }) => vscode.commands.executeCommand('deskbridge.copyConnectCommand'));
      return editor.run(({ vscode }) => vscode.env.clipboard.readText());
    }
    const token = async () => /Bearer (\S+)"/.exec(await connectCommand())[1];

    return {
      editor,
      port,
      stateDir,
      laptop,
      runningPort,
      connectCommand,
      token,

      /**
       * An agent with the token of the window's host.
       * @param {Partial<Parameters<typeof connectAgent>[0]>} [options]
       */
      async agent(options) {
        const agent = await connectAgent({ port: await runningPort(), token: await token(), ...options });
        defer(agent.stop);
        return agent;
      },
    };
  });
}
