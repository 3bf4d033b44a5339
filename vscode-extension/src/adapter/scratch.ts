import * as vscode from 'vscode';
import { isWindowsPath } from './convert';
import type { Disk } from './disk';

/** A temporary folder on the workspace's machine, outside the workspace. It is made at first use. */
export class Scratch implements vscode.Disposable {
  private made?: Promise<vscode.Uri>;
  private cleanup?: vscode.Disposable;

  constructor(private readonly disk?: Disk) {}

  folder(): Promise<vscode.Uri> {
    return (this.made ??= this.make());
  }

  async write(name: string, content = ''): Promise<void> {
    await vscode.workspace.fs.writeFile(vscode.Uri.joinPath(await this.folder(), name), new TextEncoder().encode(content));
  }

  dispose(): void {
    this.cleanup?.dispose();
  }

  private async make(): Promise<vscode.Uri> {
    if (this.disk) return (this.cleanup = this.disk.makeScratch()).uri;
    const workspace = vscode.workspace.workspaceFolders?.[0]?.uri;
    if (workspace?.scheme !== 'vscode-remote' || isWindowsPath(workspace)) throw new Error('this host has no /tmp');
    const uri = workspace.with({ path: `/tmp/deskbridge-${crypto.randomUUID()}` });
    await vscode.workspace.fs.createDirectory(uri);
    this.cleanup = { dispose: () => void vscode.workspace.fs.delete(uri, { recursive: true }) };
    return uri;
  }
}
