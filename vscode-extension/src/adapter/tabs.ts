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

export const shows = (tab: vscode.Tab, file: vscode.Uri): boolean => fileOf(tab)?.toString() === file.toString();

export const tabsOf = (file: vscode.Uri): vscode.Tab[] => allTabs().filter((tab) => shows(tab, file));

export const hasTab = (file: vscode.Uri): boolean => tabsOf(file).length > 0;

const typingPauseMs = 3000;
let lastKey: { editor: vscode.TextEditor; at: number } | undefined;

export const watchTyping = (): vscode.Disposable =>
  vscode.window.onDidChangeTextEditorSelection(({ kind, textEditor }) => {
    if (kind === vscode.TextEditorSelectionChangeKind.Keyboard) lastKey = { editor: textEditor, at: Date.now() };
  });

/** Covering a terminal, an agent's panel or a file that is being typed in would send the next keys somewhere else. */
function mayHaveKeyboard({ activeTab, viewColumn }: vscode.TabGroup): boolean {
  if (activeTab?.input instanceof vscode.TabInputTerminal || activeTab?.input instanceof vscode.TabInputWebview) return true;
  if (!activeTab || !lastKey || Date.now() - lastKey.at > typingPauseMs) return false;
  // The sides of a diff have no column.
  return shows(activeTab, lastKey.editor.document.uri) && (lastKey.editor.viewColumn ?? viewColumn) === viewColumn;
}

/** The group in which to show something without disturbing the person. It may be a new one. */
export function columnForShowing(file?: vscode.Uri): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const coverable = [activeTabGroup, ...all].filter((group) => !mayHaveKeyboard(group));
  const holding = file && coverable.find(({ tabs }) => tabs.some((tab) => shows(tab, file)));
  // Unlike a numbered group, one that opens beside does not become the active one.
  const added = activeTabGroup === all.at(-1) ? vscode.ViewColumn.Beside : all.length + 1;
  return (holding ?? coverable[0])?.viewColumn ?? added;
}
