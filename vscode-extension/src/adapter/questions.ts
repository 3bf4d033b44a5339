// A question waits in a notification, so that it cannot take keystrokes that were meant for the editor.
import * as vscode from 'vscode';
import type { Question } from '../protocol';
import type { Handlers } from './handlers';
import { notify } from './messages';
import { tell } from './notifications';
import { asLabel } from './plainText';

const reopenCommand = 'deskbridge.answerQuestion';
const maxButtons = 3;
const maxButtonText = 45;

interface Waiting {
  question: Question;
  token: vscode.CancellationToken;
  answer(text: string): void;
}

export function questionHandlers(subscriptions: vscode.Disposable[]) {
  const waiting = new Set<Waiting>();
  // A notification slides away after some seconds, and Do Not Disturb hides it altogether.
  const reminder = vscode.window.createStatusBarItem('deskbridge.questions', vscode.StatusBarAlignment.Right, 101);
  reminder.name = 'Deskbridge Questions';
  reminder.command = reopenCommand;
  reminder.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  const updateReminder = () => {
    reminder.text = `$(question) ${waiting.size === 1 ? 'An agent is asking' : `${waiting.size} agents are asking`}`;
    if (waiting.size > 0) reminder.show();
    else reminder.hide();
  };
  subscriptions.push(
    reminder,
    vscode.commands.registerCommand(reopenCommand, async () => {
      const [oldest] = waiting;
      const text = oldest && (await pick(oldest));
      if (text) oldest.answer(text);
    }),
  );

  return {
    'window/ask': (asked, token) =>
      new Promise((resolve) => {
        const finished = new vscode.CancellationTokenSource();
        const entry: Waiting = {
          question: madeUnique(asked, waiting),
          token: finished.token,
          answer(text) {
            finished.cancel();
            waiting.delete(entry);
            updateReminder();
            resolve({ text });
          },
        };
        waiting.add(entry);
        updateReminder();
        token.onCancellationRequested(() => entry.answer(''));
        void converse(entry).then((text) => entry.answer(text));
      }),
  } satisfies Partial<Handlers>;
}

/** The editor closes a notification when an equal one appears, which would dismiss the other agent's question. */
function madeUnique(question: Question, waiting: Set<Waiting>): Question {
  const taken = (from: string) => [...waiting].some((other) => other.question.from === from && other.question.text === question.text);
  let from = question.from;
  for (let copy = 2; taken(from); copy++) from = `${question.from} (${copy})`;
  return { ...question, from };
}

/** Resolves with the answer, or with nothing if the person closes the notification. */
async function converse(entry: Waiting): Promise<string> {
  const { options = [], freeText } = entry.question;
  const fit = options.length <= maxButtons && options.join('').length <= maxButtonText;
  const buttons: (vscode.MessageItem & { option?: string })[] = fit ? options.map((option) => ({ title: asLabel(option), option })) : [];
  if (freeText || !fit) buttons.push({ title: buttons.length > 0 ? 'Other…' : 'Answer…' });
  for (;;) {
    const chosen = await notify(entry.question, buttons);
    if (!chosen) return '';
    if (entry.token.isCancellationRequested) {
      // The editor gives no way to take a notification back.
      tell('info', 'Deskbridge: that question is closed, so this answer was not sent.');
      return '';
    }
    const text = chosen.option ?? (await pick(entry));
    if (text || entry.token.isCancellationRequested) return text;
  }
}

/** A list of the options that also takes typed text. Resolves with nothing if the person backs out. */
function pick({ question, token }: Waiting): Promise<string> {
  const list = vscode.window.createQuickPick<vscode.QuickPickItem & { text: string }>();
  const options = (question.options ?? []).map((text) => ({ label: asLabel(text), text }));
  list.title = `${question.from}: ${question.text}`;
  list.placeholder = !question.freeText ? 'Choose one' : options.length > 0 ? 'Choose one, or type your own answer' : 'Type your answer';
  list.ignoreFocusOut = true;
  list.items = options;
  list.onDidChangeValue((value) => {
    const typed = { label: asLabel(value), text: value, description: 'your own answer', alwaysShow: true };
    const isNew = value.trim() !== '' && !question.options?.includes(value);
    list.items = question.freeText && isNew ? [typed, ...options] : options;
  });
  return new Promise((resolve) => {
    const cancellation = token.onCancellationRequested(() => list.hide());
    list.onDidAccept(() => {
      // The list is rebuilt a moment after each keystroke, so Enter can come before the typed entry is in it.
      const [chosen] = list.selectedItems;
      const text = chosen && options.includes(chosen) ? chosen.text : question.freeText ? list.value.trim() : '';
      if (!text) return;
      resolve(text);
      list.hide();
    });
    list.onDidHide(() => {
      resolve('');
      cancellation.dispose();
      list.dispose();
    });
    list.show();
  });
}
