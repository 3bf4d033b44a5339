import * as vscode from 'vscode';

/** Files that exist only in memory. A content provider would do, but its documents cannot be edited. */
export class MemoryFiles implements vscode.FileSystemProvider {
  private readonly files = new Map<string, { content: Uint8Array; mtime: number; permissions?: vscode.FilePermission }>();
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;

  async add(uri: vscode.Uri, text: string, permissions?: vscode.FilePermission): Promise<void> {
    const plain = new TextEncoder().encode(text);
    // A byte order mark overrides a `files.encoding` that would garble the text.
    const readsBack = (await vscode.workspace.decode(plain, { uri })) === text || text.startsWith('\uFEFF');
    this.files.set(uri.toString(), { content: readsBack ? plain : new TextEncoder().encode(`\uFEFF${text}`), mtime: Date.now(), permissions });
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { content, mtime, permissions } = this.find(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime, size: content.length, permissions };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.find(uri).content;
  }

  writeFile(uri: vscode.Uri, content: Uint8Array): void {
    const file = this.find(uri);
    Object.assign(file, { content, mtime: file.mtime + 1 });
  }

  forget(uri: vscode.Uri): void {
    this.files.delete(uri.toString());
  }

  readonly watch = () => vscode.Disposable.from();
  readonly readDirectory = () => [];
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  private find(uri: vscode.Uri) {
    const file = this.files.get(uri.toString());
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
