// Runs a list of named checks and sums them up.
import { reportError } from './script.mjs';

/** @typedef {{ name: string, run: () => unknown }} Stage */

/**
 * A failure does not stop the later stages, so that one run shows everything that is wrong.
 * @param {Stage[]} stages
 */
export async function runStages(stages) {
  const summary = [];
  const failed = [];
  for (const { name, run } of stages) {
    console.log(`\n── ${name} ──`);
    const startedAt = performance.now();
    let verdict = 'ok  ';
    try {
      await run();
    } catch (error) {
      reportError(error);
      failed.push(name);
      verdict = 'FAIL';
    }
    summary.push(`${verdict} ${name} (${Math.round((performance.now() - startedAt) / 1000)} s)`);
  }
  console.log(`\n${summary.join('\n')}`);
  if (failed.length > 0) throw new Error(`Failed: ${failed.join(', ')}`);
}
