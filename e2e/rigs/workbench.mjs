// Works the editor's window as a person does: palette, notifications and status bar.
import path from 'node:path';
import { distDir } from '../../build/project.mjs';
import { until } from './support.mjs';

/** @typedef {{ message: string, severity: string, source: string, buttons: string[] }} Notification */

/** @param {import('playwright-core').Page} page */
export function workbench(page) {
  const notificationRows = page.locator('.notification-list-item:visible');
  const quickInput = page.locator('.quick-input-widget');

  /** @param {string} label The whole text of an entry in the open quick pick. */
  async function pick(label) {
    await quickInput.locator('.monaco-list-row .label-name').getByText(label, { exact: true }).first().click();
  }

  /** @returns {Promise<Notification[]>} Those on screen. VS Code hides one with no buttons after some seconds. */
  const notifications = () =>
    notificationRows.evaluateAll((rows) =>
      rows.map((row) => ({
        message: row.querySelector('.notification-list-item-message')?.textContent ?? '',
        severity: /codicon-(info|warning|error)/.exec(row.querySelector('.notification-list-item-icon')?.className ?? '')?.[1] ?? '',
        source: row.querySelector('.notification-list-item-source')?.textContent ?? '',
        buttons: [...row.querySelectorAll('.monaco-button')].map((button) => button.textContent?.trim() ?? ''),
      })),
    );

  /** @param {RegExp} pattern */
  async function notification(pattern) {
    try {
      return await until(async () => (await notifications()).find(({ message }) => pattern.test(message)));
    } catch (cause) {
      throw new Error(`No notification matches ${pattern}. On screen: ${JSON.stringify(await notifications())}`, { cause });
    }
  }

  return {
    pick,
    notifications,
    notification,

    /** Waits for a quick pick, and gives its labels. */
    async pickLabels() {
      await quickInput.waitFor();
      return quickInput.locator('.monaco-list-row .label-name').allTextContents();
    },

    /** @param {string} title As the palette shows it, such as `Deskbridge: Show Logs`. */
    async runCommand(title) {
      // A webview or a terminal with the focus would keep the key for itself.
      await page.locator('.part.statusbar').focus();
      await page.keyboard.press('F1');
      await quickInput.locator('input[type=text]').fill(`>${title}`);
      await pick(title);
    },

    /** @param {string} text Typed into the open input box, and accepted. */
    async answerInput(text) {
      const input = quickInput.locator('.quick-input-box input');
      await input.fill(text);
      await input.press('Enter');
    },

    /**
     * Waits for the notification, then clicks.
     * @param {string | RegExp} text Part of the message.
     * @param {string} label
     */
    async clickNotificationButton(text, label) {
      await notificationRows.filter({ hasText: text }).getByRole('button', { name: label, exact: true }).first().click();
    },

    /** Every item of the status bar, one to a line. */
    async statusBarText() {
      const items = await page.locator('.statusbar-item:visible').allTextContents();
      return items.map((text) => text.trim()).filter(Boolean).join('\n');
    },

    /** The contents of the webview that is showing. */
    webview: () => page.frameLocator('iframe.webview:visible').frameLocator('#active-frame'),

    /** @returns {Promise<string>} */
    readClipboard: () => page.evaluate('navigator.clipboard.readText()'),

    /**
     * @param {string} name
     * @returns {Promise<string>} The path, in dist/screenshots/.
     */
    async screenshot(name) {
      const file = path.join(distDir, 'screenshots', `${name}.png`);
      await page.screenshot({ path: file });
      return file;
    },
  };
}
