import type * as vscode from 'vscode';

export const linesOf = (text: string): string[] => text.split(/\r\n|\r|\n/);

/** Whole lines of a file, followed through edits. The editor does that for a decoration only while its file is showing. */
export class Anchor {
  private lines: string[] = [];
  private unique = false;

  constructor(
    public first: number,
    public last: number,
    file: string[],
  ) {
    this.remember(file);
  }

  /** Says whether the lines are still there after an edit. */
  follow(changes: readonly vscode.TextDocumentContentChangeEvent[], file: () => string[]): boolean {
    let [edited, replaced] = [false, false];
    for (const { range, text } of changes) {
      const growth = linesOf(text).length - 1 - (range.end.line - range.start.line);
      const start = { line: this.first, character: Math.max(0, this.lines[0]?.search(/\S/) ?? 0) };
      const end = { line: this.last, character: this.lines.at(-1)?.trimEnd().length ?? 0 };
      const inside = range.start.line >= this.first && range.end.line <= this.last;
      if (compare(range.end, start) <= 0) {
        this.first += growth;
        this.last += growth;
        edited ||= range.end.line === start.line;
      } else if (compare(range.start, end) >= 0) {
        edited ||= range.start.line === end.line;
      } else if (inside && (compare(range.start, start) > 0 || compare(range.end, end) < 0)) {
        this.last += growth;
        edited = true;
      } else {
        replaced = true;
      }
    }
    if (replaced) return this.find(file());
    if (edited) this.remember(file());
    return true;
  }

  /** Looks for the same lines in a text that has changed at a stroke. Lines that occur twice could be the wrong ones. */
  find(file: string[]): boolean {
    const [moved, ...others] = this.isAt(this.first, file) ? [this.first] : this.unique ? this.occurrences(file) : [];
    if (moved === undefined || others.length > 0) return false;
    [this.first, this.last] = [moved, moved + this.lines.length - 1];
    this.remember(file);
    return true;
  }

  private remember(file: string[]): void {
    this.lines = file.slice(this.first, this.last + 1);
    this.unique = this.occurrences(file).length === 1;
  }

  private isAt(index: number, file: string[]): boolean {
    return this.lines.every((line, i) => line.trim() === file[index + i]?.trim());
  }

  private occurrences(file: string[]): number[] {
    const found: number[] = [];
    for (let index = 0; index + this.lines.length <= file.length && found.length < 2; index++) {
      if (this.isAt(index, file)) found.push(index);
    }
    return found;
  }
}

type Place = Pick<vscode.Position, 'line' | 'character'>;

const compare = (a: Place, b: Place) => a.line - b.line || a.character - b.character;
