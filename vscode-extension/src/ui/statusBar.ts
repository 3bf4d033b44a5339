import * as vscode from 'vscode';
import { offers, tell } from '../adapter/notifications';
import type { Core, CoreState } from '../core';

/** Shows the core's state in the status bar, and speaks up when it is not what the person set up. */
export function showState(core: Core): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('deskbridge.status', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Deskbridge';
  let lastNotice = '';

  function update(state: CoreState): void {
    const { text, tooltip, trouble } = describe(state);
    item.text = text;
    item.tooltip = tooltip;
    item.backgroundColor = trouble && new vscode.ThemeColor(`statusBarItem.${trouble}Background`);
    item.command = state.kind === 'running' ? 'deskbridge.showSetup' : 'deskbridge.showLogs';
    if (state.kind !== 'running' && state.kind !== 'failed') return;
    if (state.kind === 'failed') tell('error', tooltip, offers.restart, offers.logs);
    else if (trouble && tooltip !== lastNotice) tell('warning', tooltip, offers.setup);
    lastNotice = tooltip;
  }

  update(core.state);
  item.show();
  return vscode.Disposable.from(item, core.onDidChangeState(update));
}

function describe(state: CoreState): { text: string; tooltip: string; trouble?: 'warning' | 'error' } {
  switch (state.kind) {
    case 'starting':
      return { text: '$(loading~spin) Deskbridge', tooltip: 'Deskbridge is starting.' };
    case 'restarting':
      return { text: '$(sync~spin) Deskbridge restarting', tooltip: `Deskbridge is restarting: ${state.reason}`, trouble: 'warning' };
    case 'failed':
      return { text: '$(error) Deskbridge stopped', tooltip: `Deskbridge cannot start: ${state.reason}`, trouble: 'error' };
    case 'running': {
      const { port, wantedPort } = state;
      if (port === wantedPort || wantedPort === 0) {
        return { text: `$(plug) Deskbridge :${port}`, tooltip: `Deskbridge is listening on 127.0.0.1:${port}. Click for setup instructions.` };
      }
      return {
        text: `$(warning) Deskbridge :${port}`,
        tooltip: `Port ${wantedPort} is taken, so Deskbridge uses ${port} in this window. Agents set up for ${wantedPort} do not reach it.`,
        trouble: 'warning',
      };
    }
  }
}
