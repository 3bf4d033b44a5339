// Servers that are slow, absent, restarted or forbidden: the answer is right, or says that it is not known.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { startDeskbridge } from './rigs/deskbridge.mjs';
import { scratchDir, sleep, writeFiles } from './rigs/support.mjs';

const slowServer = path.join(import.meta.dirname, 'rigs/fixtures/slow-server');
const project = {
  'tsconfig.json': { compilerOptions: { strict: true, types: [] } },
  'price.ts': 'export const price = 1;\n',
  'main.ts': "import { price } from './price';\nexport const total: number = price;\n",
  'shop.py': 'def total():\n    pass\n\ntotal()\n',
  'lib.rs': 'fn main() {}\n',
};
const priceInMain = { symbol: 'price', path: 'main.ts', line: 2 };

for (const arrangement of ['local', 'remote']) {
  describe(`readiness, ${arrangement}`, () => {
    const folder = writeFiles(scratchDir('shop'), project);
    let deskbridge, agent;
    before(async () => {
      deskbridge = await startDeskbridge({ arrangement, folder, vsix: slowServer, settings: { 'files.watcherExclude': { '**/unwatched/**': true } } });
      agent = await deskbridge.agent({ cwd: folder });
    });
    after(() => deskbridge?.stop());

    it('waits for TypeScript to load, and again after its server restarts', async () => {
      assert.match(await agent.answer('go_to_definition', priceInMain), /^price\.ts:1:14/);
      await deskbridge.editor.run(async ({ vscode, uri }) => void (await vscode.window.showTextDocument(uri('main.ts'))));
      await deskbridge.editor.run(({ vscode }) => vscode.commands.executeCommand('typescript.restartTsServer'));
      for (let asked = 0; asked < 10; asked++) assert.match(await agent.answer('go_to_definition', priceInMain), /^price\.ts:1:14/);
    });

    it('waits for a server that is slow to start', async () => {
      assert.match(await agent.answer('go_to_definition', { symbol: 'total', path: 'shop.py', line: 4 }), /^shop\.py:1:5/);
    });

    it('waits for a server that publishes 3 s late', async () => {
      await sleep(3500);
      writeFiles(folder, { 'shop.py': 'BROKEN1\n' });
      assert.match(await agent.answer('get_diagnostics'), /^1 error:\nshop\.py:1:1 error: BROKEN1 is broken/);
      writeFiles(folder, { 'shop.py': 'mended\n' });
      assert.equal(await agent.answer('get_diagnostics', { paths: ['shop.py'] }), 'No errors or warnings in shop.py');
    });

    it('does not take a late report about earlier text for the latest', async () => {
      writeFiles(folder, { 'shop.py': 'BROKEN2\n' });
      await sleep(1000);
      writeFiles(folder, { 'shop.py': 'BROKEN3\n' });
      assert.match(await agent.answer('get_diagnostics', { paths: ['shop.py'] }), /^1 error:\nshop\.py:1:1 error: BROKEN3 is broken\n.*\nChecked shop\.py$/);
    });

    it('never calls a file clean that no server has looked at', async () => {
      const [problems, definition] = await Promise.all([
        agent.call('get_diagnostics', { paths: ['lib.rs'] }),
        agent.call('go_to_definition', { path: 'lib.rs', line: 1, column: 4 }),
      ]);
      assert.ok(problems.isError && definition.isError);
      assert.match(problems.text, /^not ready\nNot checked, lib\.rs: no language server has reported on it/);
      assert.match(definition.text, /^not ready: no language server has answered for lib\.rs/);
    });

    it('is right for a named file that the editor does not watch', async () => {
      for (const value of ['one', 'two']) {
        writeFiles(folder, { 'unwatched/a.ts': `export const a: 'ok' = '${value}';\n` });
        assert.match(await agent.answer('get_diagnostics', { paths: ['unwatched/a.ts'] }), new RegExp(`"${value}".*\\n.*'${value}';`));
      }
    });

    it('waits for the next change when asked to', async () => {
      const waiting = agent.answer('get_diagnostics', { paths: ['main.ts'], wait: true });
      await sleep(2000);
      writeFiles(folder, { 'price.ts': "export const price = 'free';\n" });
      assert.match(await waiting, /^1 error:\nmain\.ts:2:14/);
    });

    it('answers several agents that each write and ask', async () => {
      await Promise.all(
        [1, 2, 3, 4].map(async (number) => {
          const own = await deskbridge.agent({ cwd: folder });
          for (let round = 0; round < 5; round++) {
            writeFiles(folder, { [`own${number}.ts`]: `export const a: 'ok' = 'r${round}';\n` });
            assert.match(await own.answer('get_diagnostics', { paths: [`own${number}.ts`] }), new RegExp(`"r${round}".*\\n.*'r${round}';`));
          }
        }),
      );
    });
  });
}

it('says that Restricted Mode leaves the code tools unavailable', async (t) => {
  const folder = writeFiles(scratchDir('shop'), project);
  const deskbridge = await startDeskbridge({ folder, trust: false });
  t.after(deskbridge.stop);
  const agent = await deskbridge.agent({ cwd: folder });
  for (const [tool, args] of [['get_diagnostics'], ['go_to_definition', priceInMain], ['go_to_definition', { symbol: 'price' }]]) {
    const { text, isError } = await agent.call(tool, args);
    assert.ok(isError);
    assert.match(text, /^unavailable: this workspace is in Restricted Mode/);
  }
});
