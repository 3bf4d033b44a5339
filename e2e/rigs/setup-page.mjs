// Deskbridge's setup page, used as a person uses it.

/**
 * Opens the page and presses each Copy button.
 * @param {import('./editor.mjs').Editor} editor
 * @returns What each one put on the clipboard.
 */
export async function copyFromSetupPage(editor) {
  await editor.runCommand('Deskbridge: Show Setup Instructions');
  const buttons = editor.webview().locator('.snippet button');
  await buttons.first().waitFor();
  const copied = [];
  for (const button of await buttons.all()) {
    await editor.clearNotifications();
    await button.click();
    await button.getByText('Copied').waitFor();
    copied.push(await editor.readClipboard());
  }
  return {
    sshConfig: copied.find((text) => text.includes('RemoteForward')),
    withToken: copied.find((text) => text.includes('Bearer')),
    withoutToken: copied.find((text) => text.endsWith('/sse')),
  };
}
