import * as vscode from 'vscode';
import { tell } from '../adapter/notifications';
import { isRemoteWindow } from '../adapter/windowState';
import type { Manifest } from '../settings';
import { CompanionInstaller, installCommand } from './installer';
import { CompanionLink, remoteAuthority } from './link';

/** There is a link only in a remote window: in any other, this extension is beside the files itself. */
export function startCompanion(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): CompanionLink | undefined {
  const { version } = context.extension.packageJSON as Manifest;
  const link = isRemoteWindow(context) ? new CompanionLink(version) : undefined;
  const installer = link && new CompanionInstaller(context, link, version, log);
  const install = () =>
    installer && remoteAuthority()
      ? installer.install()
      : tell('info', 'The Deskbridge companion is needed only in a window with a folder on a remote host.');
  context.subscriptions.push(vscode.commands.registerCommand(installCommand, install));
  if (link && installer) context.subscriptions.push(link, installer);
  void link?.look();
  return link;
}
