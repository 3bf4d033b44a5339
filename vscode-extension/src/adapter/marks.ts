// An agent's decorations. They are not diagnostics, which would come back to it as the language server's.
import * as vscode from 'vscode';
import type { Level, Mark } from '../protocol';
import { Anchor, linesOf } from './anchor';
import { toUri } from './convert';
import { openDocument } from './documents';
import type { Handlers } from './handlers';
import { readFromDisk } from './mirror';

const maxSets = 100;

/** A theme has no translucent colour for each level, so the tint is fixed. It suits light and dark. */
const colours: Record<Level, { theme: string; tint: string }> = {
  error: { theme: 'editorError.foreground', tint: '#f14c4c22' },
  warning: { theme: 'editorWarning.foreground', tint: '#e0b00022' },
  info: { theme: 'editorInfo.foreground', tint: '#3794ff22' },
  hint: { theme: 'descriptionForeground', tint: '#8888881c' },
};

interface PlacedSet {
  id: string;
  file: string;
  from: string;
  marks: (Mark & { anchor: Anchor })[];
}

function createStyle(level: Level) {
  const color = new vscode.ThemeColor(colours[level].theme);
  const lines = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: colours[level].tint,
    overviewRulerColor: color,
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  });
  const label = vscode.window.createTextEditorDecorationType({ after: { color, fontStyle: 'italic', margin: '0 0 0 3ch' } });
  return { level, lines, label };
}

export function markHandlers(subscriptions: vscode.Disposable[]) {
  /** The oldest first. */
  let sets: PlacedSet[] = [];
  let styles: ReturnType<typeof createStyle>[] = [];
  const setsOf = ({ uri }: vscode.TextDocument) => sets.filter(({ file }) => file === uri.toString());

  function paint(editor: vscode.TextEditor): void {
    const all = setsOf(editor.document).flatMap(({ from, marks }) => marks.map((mark) => ({ ...mark, from })));
    const endOf = (line: number) => editor.document.validatePosition(new vscode.Position(line, Number.MAX_SAFE_INTEGER));
    for (const style of styles) {
      const marks = all.filter(({ level }) => level === style.level);
      const lines = marks.map(({ anchor, from, text }) => ({
        range: new vscode.Range(new vscode.Position(anchor.first, 0), endOf(anchor.last)),
        // Outside a code block, even escaped text can become a link.
        hoverMessage: text ? new vscode.MarkdownString().appendCodeblock(`${from}: ${text}`, 'plaintext') : undefined,
      }));
      const labels = marks
        .filter(({ label }) => label)
        .map(({ anchor, label }) => ({ range: new vscode.Range(endOf(anchor.first), endOf(anchor.first)), renderOptions: { after: { contentText: label } } }));
      editor.setDecorations(style.lines, lines);
      editor.setDecorations(style.label, labels);
    }
  }
  const paintAll = () => vscode.window.visibleTextEditors.forEach(paint);

  function keepMarks(document: vscode.TextDocument, survives: (anchor: Anchor, file: () => string[]) => boolean): void {
    const affected = setsOf(document);
    if (affected.length === 0) return;
    let lines: string[] | undefined;
    const file = () => (lines ??= linesOf(document.getText()));
    for (const set of affected) set.marks = set.marks.filter(({ anchor }) => survives(anchor, file));
    sets = sets.filter(({ marks }) => marks.length > 0);
    vscode.window.visibleTextEditors.filter((editor) => editor.document === document).forEach(paint);
  }

  subscriptions.push(
    vscode.window.onDidChangeVisibleTextEditors(paintAll),
    vscode.workspace.onDidOpenTextDocument((document) => keepMarks(document, (anchor, file) => anchor.find(file()))),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => keepMarks(document, (anchor, file) => anchor.follow(contentChanges, file))),
    vscode.commands.registerCommand('deskbridge.clearDecorations', () => {
      sets = [];
      paintAll();
    }),
  );

  return {
    async 'view/mark'({ id, file, from, marks = [] }) {
      const uri = file ? toUri(file) : undefined;
      const added: PlacedSet[] = [];
      if (uri && marks.length > 0) {
        const lines = linesOf(openDocument(uri)?.getText() ?? (await readFromDisk(uri)));
        added.push({ id, file: uri.toString(), from, marks: marks.map((mark) => ({ ...mark, anchor: new Anchor(mark.first, mark.last, lines) })) });
      }
      const replaced = sets.filter((set) => set.id === id && (!uri || set.file === uri.toString()));
      const wanted = [...sets.filter((set) => !replaced.includes(set)), ...added];
      sets = wanted.slice(-maxSets);
      if (styles.length === 0) {
        styles = (Object.keys(colours) as Level[]).map(createStyle);
        subscriptions.push(...styles.flatMap(({ lines, label }) => [lines, label]));
      }
      paintAll();
      return { replaced: replaced.flatMap((set) => set.marks).length, evicted: wanted.length > maxSets };
    },
  } satisfies Partial<Handlers>;
}
