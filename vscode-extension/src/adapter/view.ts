import * as vscode from 'vscode';
import { fromRange, fromUri, isOnDisk, toRange, toUri } from './convert';
import { nextEvent, type Handlers } from './handlers';
import { markHandlers } from './marks';
import { reviewHandlers } from './review';
import { saveHandlers } from './save';
import { allTabs, columnForShowing, fileOf, hasTab, tabsOf, watchTyping } from './tabs';

const tabTimeoutMs = 5000;

export function viewHandlers(subscriptions: vscode.Disposable[]) {
  // The person selects code and then turns to the agent, which may be in a tab of its own.
  const isCode = (editor?: vscode.TextEditor) => editor && (isOnDisk(editor.document.uri) || editor.document.isUntitled);
  let latest: vscode.TextEditor | undefined;
  const remember = (editor?: vscode.TextEditor) => {
    if (isCode(editor)) latest = editor;
  };
  remember(vscode.window.activeTextEditor);
  subscriptions.push(vscode.window.onDidChangeActiveTextEditor(remember), watchTyping());

  return {
    ...saveHandlers(subscriptions),
    ...reviewHandlers(subscriptions),
    ...markHandlers(subscriptions),

    'window/view': () => ({
      tabs: allTabs().map((tab) => {
        const file = fileOf(tab);
        return { file: file && fromUri(file), unsaved: tab.isDirty, active: tab.isActive && tab.group.isActive };
      }),
      selection:
        latest && hasTab(latest.document.uri)
          ? { file: fromUri(latest.document.uri), range: fromRange(latest.selection), current: latest === vscode.window.activeTextEditor }
          : undefined,
    }),

    async 'view/open'({ file, range }) {
      const uri = toUri(file);
      const options = { viewColumn: columnForShowing(uri), preserveFocus: true, preview: false, selection: range && toRange(range) };
      await vscode.commands.executeCommand('vscode.open', uri, options);
      const opened = hasTab(uri) || (await nextEvent(vscode.window.tabGroups.onDidChangeTabs, () => hasTab(uri), tabTimeoutMs));
      if (!opened) throw new Error('the editor did not open a tab under that name: get_editor_state shows what is open');
    },

    async 'view/close'({ file }) {
      const tabs = tabsOf(toUri(file));
      if (tabs.some(({ isDirty }) => isDirty)) throw new Error('it has unsaved changes');
      if (!(await vscode.window.tabGroups.close(tabs, true))) throw new Error('the editor declined to close it');
    },
  } satisfies Partial<Handlers>;
}
