// Runs the Go tests and the Node tests.
import fs from 'node:fs';
import path from 'node:path';
import { rootDir } from '../../build/project.mjs';
import { withScratchDir } from '../../build/staging.mjs';
import { cleanEnv, goEnv } from './clean-env.mjs';
import { run } from './programs.mjs';

/**
 * Runs `work` with an environment in which Go tests cannot reach the developer's desktop or files.
 * @param {(env: Record<string, string>) => void} work
 */
export function withGoTestEnv(work) {
  run('go', ['mod', 'download']);
  return withScratchDir(async (home) => work({ ...cleanEnv(home), ...goEnv() }));
}

/** @param {string} dir Relative to the checkout, as the result is. */
export function nodeTestFiles(dir) {
  const names = fs.readdirSync(path.join(rootDir, dir)).filter((name) => name.endsWith('.test.mjs'));
  return names.sort().map((name) => path.join(dir, name));
}

/**
 * One file at a time, as each starts a whole editor or desktop.
 * @param {string[]} files
 */
export function runNodeTests(files) {
  const quarterOfAnHour = 15 * 60_000;
  run(process.execPath, ['--test', '--test-concurrency=1', '--test-reporter=spec', `--test-timeout=${quarterOfAnHour}`, ...files]);
}
