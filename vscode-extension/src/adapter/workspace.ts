// The requests about files and diagnostics, which are best answered where the files are.
import type * as vscode from 'vscode';
import { commandHandlers } from './commands';
import { diagnosticHandlers } from './diagnostics';
import type { Disk } from './disk';
import { documentHandlers } from './documents';
import { fileHandlers } from './files';
import { journalHandlers } from './journal';
import { Scratch } from './scratch';
import { WatcherFlush } from './watcherFlush';

export function workspaceHandlers(subscriptions: vscode.Disposable[], log: Pick<vscode.LogOutputChannel, 'warn'>, disk?: Disk) {
  const scratch = new Scratch(disk);
  const editorFlush = new WatcherFlush(scratch);
  subscriptions.push(editorFlush, scratch);
  return {
    ...fileHandlers(scratch, disk),
    ...journalHandlers(subscriptions, editorFlush, log, disk),
    ...documentHandlers(subscriptions, editorFlush),
    ...diagnosticHandlers(subscriptions),
    ...commandHandlers,
  };
}
