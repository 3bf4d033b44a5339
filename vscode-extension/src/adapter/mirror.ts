// Keeps the editor's open documents, and with them the language servers, a true mirror of the disk.
import * as vscode from 'vscode';
import { typeOf } from './files';
import { delay, nextEvent } from './handlers';
import { hasTab } from './tabs';
import type { WatcherFlush } from './watcherFlush';

const maxFileBytes = 20 << 20;
const reloadTimeoutMs = 4000;
const recheckMs = 250;
/** A little more than the TypeScript extension takes to pass a file event on. */
const passingOnMs = 150;
const noLanguage = 'plaintext';

export async function readFromDisk(file: vscode.Uri): Promise<string> {
  const { size } = await vscode.workspace.fs.stat(file);
  if (size > maxFileBytes) throw new Error(`is over the limit of ${maxFileBytes >> 20} MiB`);
  return vscode.workspace.decode(await vscode.workspace.fs.readFile(file), { uri: file });
}

/** The editor gives a document one kind of line end. */
export const sameText = (a: string, b: string) => a === b || a.replace(/\r\n?/g, '\n') === b.replace(/\r\n?/g, '\n');

export class Mirror implements vscode.Disposable {
  private readonly held = new WeakSet<vscode.TextDocument>();
  /** The languages of documents whose files are gone. */
  private readonly retired = new Map<vscode.TextDocument, string>();
  private readonly switching = new WeakMap<vscode.TextDocument, PromiseLike<unknown>>();
  private readonly watcher = vscode.workspace.createFileSystemWatcher('**', false, true, true);
  private readonly listeners = vscode.Disposable.from(
    this.watcher,
    this.watcher.onDidCreate(() => this.reviveAll()),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) this.refreshProblems(document);
    }),
  );

  constructor(private readonly editorFlush: WatcherFlush) {}

  async hold(file: vscode.Uri): Promise<void> {
    const document = await vscode.workspace.openTextDocument(file);
    this.held.add(document);
    await this.switching.get(document);
  }

  /** Resolves with whether the document came to match its file in time. Unsaved text is left alone. */
  async settle(document: vscode.TextDocument): Promise<boolean> {
    for (const deadline = performance.now() + reloadTimeoutMs; performance.now() < deadline; ) {
      if (document.isClosed || document.isDirty) return true;
      const onDisk = await readFromDisk(document.uri).catch(() => undefined);
      if (onDisk === undefined && (await typeOf(document.uri)) === vscode.FileType.Unknown) {
        await this.retire(document);
        return true;
      }
      const matches = () => onDisk !== undefined && sameText(document.getText(), onDisk);
      if (matches() || (await nextEvent(vscode.workspace.onDidChangeTextDocument, (event) => event.document === document && matches(), recheckMs))) {
        await this.revive(document);
        return true;
      }
    }
    return false;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /**
   * A server goes on seeing a deleted file for as long as its document is open, and no call closes a document.
   * A change of language does that for the server.
   */
  private retire(document: vscode.TextDocument): PromiseLike<unknown> {
    return this.inTurn(document, async () => {
      if (document.languageId === noLanguage) return;
      this.retired.set(document, document.languageId);
      await vscode.languages.setTextDocumentLanguage(document, noLanguage);
    });
  }

  private revive(document: vscode.TextDocument): PromiseLike<unknown> {
    return this.inTurn(document, async () => {
      const language = this.retired.get(document);
      if (!language) return;
      // tsserver ignores the creation of a file that is open, and would leave the imports of it unresolved.
      await this.editorFlush.flush();
      await delay(passingOnMs);
      this.retired.delete(document);
      await vscode.languages.setTextDocumentLanguage(document, language);
    });
  }

  private async reviveAll(): Promise<void> {
    for (const document of this.retired.keys()) {
      if (document.isClosed) this.retired.delete(document);
      else if ((await typeOf(document.uri)) !== vscode.FileType.Unknown) await this.revive(document);
    }
  }

  /** TypeScript checks the person's tabs again when a document closes, but not when one with no tab changes. */
  private refreshProblems(document: vscode.TextDocument): void {
    if (!this.held.has(document) || !/^(type|java)script/.test(document.languageId) || hasTab(document.uri)) return;
    void this.inTurn(document, async () => {
      const language = document.languageId;
      await vscode.languages.setTextDocumentLanguage(document, noLanguage);
      await vscode.languages.setTextDocumentLanguage(document, language);
    });
  }

  private inTurn(document: vscode.TextDocument, step: () => Promise<void>): PromiseLike<unknown> {
    const done = Promise.resolve(this.switching.get(document))
      .then(step)
      .catch(() => {
        // The document has closed meanwhile.
      });
    this.switching.set(document, done);
    return done;
  }
}
