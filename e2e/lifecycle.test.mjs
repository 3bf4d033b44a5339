// The extension keeps one core running, obeys its settings, and tells the truth when it cannot.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { after, before, beforeEach, describe, it } from 'node:test';
import { projectVersion, rootDir } from '../build/project.mjs';
import { startDeskbridge } from './rigs/deskbridge.mjs';
import { identifySound, startDesktop } from './rigs/desktop.mjs';
import { childrenNamed, isRunning } from './rigs/processes.mjs';
import { peakOf } from './rigs/recorder.mjs';
import { makeDir, scratchDir, until, writeFiles } from './rigs/support.mjs';

describe('the life cycle', () => {
  const folder = writeFiles(makeDir(scratchDir('lifecycle'), 'shop'), {
    '.vscode/settings.json': { 'deskbridge.sound.muted': true, 'deskbridge.toolsets': ['editor'] },
  });
  let desktop, speakers, deskbridge, editor, binary, greeting;

  before(async () => {
    desktop = await startDesktop();
    speakers = await desktop.record();
    deskbridge = await startDeskbridge({ folder, env: desktop.env });
    ({ editor } = deskbridge);
    greeting = await editor.notification(/Deskbridge is running/);
    binary = path.join(editor.extensionsDir, `deskbridge.deskbridge-${projectVersion()}`, 'bin/deskbridge');
  });
  after(async () => {
    for (const rig of [deskbridge, desktop]) await rig?.stop();
  });
  beforeEach(() => editor.clearNotifications());

  const cores = async () => childrenNamed(await editor.extensionHostPid(), 'deskbridge');
  const health = async (port) => (await fetch(`http://127.0.0.1:${port}/health`)).json();
  const statusShows = (text) => until(async () => (await editor.statusBarText()).includes(text), { what: `"${text}" in the status bar` });

  /** Waits until the window's only core is a new one, and is where the status bar says. */
  async function nextCore(previous) {
    return until(async () => {
      const [pid, ...others] = await cores();
      const port = await deskbridge.runningPort();
      return others.length === 0 && pid !== previous && (await health(port)).port === port && pid;
    });
  }

  async function restart() {
    const [previous] = await cores();
    await editor.execute('deskbridge.restart');
    await nextCore(previous);
  }

  /** Puts a script in place of the binary, and returns the function that undoes it. */
  function replaceBinary(t, script) {
    const original = `${binary}.original`;
    fs.renameSync(binary, original);
    writeFiles(path.dirname(binary), { deskbridge: script });
    const restore = () => fs.existsSync(original) && fs.renameSync(original, binary);
    t.after(restore);
    return restore;
  }

  async function hear(play) {
    speakers.reset();
    await play();
    return speakers.waitForSoundToEnd();
  }

  it('greets a new user, and shows the port on which the core answers', async () => {
    assert.deepEqual(greeting.buttons, ['Show Setup Instructions']);
    assert.equal(await deskbridge.runningPort(), deskbridge.port);
    assert.equal((await health(deskbridge.port)).status, 'ok');
  });

  it("Play Notification Sound plays, though the workspace's settings say muted", async () => {
    assert.equal(identifySound(await hear(() => editor.runCommand('Deskbridge: Play Notification Sound'))), 'default');
  });

  it('applies volume, own files and mute with no restart', async () => {
    const [core] = await cores();
    const agent = await deskbridge.agent();
    const play = () => agent.answer('play_notification');
    async function configure(settings, status) {
      await editor.configure(settings);
      await until(async () => (await agent.answer('get_status')).includes(`Alerts: ${status}`));
    }

    const loud = peakOf(await hear(play));
    await configure({ 'deskbridge.sound.volume': 20 }, 'volume 20%');
    assert.ok(Math.abs(peakOf(await hear(play)) / loud - 20 / 80) < 0.03);

    await configure({ 'deskbridge.sound.files': { default: path.join(rootDir, 'sounds/error.wav') }, 'deskbridge.sound.volume': 50 }, 'volume 50%');
    assert.equal(identifySound(await hear(play)), 'error');

    await configure({ 'deskbridge.sound.files': null, 'deskbridge.sound.muted': true }, 'muted');
    assert.match((await agent.call('play_notification')).text, /nothing reached the person[^]*muted/);
    await editor.runCommand('Deskbridge: Play Notification Sound');
    await editor.notification(/muted/);

    await editor.configure({ 'deskbridge.sound.volume': 500 });
    await editor.notification(/keeps its earlier settings.*sound\.volume is 500/);
    await configure({ 'deskbridge.sound.volume': null, 'deskbridge.sound.muted': null }, 'volume 80%');
    assert.deepEqual(await cores(), [core]);
    await agent.stop();
  });

  it('starts a new core for a setting that needs one', async () => {
    const [first] = await cores();
    await editor.configure({ 'deskbridge.toolsets': ['alerts'] });
    const second = await nextCore(first);
    const agent = await deskbridge.agent();
    const offered = (await agent.client.listTools()).tools.map(({ name }) => name);
    assert.ok(offered.includes('speak') && !offered.includes('get_status'), String(offered));
    await agent.stop();
    await editor.configure({ 'deskbridge.toolsets': null });
    await nextCore(second);
  });

  it('Revoke Access shuts out the agents that have the token', async () => {
    const agent = await deskbridge.agent();
    const grant = editor.page.locator('.quick-input-widget .monaco-list-row', { hasText: 'everything' });
    const showsSetupPage = () => editor.run(({ vscode }) => vscode.window.tabGroups.activeTabGroup.activeTab?.label === 'Deskbridge Setup');
    await editor.execute('deskbridge.showSetup');
    await until(showsSetupPage);

    await Promise.all([editor.execute('deskbridge.revokeAccess'), grant.waitFor().then(() => editor.execute('workbench.action.closeQuickOpen'))]);
    await agent.answer('get_editor_state');
    assert.ok(await showsSetupPage(), 'backing out closed the setup page');

    await editor.runCommand('Deskbridge: Revoke Access');
    await grant.click();
    await editor.notification(/^Revoked/);
    await until(async () => !(await showsSetupPage()));
    await assert.rejects(agent.call('get_status'), /401/);
    await agent.stop();
  });

  it('Restart starts a new core on the same port, and Show Logs says so', async () => {
    const [previous] = await cores();
    await editor.runCommand('Deskbridge: Restart');
    await nextCore(previous);
    assert.equal(await deskbridge.runningPort(), deskbridge.port);
    await editor.runCommand('Deskbridge: Show Logs');
    await editor.page.locator('.output-view').getByText('listening').last().waitFor();
  });

  it('withdraws a question whose core has died', async () => {
    const agent = await deskbridge.agent();
    const refused = assert.rejects(agent.call('ask_user', { question: 'Orphaned?', options: ['Yes'] }));
    await editor.notification(/Orphaned/);
    const [killed] = await cores();
    process.kill(killed, 'SIGKILL');
    await nextCore(killed);
    await agent.stop();
    await refused;

    await until(async () => !(await editor.statusBarText()).includes('asking'));
    await editor.clickNotificationButton('Orphaned?', 'Yes');
    await editor.notification(/this answer was not sent/);
  });

  it('restarts a core that keeps crashing ever more slowly, and says why', async (t) => {
    const restore = replaceBinary(t, `#!/bin/sh\n[ "$1" = --version ] && exec echo ${projectVersion()}\necho 'panic: broken' >&2\nexit 2\n`);
    await editor.execute('deskbridge.restart');
    await statusShows('Deskbridge restarting');
    const log = () => editor.run(({ vscode }) => vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'output').getText());
    await editor.execute('deskbridge.showLogs');
    await until(async () => /Restarting in 100 ms[^]*in 200 ms[^]*\(exit code 2: panic: broken\)\. Restarting in 400 ms/.test(await log()));
    await editor.runCommand('Deskbridge: Copy Connect Command');
    await editor.notification(/not running: its core stopped \(exit code 2: panic: broken\)/);
    restore();
    await nextCore();
  });

  for (const [fault, script, reason] of [
    ['does not run', '#!/nonexistent\n', /its core does not run on this computer\. Install deskbridge-linux-\w+\.vsix/],
    ['has another version', '#!/bin/sh\necho 0.0.1\n', /its core is version "0\.0\.1"/],
  ]) {
    it(`stops and says so if the binary ${fault}`, async (t) => {
      const restore = replaceBinary(t, script);
      await editor.execute('deskbridge.restart');
      assert.equal((await editor.notification(reason)).severity, 'error');
      await statusShows('Deskbridge stopped');
      restore();
      await editor.clickNotificationButton(reason, 'Restart');
      await nextCore();
    });
  }

  it('names the fault in config.json, and leaves no core behind', async () => {
    writeFiles(deskbridge.stateDir, { 'config.json': { prot: 1 } });
    await editor.execute('deskbridge.restart');
    await editor.notification(/cannot start: .*config\.json: unknown field "prot"/);
    await statusShows('Deskbridge stopped');
    assert.deepEqual(await cores(), []);
    fs.rmSync(path.join(deskbridge.stateDir, 'config.json'));
    await restart();
  });

  it('takes the next port if its own is taken, and says so', async (t) => {
    const squatter = net.createServer((socket) => socket.resume().end('hello\n'));
    t.after(() => squatter.close());
    await once(squatter.listen(0, '127.0.0.1'), 'listening');
    const taken = squatter.address().port;
    await editor.configure({ 'deskbridge.port': taken });

    const { message, severity } = await editor.notification(/is taken/);
    const used = await deskbridge.runningPort();
    assert.ok(used > taken && severity === 'warning' && message.startsWith(`Port ${taken} is taken, so Deskbridge uses ${used}`), message);
    assert.ok((await deskbridge.connectCommand()).includes(`:${used}/sse`));
    await editor.runCommand('Deskbridge: Test MCP Connection');
    await editor.notification(new RegExp(`port ${used}: this Deskbridge answers.*port ${taken}: someone else's program`));

    await editor.configure({ 'deskbridge.port': deskbridge.port });
    await statusShows(`Deskbridge :${deskbridge.port}`);
  });

  it('no core outlives an extension host that is killed, or a window that is closed', async () => {
    const [orphan] = await cores();
    process.kill(await editor.extensionHostPid(), 'SIGKILL');
    await until(() => !isRunning(orphan));

    const last = await nextCore(orphan);
    await editor.page.goto('about:blank');
    await until(() => !isRunning(last));
  });
});
