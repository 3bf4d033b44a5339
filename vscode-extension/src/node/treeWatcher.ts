// Learns of writes at once through inotify, where the editor's watcher takes about a tenth of a second.
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { dependencyFolder, isIgnored, type ChangeSink, type TreeWatcher } from '../adapter/disk';

const maxDirectories = 30_000;
/** Just under the kernel's usual queue, whose overflow Node does not report. */
const maxEventsAtOnce = 16_000;

export function watchTrees(folders: vscode.Uri[], sink: ChangeSink): TreeWatcher {
  const watchers = new Map<string, fs.FSWatcher>();
  const walks = new Set<Promise<void>>();
  let failure: Error | undefined;
  let eventsThisTurn = 0;

  function add(dir: string): void {
    const walking = walk(dir)
      .catch((error: Error) => void (failure ??= error))
      .finally(() => walks.delete(walking));
    walks.add(walking);
  }

  /** Watches before it lists, so that nothing can slip in between. */
  async function walk(dir: string): Promise<void> {
    if (failure || watchers.has(dir)) return;
    if (watchers.size >= maxDirectories) throw new Error(`the workspace has over ${maxDirectories} directories`);
    try {
      watchers.set(dir, fs.watch(dir, { persistent: false }, (event, name) => onEvent(dir, event, name ?? '')).on('error', () => remove(dir)));
      if (path.basename(dir) === dependencyFolder) return;
      const entries = await fs.promises.readdir(dir, { withFileTypes: true });
      const inner = entries.filter((entry) => entry.isDirectory() && !isIgnored(entry.name));
      await Promise.all(inner.map((entry) => walk(path.join(dir, entry.name))));
    } catch (error) {
      // A directory may vanish or be private. Running out of watches is another matter.
      if (!['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }

  function remove(dir: string): void {
    for (const [watched, watcher] of watchers) {
      if (watched !== dir && !watched.startsWith(dir + path.sep)) continue;
      watcher.close();
      watchers.delete(watched);
    }
  }

  function onEvent(dir: string, event: fs.WatchEventType, name: string): void {
    if (eventsThisTurn++ === 0) setImmediate(() => (eventsThisTurn = 0));
    if (eventsThisTurn === maxEventsAtOnce) return startOver();
    if (isIgnored(name)) return;
    const file = path.join(dir, name);
    const stat = lookAt(file);
    const wasDirectory = watchers.has(file);
    // Node calls every event on a directory a rename, a change of its times or mode too.
    if (wasDirectory) remove(file);
    if (stat?.isDirectory() && path.basename(dir) !== dependencyFolder) add(file);
    const kind = !stat ? 'deleted' : event === 'rename' ? 'created' : 'modified';
    sink.record(vscode.Uri.file(file), kind, wasDirectory || stat?.isDirectory() === true);
  }

  function startOver(): void {
    for (const folder of folders) {
      remove(folder.fsPath);
      add(folder.fsPath);
      sink.record(folder, 'created', true);
    }
  }

  for (const folder of folders) add(folder.fsPath);
  return {
    async drain() {
      // The second turn has a whole poll of the inotify queue before it.
      await nextTurn();
      await nextTurn();
      while (walks.size > 0) await Promise.all(walks);
      if (failure) throw failure;
    },
    dispose() {
      failure ??= new Error('the watcher was closed');
      for (const folder of folders) remove(folder.fsPath);
    },
  };
}

function lookAt(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
