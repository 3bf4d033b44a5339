// The editor's own check for a newer file goes by size, and a setting turns it off. So this compares the text.
import * as vscode from 'vscode';
import { isOnDisk, toUri } from './convert';
import { openDocument } from './documents';
import type { Handlers } from './handlers';
import { readFromDisk, sameText } from './mirror';

const diskText = (document: vscode.TextDocument) => readFromDisk(document.uri).catch(() => undefined);

export function saveHandlers(subscriptions: vscode.Disposable[]) {
  /** The latest text that each document shared with its file. */
  const bases = new WeakMap<vscode.TextDocument, Promise<string | undefined>>();

  function opened(document: vscode.TextDocument): void {
    if (isOnDisk(document.uri) && !document.isDirty && !bases.has(document)) bases.set(document, Promise.resolve(document.getText()));
  }

  /** The first keystroke looks like a reload, since the document is marked dirty only afterwards. The disk tells them apart. */
  function changed(document: vscode.TextDocument): void {
    if (!isOnDisk(document.uri) || document.isDirty) return;
    const [text, earlier] = [document.getText(), bases.get(document)];
    const base = diskText(document).then((onDisk) => (onDisk !== undefined && sameText(onDisk, text) ? text : earlier));
    bases.set(document, base);
  }

  /** If the person has typed on meanwhile, only the disk knows what was saved. */
  function saved(document: vscode.TextDocument): void {
    if (isOnDisk(document.uri) && document.isDirty) bases.set(document, diskText(document));
    else changed(document);
  }

  vscode.workspace.textDocuments.forEach(opened);
  subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidChangeTextDocument(({ document }) => changed(document)),
    vscode.workspace.onDidSaveTextDocument(saved),
  );

  return {
    async 'view/save'({ file }) {
      const document = openDocument(toUri(file));
      if (!document) return 'diskUnknown';
      const base = await bases.get(document);
      const onDisk = await diskText(document);
      if (onDisk === undefined) return 'diskChanged';
      if (!sameText(onDisk, document.getText())) {
        if (base === undefined) return 'diskUnknown';
        if (!sameText(onDisk, base)) return 'diskChanged';
      }
      return (await document.save()) ? 'saved' : 'failed';
    },
  } satisfies Partial<Handlers>;
}
