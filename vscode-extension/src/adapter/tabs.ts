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

/**
 * The group in which to show something. It is never one that has a terminal or an agent's panel in front,
 * since covering that would take the keyboard from it.
 */
export function columnForShowing(file?: vscode.Uri): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const coverable = [activeTabGroup, ...all].filter(
    ({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputTerminal || activeTab?.input instanceof vscode.TabInputWebview),
  );
  const holding = file && coverable.find(({ tabs }) => tabs.some((tab) => shows(tab, file)));
  return (holding ?? coverable[0])?.viewColumn ?? all.length + 1;
}
