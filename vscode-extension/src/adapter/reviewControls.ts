// Accept and Reject are in the tab's title bar too, but the editor hides those while another group is active.
import * as vscode from 'vscode';
import { tell } from './notifications';
import { asLabel } from './plainText';
import type { Review } from './review';
import { shows } from './tabs';

export function reviewControls(subscriptions: vscode.Disposable[], waiting: ReadonlySet<Review>) {
  /** The proposal in front of the active group, or else the only one on screen. */
  function inView(): Review | undefined {
    const inFrontOf = ({ activeTab }: vscode.TabGroup) => [...waiting].filter(({ proposed }) => activeTab && shows(activeTab, proposed));
    const visible = vscode.window.tabGroups.all.flatMap(inFrontOf);
    return inFrontOf(vscode.window.tabGroups.activeTabGroup)[0] ?? (visible.length === 1 ? visible[0] : undefined);
  }

  /** A button in a tab's title bar passes that tab's file. */
  const decide = (accepted: boolean) => (file: unknown) => {
    const review = file instanceof vscode.Uri ? [...waiting].find(({ proposed }) => proposed.toString() === file.toString()) : inView();
    if (review) review.decide(accepted);
    else tell('info', 'Deskbridge: no agent is waiting for a decision on this tab.');
  };

  function button(name: string, command: string, priority: number, run: (file: unknown) => unknown): vscode.StatusBarItem {
    const item = vscode.window.createStatusBarItem(command, vscode.StatusBarAlignment.Right, priority);
    Object.assign(item, { name: `Deskbridge: ${name}`, command, backgroundColor: new vscode.ThemeColor('statusBarItem.warningBackground') });
    subscriptions.push(item, vscode.commands.registerCommand(command, run));
    return item;
  }
  const outOfView = () => [...waiting].filter((review) => review !== inView());
  const accept = button('Accept Proposed Change', 'deskbridge.acceptProposal', 104, decide(true));
  const reject = button('Reject Proposed Change', 'deskbridge.rejectProposal', 103, decide(false));
  const next = button('Waiting Proposals', 'deskbridge.showProposal', 102, () => outOfView()[0]?.show(false));
  accept.text = '$(check) Accept';
  reject.text = '$(close) Reject';

  let wasInView = false;
  function update(): void {
    const [current, others] = [inView(), outOfView().length];
    for (const item of [accept, reject]) {
      item.tooltip = current && asLabel(current.title);
      item[current ? 'show' : 'hide']();
    }
    next.text = `$(diff) ${others} ${current ? 'more ' : ''}to review`;
    next[others > 0 ? 'show' : 'hide']();
    if (wasInView !== Boolean(current)) void vscode.commands.executeCommand('setContext', 'deskbridge.proposalInView', (wasInView = !wasInView));
  }
  const updateIfWaiting = () => waiting.size > 0 && update();
  subscriptions.push(vscode.window.tabGroups.onDidChangeTabs(updateIfWaiting), vscode.window.tabGroups.onDidChangeTabGroups(updateIfWaiting));
  return { update };
}
