// The companion: the same adapter as in the extension, but beside a remote host's files, and called through a command.
import * as vscode from 'vscode';
import { speakFor } from '../adapter/convert';
import { messageOf, uncancelled } from '../adapter/handlers';
import { workspaceHandlers } from '../adapter/workspace';
import { helloCommand, requestCommand, type Request, type Response } from '../companion/contract';
import type { Manifest } from '../settings';
import { nodeDisk } from './disk';

export function activate({ subscriptions, extension }: vscode.ExtensionContext): void {
  const handlers: Record<string, (params: never, token: vscode.CancellationToken) => unknown> = workspaceHandlers(subscriptions, console, nodeDisk);

  async function answer({ authority, method, params }: Request): Promise<Response> {
    speakFor(authority);
    try {
      return { result: await handlers[method]!(params as never, uncancelled) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  }

  subscriptions.push(
    vscode.commands.registerCommand(helloCommand, () => (extension.packageJSON as Manifest).version),
    vscode.commands.registerCommand(requestCommand, async (request: string) => JSON.stringify(await answer(JSON.parse(request) as Request))),
  );
}
