import type * as vscode from 'vscode';
import type { Message } from '../protocol';
import type { Handlers } from './handlers';
import { showers, showNotification } from './notifications';
import { withoutLinks } from './plainText';

/** The editor cuts a notification at 1,000 characters, and joins its lines. */
const maxNotification = 900;

/** Shows plain text with buttons, and resolves with the one that was chosen. */
export async function notify<Button extends vscode.MessageItem>(
  { severity, from, text }: Message,
  buttons: Button[] = [],
): Promise<Button | undefined> {
  const whole = withoutLinks(`${from}: ${text}`);
  if (whole.length <= maxNotification && !text.trim().includes('\n')) return showNotification(severity, whole, ...buttons);

  const showAll = { title: 'Show All' };
  const start = whole.length > maxNotification ? `${whole.slice(0, maxNotification)}…` : whole;
  const chosen = await showNotification(severity, start, ...buttons, showAll);
  return chosen === showAll ? showers[severity](from, { modal: true, detail: text }, ...buttons) : (chosen as Button | undefined);
}

export const messageHandlers = (log: vscode.LogOutputChannel) =>
  ({
    'window/showMessage'(message) {
      log.info(`Message from ${message.from}: ${message.text}`);
      void notify(message);
    },
  }) satisfies Partial<Handlers>;
