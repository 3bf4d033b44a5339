import * as vscode from 'vscode';
import type { EditorRequests } from '../protocol';

/** One function for each request of the core. The compiler sees to it that none is missing. */
export type Handlers = {
  [Method in keyof EditorRequests]: (
    params: EditorRequests[Method]['params'],
    token: vscode.CancellationToken,
  ) => EditorRequests[Method]['result'] | PromiseLike<EditorRequests[Method]['result']>;
};

export const uncancelled = new vscode.CancellationTokenSource().token;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const delay = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves at the first event that is wanted, with true, or after `timeoutMs`, with false. */
export function nextEvent<T>(event: vscode.Event<T>, wanted: (value: T) => boolean, timeoutMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (happened: boolean) => {
      clearTimeout(timer);
      listener.dispose();
      resolve(happened);
    };
    const timer = setTimeout(finish, timeoutMs, false);
    const listener = event((value) => wanted(value) && finish(true));
  });
}
