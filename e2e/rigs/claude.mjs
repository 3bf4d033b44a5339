// The real Claude Code CLI, here or on the far side of an sshd, talking to a scripted model.
import fs from 'node:fs';
import path from 'node:path';
import { runProcess } from './processes.mjs';
import { startScriptedModel } from './scripted-model.mjs';
import { assignments, cleanEnv, makeDir, removeDir, scratchDir, writeFiles } from './support.mjs';
import { withTeardown } from './teardown.mjs';
import { startTerminal } from './terminal.mjs';
import { claudePath } from './tools.mjs';

/** @import { Step } from './scripted-model.mjs' */
/** @import { Sshd, SshOptions } from './sshd.mjs' */

const dummyKey = 'sk-ant-not-a-real-key-0000000000000000';
// In auto mode the CLI would ask the model whether a call is safe. As a setting, manual mode brings up a dialog.
const manualMode = ['--permission-mode', 'default'];

/**
 * @param {object} [options]
 * @param {string} [options.cwd] The agent's project. Defaults to an empty folder.
 * @param {Sshd} [options.sshd] Runs everything on its far side.
 * @param {Pick<SshOptions, 'extraConfig' | 'host'>} [options.ssh] For each of those connections.
 * @param {Record<string, string>} [options.env]
 * @param {string[]} [options.allowedTools] What may run without a permission prompt.
 */
export function startClaude({ cwd: givenCwd, sshd, ssh, env: extraEnv, allowedTools = ['mcp__deskbridge'] } = {}) {
  return withTeardown(async (defer) => {
    const dir = scratchDir('claude');
    defer(() => removeDir(dir));
    const model = await startScriptedModel();
    defer(model.stop);

    const cwd = givenCwd ?? makeDir(dir, 'project');
    const home = writeFiles(makeDir(dir, 'home'), {
      // As if the person had already answered the first-run dialogs.
      '.claude.json': {
        hasCompletedOnboarding: true,
        theme: 'dark',
        customApiKeyResponses: { approved: [dummyKey.slice(-20)], rejected: [] },
        projects: { [fs.realpathSync(cwd)]: { hasTrustDialogAccepted: true } },
      },
      '.claude/settings.json': { permissions: { allow: allowedTools } },
    });
    const binDir = makeDir(dir, 'bin');
    const claude = path.join(binDir, 'claude');
    fs.symlinkSync(claudePath(), claude);
    const env = {
      ...cleanEnv(home),
      PATH: `${binDir}:/usr/bin:/bin`,
      TMPDIR: makeDir(dir, 'tmp'),
      TERM: 'xterm-256color',
      ...offlineEnv(model.url),
      // Offer the tools themselves, not a search for them.
      ENABLE_TOOL_SEARCH: 'false',
      ...extraEnv,
    };

    /** @type {(argv: string[], tty?: boolean) => string[]} */
    const command = (argv, tty) =>
      sshd ? sshd.command(argv, { ...ssh, env, cwd, tty }) : ['env', '-i', '-C', cwd, ...assignments(env), ...argv];
    /** @type {(argv: string[], timeout?: number) => ReturnType<typeof runProcess>} */
    const execute = (argv, timeout) => runProcess(command(argv), { env: cleanEnv(home), timeout });

    /**
     * Queues the steps, and returns a function that gives their results so far.
     * @param {Step[]} steps
     */
    function script(steps) {
      const earlier = model.toolResults().length;
      model.script(steps);
      return () => model.toolResults().slice(earlier);
    }

    return {
      home,
      cwd,
      model,
      toolResults: model.toolResults,
      offeredTools: model.offeredTools,

      /**
       * Runs a line as if it were pasted into the agent's shell, such as `claude mcp add …`.
       * @param {string} line
       */
      shell: (line) => execute(['bash', '-c', line]),

      /**
       * Runs `claude -p` while the model takes these steps.
       * @param {Step[]} steps
       * @param {{ args?: string[], timeout?: number }} [options]
       * @returns What the model got back for each tool call.
       */
      async print(steps, { args = [], timeout = 120_000 } = {}) {
        const results = script(steps);
        const { code, stdout, stderr } = await execute([claude, ...manualMode, '-p', 'Follow the script.', ...args], timeout);
        const got = results();
        if (code !== 0) throw new Error(`claude -p failed (${code}):\n${stdout}${stderr}`);
        return got;
      },

      /**
       * Starts the interactive CLI in a terminal, and resolves once it takes input.
       * @param {{ args?: string[] }} [options]
       */
      async interactive({ args = [] } = {}) {
        const terminal = await startTerminal(command([claude, ...manualMode, ...args], true));
        defer(terminal.stop);
        await terminal.waitFor(/^❯/m, { timeout: 60_000 });
        let turnCount = 0;
        return {
          ...terminal,

          /**
           * Types a prompt, and waits until the model has taken these steps.
           * @param {Step[]} steps
           * @param {{ timeout?: number }} [options]
           * @returns What the model got back for each tool call.
           */
          async turn(steps, { timeout = 120_000 } = {}) {
            const closingWords = `Turn ${++turnCount} is over.`;
            const results = script([...steps, { text: closingWords }]);
            await terminal.type(`Follow script ${turnCount}.`);
            await terminal.waitFor(closingWords, { timeout }).finally(results);
            return results();
          },
        };
      },
    };
  });
}

/** @param {string} modelUrl */
function offlineEnv(modelUrl) {
  return {
    ANTHROPIC_API_KEY: dummyKey,
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    CLAUDE_CODE_IDE_SKIP_AUTO_INSTALL: '1',
    DISABLE_AUTOUPDATER: '1',
    // Anything that still tries to leave the machine meets our server, which opens no tunnels.
    HTTPS_PROXY: modelUrl,
    NO_PROXY: '127.0.0.1,localhost',
  };
}
