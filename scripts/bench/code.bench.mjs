// The code tools on real projects, in each arrangement. PROJECTS and IN narrow it, as comma-separated names.
import path from 'node:path';
import { startDeskbridge } from '../../e2e/rigs/deskbridge.mjs';
import { sleep, writeFiles } from '../../e2e/rigs/support.mjs';
import { measureNavigation } from './code/navigation.mjs';
import { countLines, projects } from './code/projects.mjs';
import { prepareCases, runTrials, timeEditor } from './code/trials.mjs';
import { median, medianOf, report } from './measure.mjs';
import { transports } from './wire.mjs';

/** Of each kind of write, per project: over 200 trials in all for each arrangement. */
const pairs = { typescript: (name) => (['open', 'closed'].includes(name) ? 11 : 5), go: () => 4, large: () => 2 };

for (const name of process.env.PROJECTS?.split(',') ?? Object.keys(projects)) {
  for (const arrangement of process.env.IN?.split(',') ?? ['local', 'companion', 'remote']) report(await measure(name, arrangement));
}

async function measure(name, arrangement) {
  const project = projects[name];
  const label = `${name}, ${arrangement}`;
  const dir = project.unpack();
  console.error(`${label}: ${JSON.stringify(countLines(dir, project.language.extension))}`);
  const cases = prepareCases(dir, project);
  const deskbridge = await startDeskbridge({ arrangement, folder: dir, gopls: name === 'go' });
  try {
    const { editor } = deskbridge;
    const wire = await transports.SSE({ port: deskbridge.port, token: await deskbridge.token() });
    const call = async (tool, args) => (await wire.request('tools/call', { name: tool, arguments: args })).content[0].text;
    await editor.run(async ({ vscode }, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))), path.join(dir, project.open));
    for (let tries = 0; tries < 4; tries++) {
      if (await call('get_diagnostics', { paths: [project.open, project.closed] }).catch(() => false)) break;
    }
    await sleep(5000);

    const allowanceMs = arrangement === 'remote' ? await watcherDelay(editor, dir) : 0;
    const runBeside = arrangement === 'local' ? editor.run : editor.runOnUiSide;
    const navigation = await measureNavigation({ label, dir, project, call, runBeside, allowanceMs });
    const reference = median(await timeEditor(editor, dir, project, cases.open, 7));
    const { times, wrong, total } = await runTrials(cases, call, (kind) => Number(process.env.PAIRS ?? pairs[name](kind)));
    for (const answer of wrong) console.error(`WRONG in ${label}, ${answer}`);
    wire.close();

    const writeRow = ([kind, samples]) => ({
      measure: `${label}: write to answer, ${kind}`,
      ours: median(samples),
      unit: 'ms',
      ...(['open', 'closed'].includes(kind) && { reference, referenceName: 'editor, open file', atMost: reference / 2 + allowanceMs }),
    });
    return [
      { measure: `${label}: wrong answers in ${total} trials`, ours: wrong.length, unit: '', atMost: 0 },
      ...Object.entries(times).map(writeRow),
      ...(allowanceMs > 0 ? [{ measure: `${label}: the editor's watcher delay`, ours: allowanceMs, unit: 'ms' }] : []),
      ...navigation,
    ];
  } finally {
    await deskbridge.stop();
  }
}

/** From a write to its event on the laptop's side. */
function watcherDelay(editor, dir) {
  return medianOf(9, async (run) => {
    await sleep(600);
    const seen = editor.runOnUiSide(
      ({ vscode }) =>
        new Promise((resolve) => {
          const watcher = vscode.workspace.createFileSystemWatcher('**/*.delay');
          watcher.onDidCreate(() => (watcher.dispose(), resolve(Date.now())));
        }),
    );
    await sleep(200);
    writeFiles(dir, { [`${run}.delay`]: '' });
    const writtenAt = Date.now();
    return (await seen) - writtenAt;
  });
}
