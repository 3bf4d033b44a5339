// The requests about files and diagnostics, which are best answered where the files are.
import type * as vscode from 'vscode';
import { commandHandlers } from './commands';
import { diagnosticHandlers } from './diagnostics';
import type { Disk } from './disk';
import { documentHandlers } from './documents';
import { fileHandlers } from './files';
import { journalHandlers } from './journal';
import { Scratch } from './scratch';

export function workspaceHandlers(subscriptions: vscode.Disposable[], log: Pick<vscode.LogOutputChannel, 'warn'>, disk?: Disk) {
  const scratch = new Scratch(disk);
  subscriptions.push(scratch);
  return {
    ...fileHandlers(scratch, disk),
    ...journalHandlers(subscriptions, scratch, log, disk),
    ...documentHandlers(subscriptions),
    ...diagnosticHandlers(subscriptions),
    ...commandHandlers,
  };
}
