// Every notification goes through here, so that it is plain text and really appears.
import * as vscode from 'vscode';
import type { Severity } from '../protocol';
import { withoutLinks } from './plainText';

export const showers = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
} satisfies Record<Severity, unknown>;

/** The editor takes a fourth notification within 800 ms for spam, and files it away unseen. */
const burst = 3;
const burstMs = 1000;
const lanes = Array.from({ length: burst }, () => Promise.resolve());

/** Resolves once the editor would show another notification. */
function turnToNotify(): Promise<void> {
  const turn = lanes.shift()!;
  lanes.push(turn.then(() => new Promise((resolve) => setTimeout(resolve, burstMs))));
  return turn;
}

/** The editor cuts a notification with no button to one line, of about this many characters. */
const oneLine = 50;

/** Resolves with the button that was chosen. */
export async function showNotification<Button extends vscode.MessageItem>(severity: Severity, text: string, ...buttons: Button[]): Promise<Button | undefined> {
  await turnToNotify();
  if (buttons.length > 0 || text.length <= oneLine) return showers[severity](withoutLinks(text), ...buttons);
  await showers[severity](withoutLinks(text), 'OK');
  return undefined;
}

export interface Offer extends vscode.MessageItem {
  command: string;
}

export const offers = {
  setup: { title: 'Show Setup Instructions', command: 'deskbridge.showSetup' },
  restart: { title: 'Restart', command: 'deskbridge.restart' },
  logs: { title: 'Show Logs', command: 'deskbridge.showLogs' },
} satisfies Record<string, Offer>;

/** Tells the person something without waiting for them. Each button runs its command. */
export function tell(severity: Severity, text: string, ...buttons: Offer[]): void {
  void showNotification(severity, text, ...buttons).then((chosen) => chosen && vscode.commands.executeCommand(chosen.command));
}
