// Write, then ask at once. Each write carries a value of its own, so a stale answer cannot pass for a right one.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cleanEnv, scratchDir, sleep } from '../../../e2e/rigs/support.mjs';

const burstSize = 200;

/** The kinds of write. Each takes a value, and gives the file to ask about and what the answer must then hold. */
export function prepareCases(dir, { language, open, closed }) {
  const inDir = path.dirname(path.join(dir, open));
  const fileNamed = (name) => path.join(inDir, `${name}.${language.extension}`);
  const create = (name, code) => fs.writeFileSync(fileNamed(name), `${language.header(inDir)}${code}\n`);
  const originals = new Map([open, closed].map((file) => [file, fs.readFileSync(path.join(dir, file), 'utf8')]));
  const append = (file, code) => fs.writeFileSync(path.join(dir, file), `${originals.get(file)}\n${code}\n`);
  const provide = (name, value) => create(name, language.provide(value, name));
  const env = cleanEnv(scratchDir('git'));
  const git = (...args) => execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: dir, env });

  for (const name of ['benchDependency', 'benchMoved', 'benchBranch', 'benchBurst']) {
    provide(name, 'ok');
    create(`${name}User`, language.use(name));
  }
  const fill = (value) => Array.from({ length: burstSize - 1 }, (_, index) => create(`benchFiller${index}`, language.filler(index, value)));
  fill('first');
  git('init', '-qb', 'ok');
  git('add', '.');
  git('commit', '-qm', 'ok');
  git('switch', '-qc', 'broken');
  provide('benchBranch', 'onBranch');
  for (let index = 0; index < 20; index++) create(`benchOnBranch${index}`, language.filler(burstSize + index, 'branch'));
  git('add', '.');
  git('commit', '-qm', 'broken');
  git('switch', '-q', 'ok');

  const outcome = (file, value, wanted = new RegExp(`\\b${value}\\b`)) => ({ file, wanted: value === 'ok' ? undefined : wanted });
  const away = path.join(inDir, 'benchMoved.away');
  let newFile;
  return {
    open: (value) => (append(open, language.selfCheck(value)), outcome(open, value)),
    closed: (value) => (append(closed, language.selfCheck(value)), outcome(closed, value)),
    dependent: (value) => (provide('benchDependency', value), outcome(fileNamed('benchDependencyUser'), value)),
    'no paths': (value) => (provide('benchDependency', value), outcome(undefined, value)),
    new(value) {
      if (newFile) fs.rmSync(fileNamed(newFile));
      newFile = `benchNew${Math.round(performance.now())}`;
      create(newFile, language.selfCheck(value));
      return outcome(fileNamed(newFile), value);
    },
    renamed(value) {
      fs.renameSync(...(value === 'ok' ? [away, fileNamed('benchMoved')] : [fileNamed('benchMoved'), away]));
      return outcome(fileNamed('benchMovedUser'), value, language.missing);
    },
    deleted(value) {
      if (value === 'ok') provide('benchMoved', value);
      else fs.rmSync(fileNamed('benchMoved'));
      return outcome(fileNamed('benchMovedUser'), value, language.missing);
    },
    burst(value) {
      fill(String(performance.now()));
      provide('benchBurst', value);
      return outcome(fileNamed('benchBurstUser'), value);
    },
    branch(value) {
      git('switch', '-q', value === 'ok' ? 'ok' : 'broken');
      return outcome(fileNamed('benchBranchUser'), value, /onBranch/);
    },
  };
}

/** Each case breaks something and mends it again, which makes two trials. */
export async function runTrials(cases, call, pairsOfEach) {
  const times = {};
  const wrong = [];
  let count = 0;
  const problemsIn = (text) => /^(\d+) errors?\b/.exec(text)?.[1] ?? '0';
  for (const [name, write] of Object.entries(cases)) {
    times[name] = [];
    // Works off what the other cases have left to check.
    if (name === 'no paths') while (/no time left/.test(await call('get_diagnostics', { severity: 'error' })));
    for (let pair = 0; pair < pairsOfEach(name); pair++) {
      let whileBroken;
      for (const value of [`t${++count}`, 'ok']) {
        // As long as a quick model takes between two calls.
        await sleep(Number(process.env.BENCH_PAUSE_MS ?? 600));
        const { file, wanted } = write(value);
        const startedAt = performance.now();
        const text = await call('get_diagnostics', { paths: file && [file], severity: 'error' }).catch((error) => `Not checked: ${error.message}`);
        times[name].push(performance.now() - startedAt);
        const right = wanted ? wanted.test(text) : !/\bt\d+\b|onBranch/.test(text) && Number(problemsIn(text)) < whileBroken;
        if (!right || /Not checked|Note:/.test(text)) wrong.push(`${name}, ${value}: ${text}`);
        whileBroken = Number(problemsIn(text));
      }
    }
  }
  return { times, wrong, total: count * 2 };
}

/** How long the editor by itself takes to show the error of a write to the open file. */
export async function timeEditor(editor, dir, { open }, write, runs) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    await sleep(1500);
    const value = `editor${run}`;
    const shown = editor.run(
      ({ vscode }, wanted) =>
        new Promise((resolve) => {
          const listener = vscode.languages.onDidChangeDiagnostics(() => {
            if (!vscode.languages.getDiagnostics(vscode.Uri.file(wanted.file)).some(({ message }) => message.includes(wanted.value))) return;
            listener.dispose();
            resolve(Date.now());
          });
        }),
      { file: path.join(dir, open), value },
    );
    await sleep(100);
    write(value);
    const writtenAt = Date.now();
    times.push((await shown) - writtenAt);
  }
  write('ok');
  return times;
}
