import type * as vscode from 'vscode';
import { startDeskbridge } from './app';
import { coreLauncher } from './node/launch';
import { nodeDisk } from './node/disk';

export function activate(context: vscode.ExtensionContext): void {
  startDeskbridge(context, coreLauncher(context), nodeDisk);
}
