// npm run test:release: the checks that are too slow for every change.
import { outputOf, run } from './lib/programs.mjs';
import { runScript } from './lib/script.mjs';
import { runStages } from './lib/stages.mjs';
import { nodeTestFiles, runNodeTests, withGoTestEnv } from './lib/suites.mjs';

const fuzzTime = '20s';

await runScript(() =>
  runStages([
    { name: 'package', run: () => run(process.execPath, ['scripts/package.mjs']) },
    { name: 'release tests', run: () => runNodeTests(nodeTestFiles('e2e/release')) },
    { name: 'fuzz', run: () => withGoTestEnv(fuzzEveryTarget) },
  ]),
);

/**
 * Go fuzzes one target in one package at a time.
 * @param {Record<string, string>} env
 */
function fuzzEveryTarget(env) {
  const events = outputOf('go', ['test', '-json', '-list', '^Fuzz', './...'], { env }).split('\n').map((line) => JSON.parse(line));
  for (const { Package, Output = '' } of events) {
    if (!Output.startsWith('Fuzz')) continue;
    console.log(`${Package}: ${Output.trim()}`);
    run('go', ['test', '-run', '^$', '-fuzz', `^${Output.trim()}$`, '-fuzztime', fuzzTime, Package], { env });
  }
}
