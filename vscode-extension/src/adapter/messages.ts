import * as vscode from 'vscode';
import type { Message, Severity } from '../protocol';
import type { Handlers } from './handlers';
import { withoutLinks } from './plainText';

/** The editor cuts a notification at 1,000 characters, and joins its lines. */
const maxNotification = 900;

const showers = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
} satisfies Record<Severity, unknown>;

/** Shows plain text with buttons, and resolves with the one that was chosen. */
export async function notify<Button extends vscode.MessageItem>(
  { severity, from, text }: Message,
  buttons: Button[] = [],
): Promise<Button | undefined> {
  const show = showers[severity];
  const whole = withoutLinks(`${from}: ${text}`);
  if (whole.length <= maxNotification && !text.trim().includes('\n')) return show(whole, ...buttons);

  const showAll = { title: 'Show All' };
  const start = whole.length > maxNotification ? `${whole.slice(0, maxNotification)}…` : whole;
  const chosen = await show(start, ...buttons, showAll);
  return chosen === showAll ? show(from, { modal: true, detail: text }, ...buttons) : (chosen as Button | undefined);
}

export const messageHandlers = (log: vscode.LogOutputChannel) =>
  ({
    'window/showMessage'(message) {
      log.info(`Message from ${message.from}: ${message.text}`);
      void notify(message);
    },
  }) satisfies Partial<Handlers>;
