// The companion's offer, install and upgrade, from the laptop's side of a remote window.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { stageCompanion } from '../build/companion.mjs';
import { startDeskbridge } from './rigs/deskbridge.mjs';
import { scratchDir, until, writeFiles } from './rigs/support.mjs';

const offer = 'Install the Deskbridge companion on this host?';

async function start(t, options) {
  const real = writeFiles(scratchDir('shop'), {
    'tsconfig.json': { compilerOptions: { types: [], lib: ['es5'] } },
    'main.ts': 'export const total: number = 1;\n',
  });
  const folder = path.join(scratchDir('links'), 'shop');
  fs.symlinkSync(real, folder);
  const deskbridge = await startDeskbridge({ arrangement: 'remote', folder, root: real, ...options });
  t.after(deskbridge.stop);
  const { editor } = deskbridge;
  const isShown = async (text) => (await editor.notifications()).some(({ message }) => message.includes(text));
  return { deskbridge, editor, folder, real, isShown };
}

it('is offered at first use, and takes over with no write lost', async (t) => {
  const { deskbridge, editor, folder, real, isShown } = await start(t);
  const agent = await deskbridge.agent({ cwd: folder });
  assert.match(await agent.answer('get_status'), /without the companion/);
  assert.ok(!(await isShown(offer)));

  await agent.answer('get_buffer', { path: 'main.ts' });
  writeFiles(folder, { 'other.ts': 'export const other: string = 1;\n' });
  await until(() => isShown(offer));
  await editor.screenshot('companion-offer');
  await editor.clickNotificationButton(offer, 'Install');
  await until(() => isShown('companion is running'), { timeout: 60_000 });
  assert.match(await agent.answer('get_status'), /, with the companion/);
  assert.match(await agent.answer('get_diagnostics'), /^1 error:\nother\.ts:1:14/);

  // An agent knows its directory by its real path, which only the companion can match to the folder.
  const inRealFolder = await deskbridge.agent({ cwd: real });
  writeFiles(real, { 'main.ts': 'export const total: string = 2;\n' });
  assert.match(await inRealFolder.answer('get_diagnostics', { paths: ['main.ts'] }), /^1 error:\nmain\.ts:1:14/);
});

it('is offered only once, and stays available in the palette', async (t) => {
  const { deskbridge, editor, folder, isShown } = await start(t);
  const check = async () => (await deskbridge.agent({ cwd: folder })).answer('get_buffer', { path: 'main.ts' });
  await check();
  await editor.clickNotificationButton(offer, 'No');
  await check();
  assert.ok(!(await isShown(offer)));
  await editor.runCommand('Deskbridge: Install Companion on Remote Host');
  await until(() => isShown('companion is running'), { timeout: 60_000 });
});

it('upgrades an older companion, and works without it until the reload', async (t) => {
  const older = scratchDir('older');
  await stageCompanion(older, '0.0.1');
  const { deskbridge, editor, folder, isShown } = await start(t, { vsix: older });
  await until(() => isShown('starts after a reload'), { timeout: 60_000 });
  const agent = await deskbridge.agent({ cwd: folder });
  assert.match(await agent.answer('get_status'), /without the companion/);
  assert.equal(await agent.answer('get_diagnostics', { paths: ['main.ts'] }), 'No errors or warnings in main.ts');

  await editor.reload();
  const afterReload = await deskbridge.agent({ cwd: folder });
  await until(async () => /, with the companion/.test(await afterReload.answer('get_status')));
});
