import * as vscode from 'vscode';
import { messageOf, type Handlers } from './handlers';

export const commandHandlers = {
  async 'commands/execute'({ command, args }) {
    try {
      return { unknown: false, value: await vscode.commands.executeCommand(command, ...(args ?? [])) };
    } catch (error) {
      if (messageOf(error).includes(`command '${command}' not found`)) return { unknown: true };
      throw error;
    }
  },
} satisfies Partial<Handlers>;
