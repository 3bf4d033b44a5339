// On Linux the editor's watcher never looks inside directories that came with a new one, as `mkdir -p` and `mv` make
// them. Open files there would not reload, and no language server would hear of a write. This adds the missing watches.
import * as vscode from 'vscode';
import { dependencyFolder, isIgnored } from './disk';
import { delay } from './handlers';

const maxWatches = 2000;
/** A watch takes a moment to start, and a directory that is made meanwhile is found by looking again. */
const lookAgainMs = 500;

export class BlindSpots implements vscode.Disposable {
  private readonly watches = new Map<string, vscode.Disposable>();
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

  dispose(): void {
    for (const watch of this.watches.values()) watch.dispose();
  }

  private async cover(directory: vscode.Uri, isBlind: boolean): Promise<void> {
    if (isIgnored(directory.path) || directory.path.includes(`/${dependencyFolder}`)) return;
    const entries = await vscode.workspace.fs.readDirectory(directory).then(undefined, () => undefined);
    if (!entries) return;
    if (isBlind && !this.watches.has(directory.path)) {
      if (this.watches.size >= maxWatches) return void (this.incomplete = true);
      // The editor drops a request for a path that it takes to be watched, and does not know this spelling of it.
      const unrecognised = directory.with({ path: `/_/..${directory.path}` });
      this.watches.set(directory.path, vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(unrecognised, '*')));
    }
    const inner = entries.filter(([, type]) => type === vscode.FileType.Directory);
    await Promise.all(inner.map(([name]) => this.cover(vscode.Uri.joinPath(directory, name), true)));
  }
}
