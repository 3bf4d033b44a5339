// A terminal is the one way in which an extension on the laptop can run something on the remote host.
import * as vscode from 'vscode';
import { toUri } from './convert';
import { nextEvent, type Handlers } from './handlers';

export const hostHandlers = {
  async 'host/run'({ program, args, env, output, timeoutMs }) {
    if (!vscode.workspace.isTrusted) throw new Error('the workspace is in Restricted Mode');
    const terminal = vscode.window.createTerminal({ name: 'Deskbridge', shellPath: program, shellArgs: args, env, hideFromUser: true, isTransient: true });
    await nextEvent(vscode.window.onDidCloseTerminal, (closed) => closed === terminal, timeoutMs);
    terminal.dispose();
    const written = await vscode.workspace.fs.readFile(toUri(output));
    await vscode.workspace.fs.delete(toUri(output));
    return new TextDecoder().decode(written);
  },
} satisfies Partial<Handlers>;
