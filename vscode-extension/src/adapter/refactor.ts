// Asks language features for edits, and applies none.
//
// Renames and code actions use the commands behind `vscode.execute…Provider`. The public ones hide the files that an
// edit creates, moves or deletes, so half of it would pass for the whole.
import * as vscode from 'vscode';
import type { Diagnostic, Edit, OfferedAction, Range } from '../protocol';
import { fromRange, fromUri, toPosition, toRange, toUri } from './convert';
import { delay, messageOf, type Handlers } from './handlers';
import { provide } from './language';

/** Counts from 1. */
type InnerRange = Record<'startLineNumber' | 'startColumn' | 'endLineNumber' | 'endColumn', number>;

interface InnerEdit {
  resource?: vscode.Uri;
  textEdit?: { range: InnerRange; text: string; insertAsSnippet?: boolean };
  oldResource?: vscode.Uri;
  newResource?: vscode.Uri;
  options?: { ignoreIfExists?: boolean; overwrite?: boolean; contents?: unknown };
}

interface InnerRename {
  edits?: InnerEdit[];
  rejectReason?: string;
}

interface InnerAction {
  title: string;
  kind?: string;
  edit?: { edits: InnerEdit[] };
  /** A command with arguments stays in its own extension host. Its name starts the key under which it is kept there. */
  command?: { id: string; $ident?: string };
  diagnostics?: (InnerRange & { message: string; code?: string | { value: string } })[];
}

const { executeCommand } = vscode.commands;

const maxTries = 4;
const retryMs = 50;

export const refactorHandlers = {
  async 'refactor/rename'({ file, position, newName }) {
    const { edits = [], rejectReason } =
      (await whileOpen(file, (uri) => executeCommand<InnerRename | undefined>('_executeDocumentRenameProvider', uri, toPosition(position), newName))) ?? {};
    return { edit: fromEdits(edits), refusal: edits.every(isSupported) ? rejectReason : 'its edit holds more than plain text' };
  },

  async 'refactor/actions'({ file, range, kind, resolve, lend = [] }) {
    const lent = lend.length > 0 ? vscode.languages.createDiagnosticCollection() : undefined;
    try {
      lent?.set(toUri(file), lend.map(toHint));
      const actions = await whileOpen(file, (uri) => executeCommand<InnerAction[]>('_executeCodeActionProvider', uri, toRange(range), kind, resolve));
      return actions.map(fromAction);
    } finally {
      lent?.dispose();
    }
  },

  async 'refactor/format'({ file, range }) {
    // With no options given, the editor takes the indentation that it detects in the file.
    const edits = await whileOpen(file, (uri) =>
      range ? provide<vscode.TextEdit>('FormatRange', uri, toRange(range)) : provide<vscode.TextEdit>('FormatDocument', uri),
    );
    return edits.map((edit) => ({ range: fromRange(edit.range), text: edit.newText }));
  },
} satisfies Partial<Handlers>;

/** Asks again if the document closes or changes meanwhile, which fails a request or empties its answer. */
async function whileOpen<Answer>(file: string, ask: (uri: vscode.Uri) => PromiseLike<Answer>): Promise<Answer> {
  for (let tries = 0; tries < maxTries; tries++) {
    const document = await vscode.workspace.openTextDocument(toUri(file));
    const { version, uri } = document;
    const closed = new Set<vscode.TextDocument>();
    const listener = vscode.workspace.onDidCloseTextDocument((other) => closed.add(other));
    const [outcome] = await Promise.allSettled([ask(uri)]);
    listener.dispose();
    if (closed.has(document) || document.isClosed || document.version !== version) continue;
    if (outcome.status === 'fulfilled') return outcome.value;
    // These can overtake the news of the closing or the change.
    if (!/^(Canceled|Unexpected type|Illegal argument)$/.test(messageOf(outcome.reason))) throw outcome.reason;
    await delay(retryMs);
  }
  throw new Error('not ready: the file keeps changing or closing in the editor. Call again');
}

/** The Problems view does not list hints. */
const toHint = ({ range, message, source, code }: Diagnostic): vscode.Diagnostic =>
  Object.assign(new vscode.Diagnostic(toRange(range), message, vscode.DiagnosticSeverity.Hint), { source, code });

function fromAction({ title, kind = '', edit, command, diagnostics: [problem] = [] }: InnerAction): OfferedAction {
  return {
    title,
    kind,
    edit: edit && fromEdits(edit.edits),
    unsupported: !(edit?.edits ?? []).every(isSupported),
    command: command?.$ident?.split(' ')[0] ?? command?.id,
    fixes: problem && {
      range: fromInnerRange(problem),
      level: 'hint',
      message: problem.message,
      code: typeof problem.code === 'object' ? problem.code.value : problem.code,
    },
  };
}

const isSupported = ({ textEdit, oldResource, newResource, options }: InnerEdit): boolean =>
  textEdit ? !textEdit.insertAsSnippet : Boolean(oldResource ?? newResource) && !options?.contents;

function fromEdits(edits: InnerEdit[]): Edit {
  return {
    removed: edits.flatMap(({ oldResource }) => (oldResource ? fromUri(oldResource) : [])),
    files: edits.flatMap(({ resource, textEdit, newResource, options }) => {
      if (resource && textEdit) return { file: fromUri(resource), edits: [{ range: fromInnerRange(textEdit.range), text: textEdit.text }] };
      return newResource ? { file: fromUri(newResource), edits: [], mayBeNew: true, mustBeNew: options?.overwrite || !options?.ignoreIfExists } : [];
    }),
  };
}

const fromInnerRange = (range: InnerRange): Range => ({
  start: { line: range.startLineNumber - 1, character: range.startColumn - 1 },
  end: { line: range.endLineNumber - 1, character: range.endColumn - 1 },
});
