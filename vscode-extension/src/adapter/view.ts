import * as vscode from 'vscode';
import { fromRange, fromUri, isOnDisk } from './convert';
import type { Handlers } from './handlers';
import { allTabs, fileOf } from './tabs';

export function viewHandlers(subscriptions: vscode.Disposable[]) {
  // The person selects code and then turns to the agent, which may be in a tab of its own.
  const isCode = (editor?: vscode.TextEditor) => editor && (isOnDisk(editor.document.uri) || editor.document.isUntitled);
  let latest: vscode.TextEditor | undefined;
  const remember = (editor?: vscode.TextEditor) => {
    if (isCode(editor)) latest = editor;
  };
  remember(vscode.window.activeTextEditor);
  subscriptions.push(vscode.window.onDidChangeActiveTextEditor(remember));

  return {
    'window/view': () => ({
      tabs: allTabs().map((tab) => {
        const file = fileOf(tab);
        return { file: file && fromUri(file), unsaved: tab.isDirty, active: tab.isActive && tab.group.isActive };
      }),
      selection:
        latest && !latest.document.isClosed
          ? { file: fromUri(latest.document.uri), range: fromRange(latest.selection), current: latest === vscode.window.activeTextEditor }
          : undefined,
    }),
  } satisfies Partial<Handlers>;
}
