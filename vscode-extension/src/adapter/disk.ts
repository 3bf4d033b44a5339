import type * as vscode from 'vscode';
import type { ChangeKind } from '../protocol';

/** What only an extension on the same machine as the files can do. The adapter works without it. */
export interface Disk {
  realPath(file: vscode.Uri): Promise<vscode.Uri>;
  makeScratch(): vscode.Disposable & { uri: vscode.Uri };
  watch?: (folders: vscode.Uri[], sink: ChangeSink) => TreeWatcher;
}

export interface ChangeSink {
  record(file: vscode.Uri, kind: ChangeKind, directory: boolean): void;
}

export interface TreeWatcher extends vscode.Disposable {
  /** Resolves once every finished write has been recorded. Rejects if the watcher has missed any. */
  drain(): Promise<void>;
}

/** A change anywhere in here counts as one change to the folder. */
export const dependencyFolder = 'node_modules';

const ignoredNames = new Set(['.git', '.hg', '.svn', '.jj', '__pycache__', '.venv']);
const toolCaches = /\/node_modules\/\.(cache|tmp|vite[^/]*)(\/|$)/;

/** Takes a path with slashes, from below a workspace folder. */
export const isIgnored = (path: string): boolean => path.split('/').some((name) => ignoredNames.has(name)) || toolCaches.test(path);
