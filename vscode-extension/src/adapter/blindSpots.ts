// On Linux the editor's watcher never looks inside directories that came with a new one, as `mkdir -p` and `mv` make
// them. Open files there would not reload, and no language server would hear of a write. This adds the missing watches.
import * as vscode from 'vscode';
import type { ChangeKind } from '../protocol';
import { dependencyFolder, isIgnored } from './disk';
import { delay } from './handlers';

const maxWatches = 2000;
/** A watch takes a moment to start, and a directory that is made meanwhile is found by looking again. */
const lookAgainMs = 500;

const renewalMs = 1000;
const renewalMsPerWatch = 20;
const renewalsWhenIdle = 120;

let spellings = 0;
/** The editor drops a request for a path that it takes to be watched. It does not know these spellings of one. */
const spelledAlike = () => `/${++spellings}/..`;
const spelledApart = '/proc/self/root';

const watchOne = (directory: vscode.Uri, prefix: string) =>
  vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(directory.with({ path: prefix + directory.path }), '*'));

/**
 * The shared watch gives its events to everyone, but a later request for the same directory, as TypeScript makes them,
 * displaces it. So it is renewed, and a private one makes sure that we at least miss nothing.
 */
class Watch implements vscode.Disposable {
  private shared: vscode.Disposable;
  private readonly own: vscode.FileSystemWatcher;

  constructor(
    private readonly directory: vscode.Uri,
    report: (file: vscode.Uri, kind: ChangeKind) => void,
  ) {
    this.shared = watchOne(directory, spelledAlike());
    this.own = watchOne(directory, spelledApart);
    const as = (kind: ChangeKind) => (file: vscode.Uri) => report(file.with({ path: file.path.slice(spelledApart.length) }), kind);
    this.own.onDidCreate(as('created'));
    this.own.onDidChange(as('modified'));
    this.own.onDidDelete(as('deleted'));
  }

  renew(): void {
    const earlier = this.shared;
    this.shared = watchOne(this.directory, spelledAlike());
    earlier.dispose();
  }

  dispose(): void {
    this.shared.dispose();
    this.own.dispose();
  }
}

export class BlindSpots implements vscode.Disposable {
  private readonly watches = new Map<string, Watch>();
  private readonly changed = new vscode.EventEmitter<{ file: vscode.Uri; kind: ChangeKind }>();
  readonly onDidChange = this.changed.event;
  private renewal?: ReturnType<typeof setTimeout>;
  private renewalsLeft = 0;
  private readonly walks = new Set<Promise<void>>();
  /** Some directory has gone without a watch. */
  incomplete = false;

  get any(): boolean {
    return this.watches.size > 0;
  }

  created(directory: vscode.Uri): void {
    const isBlind = this.watches.has(vscode.Uri.joinPath(directory, '..').path);
    const walk = this.cover(directory, isBlind).finally(() => this.walks.delete(walk));
    this.walks.add(walk);
    void walk.then(() => delay(lookAgainMs)).then(() => this.cover(directory, isBlind));
  }

  deleted({ path }: vscode.Uri): void {
    for (const [watched, watch] of this.watches) {
      if (watched !== path && !watched.startsWith(`${path}/`)) continue;
      watch.dispose();
      this.watches.delete(watched);
    }
  }

  async covered(): Promise<void> {
    await Promise.all(this.walks);
  }

  /** Keeps the shared watches in force while an agent is at work. */
  stayAlert(): void {
    const asleep = this.renewalsLeft === 0;
    this.renewalsLeft = renewalsWhenIdle;
    if (asleep) this.renew();
  }

  dispose(): void {
    clearTimeout(this.renewal);
    for (const watch of this.watches.values()) watch.dispose();
  }

  private renew(): void {
    for (const watch of this.watches.values()) watch.renew();
    if (--this.renewalsLeft > 0) this.renewal = setTimeout(() => this.renew(), Math.max(renewalMs, renewalMsPerWatch * this.watches.size));
  }

  private async cover(directory: vscode.Uri, isBlind: boolean): Promise<void> {
    if (isIgnored(directory.path) || directory.path.includes(`/${dependencyFolder}`)) return;
    const entries = await vscode.workspace.fs.readDirectory(directory).then(undefined, () => undefined);
    if (!entries) return;
    if (isBlind && !this.watches.has(directory.path)) {
      if (this.watches.size >= maxWatches) return void (this.incomplete = true);
      this.watches.set(directory.path, new Watch(directory, (file, kind) => this.changed.fire({ file, kind })));
    }
    const inner = entries.filter(([, type]) => type === vscode.FileType.Directory);
    await Promise.all(inner.map(([name]) => this.cover(vscode.Uri.joinPath(directory, name), true)));
  }
}
