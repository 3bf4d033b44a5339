import type * as vscode from 'vscode';
import { offers, tell } from '../adapter/notifications';
import type { Core } from '../core';

const welcomedKey = 'welcomed';

/** Points a new user to the setup page, once. */
export function welcome(context: vscode.ExtensionContext, core: Core): vscode.Disposable {
  return core.onDidChangeState(async ({ kind }) => {
    if (kind !== 'running' || context.globalState.get(welcomedKey)) return;
    await context.globalState.update(welcomedKey, true);
    tell('info', 'Deskbridge is running. One command connects your agent.', offers.setup);
  });
}
