import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { startDeskbridge } from './rigs/deskbridge.mjs';
import { makeDir, scratchDir, writeFiles } from './rigs/support.mjs';
import { playScenario } from './scenarios/runner.mjs';

const scenariosDir = path.join(import.meta.dirname, 'scenarios');
const scenarios = fs
  .readdirSync(scenariosDir, { recursive: true })
  .filter((file) => file.endsWith('.txt') && new RegExp(process.env.ONLY ?? '').test(file))
  .sort();

for (const arrangement of process.env.IN?.split(',') ?? ['local', 'remote', 'companion']) {
  describe(`scenarios, ${arrangement}`, () => {
    const root = scratchDir('scenarios');
    let deskbridge;

    before(async () => {
      const folders = ['first', 'second'].map((name) => ({ path: makeDir(root, name) }));
      writeFiles(root, { 'both.code-workspace': { folders } });
      deskbridge = await startDeskbridge({ arrangement, root, workspace: path.join(root, 'both.code-workspace'), gopls: true });
    });
    after(() => deskbridge?.stop());

    for (const file of scenarios) it(file, () => playScenario(path.join(scenariosDir, file), { deskbridge, arrangement, root }));
  });
}
