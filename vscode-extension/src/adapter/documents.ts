import * as vscode from 'vscode';
import type { DocumentText } from '../protocol';
import { fromUri, isOnDisk, toUri } from './convert';
import { messageOf, nextEvent, type Handlers } from './handlers';
import { Mirror, readFromDisk } from './mirror';
import type { WatcherFlush } from './watcherFlush';

const closeTimeoutMs = 300;

export const openDocument = (file: vscode.Uri): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find(({ uri }) => uri.path === file.path && uri.scheme === file.scheme && uri.authority === file.authority);

export function documentHandlers(subscriptions: vscode.Disposable[], editorFlush: WatcherFlush) {
  const mirror = new Mirror(editorFlush);
  subscriptions.push(mirror);

  return {
    'documents/read': ({ files = [] }) => Promise.all(files.map((file) => read(toUri(file)))),

    async 'documents/settle'({ files = [] }) {
      const touched = new Set(files.map((file) => toUri(file).toString()));
      const isTouched = (uri: string): boolean => touched.has(uri) || (uri.includes('/') && isTouched(uri.slice(0, uri.lastIndexOf('/'))));
      const documents = vscode.workspace.textDocuments.filter(({ uri }) => isOnDisk(uri) && isTouched(uri.toString()));
      const matching = await Promise.all(documents.map((document) => mirror.settle(document)));
      return {
        open: documents.filter(({ isClosed }) => !isClosed).map(({ uri }) => fromUri(uri)),
        lagging: documents.filter((_, i) => !matching[i]).map(({ uri }) => fromUri(uri)),
      };
    },

    'documents/nudge': async ({ files = [] }) => void (await Promise.all(files.map((file) => nudge(toUri(file))))),

    'documents/hold': ({ files = [] }) =>
      Promise.all(
        files.map((file) =>
          mirror.hold(toUri(file)).then(
            () => ({}),
            (error) => ({ error: messageOf(error) }),
          ),
        ),
      ),
  } satisfies Partial<Handlers>;
}

async function read(file: vscode.Uri): Promise<DocumentText> {
  try {
    const document = isOnDisk(file) ? openDocument(file) : await vscode.workspace.openTextDocument(file);
    if (document?.isDirty || (document && !isOnDisk(file))) return { text: document.getText(), unsaved: document.isDirty };
    return { text: await readFromDisk(file), unsaved: false };
  } catch (error) {
    return { text: '', unsaved: false, error: messageOf(error) };
  }
}

/** A language feature opens a closed file just for its request. Unlike `openTextDocument`, that leaves nothing to go stale. */
async function nudge(file: vscode.Uri): Promise<void> {
  if (openDocument(file)) return;
  try {
    await vscode.commands.executeCommand('vscode.executeSelectionRangeProvider', file, [new vscode.Position(0, 0)]);
  } catch {
    // It has gone again, or is not text.
  }
  const document = openDocument(file);
  if (document) await nextEvent(vscode.workspace.onDidCloseTextDocument, (closed) => closed === document, closeTimeoutMs);
}
