// The main job on real parts: Claude Code behind an sshd rings the desk and reads the editor, set up from our own page.
import assert from 'node:assert/strict';
import os from 'node:os';
import { after, before, beforeEach, describe, it } from 'node:test';
import { startClaude } from './rigs/claude.mjs';
import { startDeskbridge } from './rigs/deskbridge.mjs';
import { identifySound, startDesktop } from './rigs/desktop.mjs';
import { childrenNamed } from './rigs/processes.mjs';
import { copyFromSetupPage } from './rigs/setup-page.mjs';
import { startSshd } from './rigs/sshd.mjs';
import { freePort, makeDir, scratchDir, until, writeFiles } from './rigs/support.mjs';

const project = {
  'tsconfig.json': { compilerOptions: { strict: true, types: [], lib: ['es5'] } },
  'price.ts': 'export const price = (cents: number) => `$${cents / 100}`;\n',
  'cart.ts': "import { price } from './price';\nexport const total: number = price(250);\n",
};
const typeError = /cart\.ts:2:14 error: Type 'string' is not assignable to type 'number'/;

const call = (name, input) => ({ tool: `mcp__deskbridge__${name}`, input });
const ring = (message) => call('play_notification', { type: 'success', message });
const checkCart = call('get_diagnostics', { paths: ['cart.ts'] });

for (const arrangement of process.env.IN?.split(',') ?? ['local', 'remote']) {
  describe(`the main job, ${arrangement}`, () => {
    const folder = writeFiles(makeDir(scratchDir('main-job'), 'shop'), project);
    let desktop, speakers, sshd, deskbridge, editor, remotePort, setup, host;

    before(async () => {
      [desktop, sshd, remotePort] = await Promise.all([startDesktop(), startSshd(), freePort()]);
      speakers = await desktop.record();
      deskbridge = await startDeskbridge({ arrangement, folder, env: desktop.env, settings: { 'deskbridge.remotePort': remotePort } });
      ({ editor } = deskbridge);
      setup = await copyFromSetupPage(editor);
      host = arrangement === 'local' ? os.hostname() : editor.authority;
    });
    after(async () => {
      for (const rig of [deskbridge, sshd, desktop]) await rig?.stop();
    });
    beforeEach(async () => {
      await editor.clearNotifications();
      speakers.reset();
    });

    /** The two ends of a tunnel have the same port by default, but here they share one loopback. */
    const connectCommand = async () => (await deskbridge.connectCommand()).replace(`:${deskbridge.port}/`, `:${remotePort}/`);

    async function farClaude(t, addCommand) {
      const claude = await startClaude({ cwd: folder, sshd, ssh: { extraConfig: setup.sshConfig } });
      t.after(claude.stop);
      const { code, stderr } = await claude.shell(addCommand);
      assert.equal(code, 0, stderr);
      return claude;
    }

    async function assertHeard(name) {
      assert.equal(identifySound(await speakers.waitForSoundToEnd()), name);
      speakers.reset();
    }

    /** A step that looks at the desk while the message is still on screen. */
    const afterRinging = (message, step) => ({
      ...step,
      async before() {
        assert.equal((await editor.notification(new RegExp(message))).message, `${host} · shop: ${message}`);
        await assertHeard('success');
      },
    });

    const approvalCode = async () => /Code (\w+):/.exec((await editor.notification(/an agent with no token/)).message)[1];

    it('with a token, rings the desk and makes every relay call', async (t) => {
      await editor.run(async ({ vscode, uri }) => {
        await vscode.window.showTextDocument(uri('price.ts'), { selection: new vscode.Range(0, 13, 0, 18) });
      });
      const claude = await farClaude(t, await connectCommand());
      const [rung, diagnostics, status, state, definition] = await claude.print([
        ring('The build is green'),
        afterRinging('The build is green', checkCart),
        call('get_status'),
        call('get_editor_state'),
        call('go_to_definition', { path: 'cart.ts', line: 2, symbol: 'price' }),
      ]);

      assert.match(rung.text, /sound: played success\neditor: shown/);
      assert.match(diagnostics.text, typeError);
      assert.ok(status.text.includes(`working in ${folder}\n`), status.text);
      assert.match(status.text, arrangement === 'local' ? /You: this machine's token/ : /You: the token of 127\.0\.0\.1/);
      assert.match(state.text, /price\.ts \(active\)[^]*Selection: price\.ts:1:14 to 1:19\nprice/);
      assert.match(definition.text, /price\.ts:1:14[^]*export const price =/);
    });

    it('by approval, admits the connection whose code is shown, and no other', async (t) => {
      const claude = await farClaude(t, setup.withoutToken);
      const terminal = await claude.interactive();
      async function approve() {
        const code = await approvalCode();
        await terminal.waitFor(`code ${code}`);
        await assertHeard('attention');
        await editor.screenshot(`approval-${arrangement}`);
        await editor.clickNotificationButton(code, 'Allow');
        return code;
      }
      const [[rung, diagnostics], firstCode] = await Promise.all([terminal.turn([ring('Approved'), afterRinging('Approved', checkCart)]), approve()]);
      assert.match(rung.text, /sound: played success/);
      assert.match(diagnostics.text, typeError);
      await terminal.stop();

      async function deny() {
        const code = await approvalCode();
        await editor.clickNotificationButton(code, 'Deny');
        return code;
      }
      const [refusals, secondCode] = await Promise.all([claude.print([checkCart, ring('Denied')]), deny()]);
      assert.notEqual(secondCode, firstCode);
      assert.equal(refusals.length, 2);
      for (const { text } of refusals) assert.match(text, /the person denied this connection/);
      await assertHeard('attention');
    });

    if (arrangement !== 'local') return;

    it('"Always allow alerts" lets later connections ring, but not ask', async (t) => {
      const claude = await farClaude(t, setup.withoutToken);
      const [[first]] = await Promise.all([claude.print([ring('First')]), editor.clickNotificationButton('calls play_notification', 'Always allow alerts')]);
      assert.match(first.text, /editor: shown/);

      const [[second, asked]] = await Promise.all([
        claude.print([ring('Second'), call('ask_user', { question: 'Your password?' })]),
        editor.clickNotificationButton('calls ask_user', 'Always allow alerts'),
      ]);
      assert.match(second.text, /editor: shown/);
      assert.match(asked.text, /allowed alerts only, which leaves out ask_user/);
    });

    it("over Streamable HTTP, learns the agent's directory", async (t) => {
      const claude = await farClaude(t, (await connectCommand()).replace('--transport sse', '--transport http').replace('/sse', '/mcp'));
      const [status, diagnostics] = await claude.print([call('get_status'), checkCart]);
      assert.ok(status.text.includes(`working in ${folder}\n`), status.text);
      assert.match(diagnostics.text, typeError);
    });

    it('over SSE, carries on after the core is killed', async (t) => {
      const terminal = await (await farClaude(t, await connectCommand())).interactive();
      assert.match((await terminal.turn([checkCart]))[0].text, typeError);

      const hostPid = await editor.extensionHostPid();
      const [killed] = childrenNamed(hostPid, 'deskbridge');
      process.kill(killed, 'SIGKILL');
      await until(() => childrenNamed(hostPid, 'deskbridge').some((pid) => pid !== killed));
      await deskbridge.runningPort();

      // The client reopens its stream after a second or, if the core took longer to come back, after a few.
      const status = await until(async () => (await terminal.turn([call('get_status')])).find(({ isError }) => !isError), { interval: 1000 });
      assert.ok(status.text.includes(`working in ${folder}\n`), status.text);
      assert.match((await terminal.turn([checkCart]))[0].text, typeError);
    });
  });
}
