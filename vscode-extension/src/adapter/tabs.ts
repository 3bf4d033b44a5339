import * as vscode from 'vscode';

export const allTabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

/** The document that a tab shows, if any. */
export function fileOf({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff) return input.modified;
  if (input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom || input instanceof vscode.TabInputNotebook) {
    return input.uri;
  }
  return undefined;
}

export const hasTab = (file: vscode.Uri): boolean => allTabs().some((tab) => fileOf(tab)?.toString() === file.toString());
