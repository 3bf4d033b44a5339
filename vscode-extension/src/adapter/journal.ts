// Remembers what changed on disk, so that the core can ask what is new since it last looked.
import * as vscode from 'vscode';
import type { ChangeKind, Changes, ChangesQuery } from '../protocol';
import { fromUri, isOnDisk } from './convert';
import { dependencyFolder, isIgnored, type ChangeSink, type Disk, type TreeWatcher } from './disk';
import { messageOf, type Handlers } from './handlers';
import { allTabs, fileOf } from './tabs';
import type { WatcherFlush } from './watcherFlush';

const maxEntries = 10_000;

interface Entry {
  file: vscode.Uri;
  kind: ChangeKind;
  directory: boolean;
  serial: number;
  at: number;
}

class Journal implements ChangeSink {
  private readonly id = crypto.randomUUID();
  private readonly entries = new Map<string, Entry>();
  private serial = 0;
  private lostUpTo = 0;
  private readUpTo = 0;

  record(file: vscode.Uri, kind: ChangeKind, directory: boolean): void {
    const folder = vscode.workspace.getWorkspaceFolder(file)?.uri;
    if (!folder) return;
    const relative = file.path.slice(folder.path.length);
    if (isIgnored(relative)) return;
    const steps = relative.split('/');
    if (steps.includes(dependencyFolder)) {
      file = vscode.Uri.joinPath(folder, ...steps.slice(0, steps.indexOf(dependencyFolder) + 1));
      [kind, directory] = ['created', true];
    }
    const earlier = this.entries.get(file.path);
    // A write that follows the creation must not hide it.
    if (kind === 'modified' && earlier && earlier.kind !== 'modified' && earlier.serial > this.readUpTo) kind = 'created';
    if (!earlier && this.entries.size >= maxEntries) {
      this.entries.clear();
      this.lostUpTo = this.serial;
    }
    this.entries.set(file.path, { file, kind, directory, serial: ++this.serial, at: performance.now() });
  }

  read({ journal, since }: ChangesQuery): Pick<Changes, 'journal' | 'cursor' | 'changes' | 'lost'> {
    const known = journal === this.id ? since : 0;
    const fresh = known === this.serial ? [] : [...this.entries.values()].filter(({ serial }) => serial > known);
    this.readUpTo = this.serial;
    return {
      journal: this.id,
      cursor: this.serial,
      lost: known < this.lostUpTo,
      changes: fresh
        .sort((a, b) => a.serial - b.serial)
        .map(({ file, kind, directory, at }) => ({ file: fromUri(file), kind, directory, ageMs: Math.round(performance.now() - at) })),
    };
  }
}

export function journalHandlers(subscriptions: vscode.Disposable[], editorFlush: WatcherFlush, log: Pick<vscode.LogOutputChannel, 'warn'>, disk?: Disk) {
  const journal = new Journal();
  const editorWatcher = vscode.workspace.createFileSystemWatcher('**');
  /** Takes over from the editor's watcher at the first request, where it can. */
  let own: { watcher: TreeWatcher; inCharge: Promise<void> } | undefined;
  let ownIsInCharge = false;
  let watch = disk?.watch;

  const listen = (event: vscode.Event<vscode.Uri>, kind: ChangeKind) =>
    event((file) => {
      // The editor does not say which paths are directories, and a deleted one cannot be asked.
      const directory = kind !== 'modified' && !/[^/]\.[^/.\d][^/.]*$/.test(file.path);
      if (!ownIsInCharge) journal.record(file, kind, directory);
    });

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
    listen(editorWatcher.onDidCreate, 'created'),
    listen(editorWatcher.onDidChange, 'modified'),
    listen(editorWatcher.onDidDelete, 'deleted'),
    vscode.workspace.onDidChangeWorkspaceFolders(dropOwn),
    { dispose: dropOwn },
  );

  return {
    async 'files/changes'(query) {
      await catchUp();
      return {
        ...journal.read(query),
        beside: disk !== undefined,
        tabs: allTabs().flatMap((tab) => fileOf(tab) ?? []).map(fromUri),
        unsaved: vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => fromUri(uri)),
      };
    },
    'files/flush': () => editorFlush.flush(),
  } satisfies Partial<Handlers>;
}
