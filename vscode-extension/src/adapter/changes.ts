// Feeds the journal from the best watcher that there is, and answers only once that has caught up.
import * as vscode from 'vscode';
import type { ChangeKind } from '../protocol';
import type { BlindSpots } from './blindSpots';
import { fromUri, isOnDisk, isWindowsPath } from './convert';
import type { Disk, TreeWatcher } from './disk';
import { messageOf, type Handlers } from './handlers';
import { Journal } from './journal';
import { allTabs, fileOf } from './tabs';
import type { WatcherFlush } from './watcherFlush';

interface Sources {
  editorFlush: WatcherFlush;
  blindSpots: BlindSpots;
  log: Pick<vscode.LogOutputChannel, 'warn'>;
  disk?: Disk;
}

export function changeHandlers(subscriptions: vscode.Disposable[], { editorFlush, blindSpots, log, disk }: Sources) {
  const journal = new Journal();
  const editorWatcher = vscode.workspace.createFileSystemWatcher('**');
  /** Takes over from the editor's watcher at the first request, where it can. */
  let own: { watcher: TreeWatcher; inCharge: Promise<void> } | undefined;
  let ownIsInCharge = false;
  let watch = disk?.watch;

  function take(file: vscode.Uri, kind: ChangeKind): void {
    // The editor does not say which paths are directories, and a deleted one cannot be asked.
    const directory = kind !== 'modified' && !/[^/]\.[^/.\d][^/.]*$/.test(file.path);
    const mayBeLinux = disk ? disk.watch !== undefined : !isWindowsPath(file);
    if (directory && mayBeLinux) blindSpots[kind](file);
    if (!ownIsInCharge) journal.record(file, kind, directory);
  }

  function dropOwn(): void {
    own?.watcher.dispose();
    [own, ownIsInCharge] = [undefined, false];
  }

  function startOwn(start: NonNullable<Disk['watch']>) {
    const watcher = start((vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri).filter(isOnDisk), journal);
    const takeOver = async () => {
      await watcher.drain();
      await editorFlush.flush();
      ownIsInCharge = own?.watcher === watcher;
    };
    return { watcher, inCharge: takeOver() };
  }

  async function catchUp(): Promise<void> {
    if (!watch) return editorFlush.flush();
    const current = (own ??= startOwn(watch));
    try {
      await current.inCharge;
      await current.watcher.drain();
    } catch (error) {
      if (own === current) {
        log.warn(`Relying on the editor's slower file watcher, because ${messageOf(error)}.`);
        // What it missed is not known.
        if (ownIsInCharge) for (const { uri } of vscode.workspace.workspaceFolders ?? []) journal.record(uri, 'created', true);
        watch = undefined;
        dropOwn();
      }
      await catchUp();
    }
  }

  subscriptions.push(
    editorWatcher,
    editorWatcher.onDidCreate((file) => take(file, 'created')),
    editorWatcher.onDidChange((file) => take(file, 'modified')),
    editorWatcher.onDidDelete((file) => take(file, 'deleted')),
    blindSpots.onDidChange(({ file, kind }) => take(file, kind)),
    vscode.workspace.onDidChangeWorkspaceFolders(dropOwn),
    { dispose: dropOwn },
  );

  return {
    async 'files/changes'(query) {
      blindSpots.stayAlert();
      await catchUp();
      return {
        ...journal.read(query),
        unwatched: blindSpots.incomplete && !ownIsInCharge,
        beside: disk !== undefined,
        tabs: allTabs().flatMap((tab) => fileOf(tab) ?? []).map(fromUri),
        unsaved: vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => fromUri(uri)),
      };
    },
    'files/flush': () => editorFlush.flush(),
  } satisfies Partial<Handlers>;
}
