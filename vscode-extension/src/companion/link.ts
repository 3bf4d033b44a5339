// Sends the requests about files to the companion while there is one, and answers them from this side otherwise.
import * as vscode from 'vscode';
import type { Handlers } from '../adapter/handlers';
import type { workspaceHandlers } from '../adapter/workspace';
import type { Changes, ChangesQuery } from '../protocol';
import { helloCommand, requestCommand, type Request, type Response } from './contract';

type WorkspaceHandlers = ReturnType<typeof workspaceHandlers>;

/** These reach the remote side in one step anyway. */
const direct: (keyof Handlers)[] = ['commands/execute', 'files/find'];
const lookAgainMs = 5000;

export const remoteAuthority = (): string | undefined =>
  vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'vscode-remote')?.uri.authority;

export class CompanionLink implements vscode.Disposable {
  /** The version that is running on the host, usable or not. */
  version?: string;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly used = new vscode.EventEmitter<void>();
  /** Fires when an agent uses what the companion would speed up. */
  readonly onDidUse = this.used.event;

  private lookedAt = -Infinity;
  private looking = Promise.resolve();

  constructor(private readonly ownVersion: string) {}

  get connected(): boolean {
    return this.version === this.ownVersion;
  }

  /** The editor tells an extension nothing about those on the other side, so it has to ask. */
  look(): Promise<void> {
    this.lookedAt = performance.now();
    return (this.looking = Promise.resolve(vscode.commands.executeCommand<string>(helloCommand)).then(
      (version) => this.setVersion(version),
      () => this.setVersion(undefined),
    ));
  }

  route(local: WorkspaceHandlers): WorkspaceHandlers {
    const routed = Object.entries(local).map(([method, handler]: [string, (params: never, token: vscode.CancellationToken) => unknown]) => [
      method,
      direct.includes(method as keyof Handlers)
        ? handler
        : (params: never, token: vscode.CancellationToken) => this.send(method, params, () => handler(params, token)),
    ]);
    return { ...(Object.fromEntries(routed) as WorkspaceHandlers), 'files/changes': (query) => this.changes(query, local) };
  }

  dispose(): void {
    this.changed.dispose();
    this.used.dispose();
  }

  private async changes(query: ChangesQuery, local: WorkspaceHandlers): Promise<Changes> {
    if (!this.connected) {
      if (performance.now() - this.lookedAt > lookAgainMs) void this.look();
      await this.looking;
      this.used.fire();
    }
    const news = (await this.send('files/changes', query, () => local['files/changes'](query))) as Changes;
    if (!news.beside || news.journal === query.journal) return news;
    // A companion that has just started knows nothing of what came before.
    const earlier = await local['files/changes'](query);
    return { ...news, lost: news.lost || earlier.lost, changes: [...earlier.changes, ...news.changes] };
  }

  private async send(method: string, params: unknown, answerHere: () => unknown): Promise<unknown> {
    const authority = remoteAuthority();
    if (!this.connected || !authority) return answerHere();
    let response: Response;
    try {
      const request: Request = { authority, method, params };
      response = JSON.parse(await vscode.commands.executeCommand<string>(requestCommand, JSON.stringify(request))) as Response;
    } catch {
      this.setVersion(undefined);
      return answerHere();
    }
    if (response.error !== undefined) throw new Error(response.error);
    return response.result;
  }

  private setVersion(version: string | undefined): void {
    if (version === this.version) return;
    this.version = version;
    this.changed.fire();
  }
}
