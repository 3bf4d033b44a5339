// Offers the companion once for each host, installs it from this extension's own files, and keeps it up to date.
import * as vscode from 'vscode';
import { delay, messageOf } from '../adapter/handlers';
import { tell } from '../adapter/notifications';
import { Scratch } from '../adapter/scratch';
import { remoteAuthority, type CompanionLink } from './link';

export const installCommand = 'deskbridge.installCompanion';
const reload = { title: 'Reload Window', command: 'workbench.action.reloadWindow' };
const activationTries = 20;
const activationPauseMs = 250;

export class CompanionInstaller implements vscode.Disposable {
  private readonly listeners: vscode.Disposable;
  private busy = false;
  private upgradeTried = false;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly link: CompanionLink,
    private readonly ownVersion: string,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.listeners = vscode.Disposable.from(
      link.onDidUse(() => this.offer()),
      link.onDidChange(() => this.upgrade()),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Says how it went. */
  async install(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    try {
      const replacing = this.link.version !== undefined;
      await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'Installing the Deskbridge companion' }, async () => {
        await this.installVsix();
        for (let tries = 0; !replacing && !this.link.connected && tries < activationTries; tries++) {
          await delay(activationPauseMs);
          await this.link.look();
        }
      });
      if (this.link.connected) tell('info', 'The Deskbridge companion is running on this host.');
      else tell('info', `The Deskbridge companion ${this.ownVersion} is installed, and starts after a reload.`, reload);
    } catch (error) {
      tell('error', `Deskbridge could not install its companion, and works on without it: ${messageOf(error)}`);
    } finally {
      this.busy = false;
    }
  }

  private async installVsix(): Promise<void> {
    const carried = vscode.Uri.joinPath(this.context.extensionUri, 'dist', 'companion.zip');
    const scratch = new Scratch();
    try {
      // A copy on the host leaves no doubt where to install. With no scratch folder there, the editor sends the file.
      const folder = await scratch.folder().catch(() => undefined);
      const copy = folder && vscode.Uri.joinPath(folder, 'companion.vsix');
      if (copy) await vscode.workspace.fs.writeFile(copy, await vscode.workspace.fs.readFile(carried));
      await vscode.commands.executeCommand('workbench.extensions.installExtension', copy ?? carried);
    } finally {
      scratch.dispose();
    }
  }

  private async offer(): Promise<void> {
    const key = `companionOffered:${remoteAuthority()}`;
    if (this.link.version !== undefined || !vscode.workspace.isTrusted || this.context.globalState.get(key)) return;
    await this.context.globalState.update(key, true);
    const question = 'Install the Deskbridge companion on this host? This small extension makes the code tools faster. They work without it too.';
    tell('info', question, { title: 'Install', command: installCommand }, { title: 'No', command: 'noop' });
  }

  /** The person agreed to the companion, so it follows the extension. One from a newer laptop is left alone. */
  private async upgrade(): Promise<void> {
    const { version, connected } = this.link;
    this.log.info(version ? `The companion ${version} is on this host${connected ? '' : ', and is not used with this version'}.` : 'The companion has gone.');
    if (!version || this.upgradeTried || version.localeCompare(this.ownVersion, 'en', { numeric: true }) >= 0) return;
    this.upgradeTried = true;
    await this.install();
  }
}
