// The Problems view, with the times that tell the core whether an entry is current.
import * as vscode from 'vscode';
import type { Diagnostic, Level, PublishedFile } from '../protocol';
import { fromRange, fromUri, toUri } from './convert';
import type { Handlers } from './handlers';

const levels: Level[] = ['error', 'warning', 'info', 'hint'];
/** A server that has said nothing about an edit for this long is not going to. */
const silenceMs = 10_000;

interface History {
  reported?: number;
  edited?: number;
  firstUnreported?: number;
  /** Until then, a report may be about any text since the first unreported edit. */
  doubtfulUntil?: number;
}

export function diagnosticHandlers(subscriptions: vscode.Disposable[]) {
  const histories = new Map<string, History>();
  let reports = 0;

  function historyOf(file: vscode.Uri): History {
    const history = histories.get(file.toString()) ?? {};
    histories.set(file.toString(), history);
    return history;
  }

  function noteEdit({ uri }: vscode.TextDocument): void {
    const history = historyOf(uri);
    const now = (history.edited = performance.now());
    if (history.firstUnreported === undefined || now - history.firstUnreported > silenceMs) history.firstUnreported = now;
  }

  function noteReport(file: vscode.Uri): void {
    const history = historyOf(file);
    const { edited = 0, firstUnreported = edited, doubtfulUntil = 0 } = history;
    history.reported = performance.now();
    history.doubtfulUntil = Math.max(doubtfulUntil, history.reported + edited - firstUnreported);
    history.firstUnreported = undefined;
    reports++;
  }

  function describe(file: vscode.Uri, diagnostics: vscode.Diagnostic[]): PublishedFile {
    const { reported, edited, doubtfulUntil = 0 } = histories.get(file.toString()) ?? {};
    const now = performance.now();
    const ago = (time?: number) => (time === undefined ? undefined : Math.round(now - time));
    return {
      file: fromUri(file),
      diagnostics: diagnostics.map(fromDiagnostic),
      reported: ago(reported),
      edited: ago(edited),
      overtaken: Math.round(doubtfulUntil - (reported ?? 0)),
    };
  }

  for (const [file] of vscode.languages.getDiagnostics()) noteReport(file);
  subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(noteEdit),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => contentChanges.length > 0 && noteEdit(document)),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach(noteReport)),
  );

  return {
    'diagnostics/get': ({ files }) => ({
      reports,
      files: files
        ? files.map(toUri).map((file) => describe(file, vscode.languages.getDiagnostics(file)))
        : vscode.languages.getDiagnostics().flatMap(([file, diagnostics]) => (diagnostics.length > 0 ? describe(file, diagnostics) : [])),
    }),
  } satisfies Partial<Handlers>;
}

function fromDiagnostic({ range, severity, message, source, code }: vscode.Diagnostic): Diagnostic {
  return {
    range: fromRange(range),
    level: levels[severity] ?? 'error',
    message,
    source,
    code: (typeof code === 'object' ? code?.value : code)?.toString(),
  };
}
