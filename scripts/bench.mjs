// npm run bench [-- suite…]: builds, then runs each scripts/bench/*.bench.mjs, or only those named.
import fs from 'node:fs';
import path from 'node:path';
import { run } from './lib/programs.mjs';
import { runScript } from './lib/script.mjs';
import { runStages } from './lib/stages.mjs';

const benchDir = path.join(import.meta.dirname, 'bench');
const suffix = '.bench.mjs';

await runScript(async (names) => {
  const suites = fs.readdirSync(benchDir).filter((file) => file.endsWith(suffix)).map((file) => path.basename(file, suffix)).sort();
  const unknown = names.find((name) => !suites.includes(name));
  if (unknown) throw new Error(`There is no suite called "${unknown}".\nSuites: ${suites.join(', ')}`);

  run(process.execPath, [path.join(import.meta.dirname, 'test.mjs'), 'setup', 'build']);
  // A process for each, so that one suite's heap and leftovers do not slow the next.
  const stage = (/** @type {string} */ name) => ({ name, run: () => run(process.execPath, [path.join(benchDir, name + suffix)]) });
  await runStages((names.length > 0 ? names : suites).map(stage));
});
