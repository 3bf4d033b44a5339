// Remembers what changed on disk, so that the core can ask what is new since it last looked.
import * as vscode from 'vscode';
import type { ChangeKind, Changes, ChangesQuery } from '../protocol';
import { fromUri } from './convert';
import { dependencyFolder, isIgnored, type ChangeSink } from './disk';

const maxEntries = 10_000;

interface Entry {
  file: vscode.Uri;
  kind: ChangeKind;
  directory: boolean;
  serial: number;
  at: number;
}

export class Journal implements ChangeSink {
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
