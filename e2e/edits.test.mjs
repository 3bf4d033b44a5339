// The cases of editing that a scenario cannot express: calls side by side, cancellation, settings and size.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { startDeskbridge } from './rigs/deskbridge.mjs';
import { scratchDir, writeFiles } from './rigs/support.mjs';

const tsconfig = { compilerOptions: { strict: true, types: [], lib: ['es5'] } };
const users = Array.from({ length: 40 }, (_, i) => `many/user${i}.ts`);
/** The comment is four characters in Shift JIS, and six to a server that takes it for UTF-8. */
const japanese = (name) => Buffer.from(`import { ${name} } from './a';\r\n/* \x8b\x9e\x95\x5c\xe3\x81\x82\xa0 */ ${name}();\r\n`, 'latin1');

for (const arrangement of process.env.IN?.split(',') ?? ['local', 'remote']) {
  describe(`edits, ${arrangement}`, () => {
    const folder = scratchDir('edits');
    const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
    let deskbridge, agent;

    before(async () => {
      writeFiles(folder, {
        'go.mod': 'module shop\n\ngo 1.22\n',
        'main.go': 'package main\n\nvar one, two = 1, 2\n\nfunc main() { println(one, two) }\n',
        'both/tsconfig.json': tsconfig,
        'both/a.ts': 'export const one = 1, two = one + 1, three = one + two;\n',
        'many/tsconfig.json': tsconfig,
        'many/a.ts': 'export const shared = 1;\n',
        ...Object.fromEntries(users.map((name) => [name, `import { shared } from './a';\nexport default [\n${'  shared,\n'.repeat(20)}];\n`])),
        'legacy/tsconfig.json': { compilerOptions: { ...tsconfig.compilerOptions, allowJs: true, noEmit: true } },
        'legacy/a.ts': 'export function old() {}\n',
      });
      fs.writeFileSync(path.join(folder, 'legacy/b.js'), japanese('old'));
      deskbridge = await startDeskbridge({ arrangement, folder, gopls: true, settings: { '[javascript]': { 'files.encoding': 'shiftjis' } } });
      agent = await deskbridge.agent({ cwd: folder });
    });
    after(() => deskbridge?.stop());

    it('applies edits that come at once one after the other', async () => {
      const renames = ['both/a.ts', 'main.go'].flatMap((file) => ['one', 'two'].map((symbol) => ({ path: file, symbol, newName: `${symbol}Renamed` })));
      await Promise.all(renames.map((rename) => agent.answer('rename_symbol', rename)));
      assert.equal(read('both/a.ts'), 'export const oneRenamed = 1, twoRenamed = oneRenamed + 1, three = oneRenamed + twoRenamed;\n');
      assert.equal(read('main.go'), 'package main\n\nvar oneRenamed, twoRenamed = 1, 2\n\nfunc main() { println(oneRenamed, twoRenamed) }\n');
    });

    it('cuts a long preview, and gives the total', async () => {
      const preview = await agent.answer('rename_symbol', { path: 'many/a.ts', symbol: 'shared', newName: 'previewed', preview: true });
      assert.match(preview, /\[Cut: the whole edit is \+841 -841 lines in 41 files/);
      assert.ok(preview.length < 10_000);
      assert.match(read('many/a.ts'), /shared/);
    });

    it('finishes an edit that is cancelled at its first write', async () => {
      const cancel = new AbortController();
      const watcher = fs.watch(path.join(folder, 'many'), () => cancel.abort());
      const rename = { path: 'many/a.ts', symbol: 'shared', newName: 'common' };
      await assert.rejects(agent.call('rename_symbol', rename, { signal: cancel.signal })).finally(() => watcher.close());
      // This waits for its turn.
      await agent.answer('format_document', { path: 'many/a.ts', preview: true });
      assert.deepEqual(['many/a.ts', ...users].filter((name) => /shared/.test(read(name)) || !/common/.test(read(name))), []);
    });

    it('edits a closed file in the encoding that the settings give it', async () => {
      await agent.answer('rename_symbol', { path: 'legacy/a.ts', symbol: 'old', newName: 'fresh' });
      assert.deepEqual(fs.readFileSync(path.join(folder, 'legacy/b.js')), japanese('fresh'));
    });
  });
}
