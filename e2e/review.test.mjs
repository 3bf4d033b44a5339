// The editor tools that need a person: diffs, decorations and the keyboard. Screenshots go to dist/screenshots.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, afterEach, before, describe, it } from 'node:test';
import { startDeskbridge } from './rigs/deskbridge.mjs';
import { scratchDir, until, writeFiles } from './rigs/support.mjs';

const cart = `export interface Item {
  price: number;
  count: number;
}

export function total(items: Item[]): number {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}
`;
const proposal = cart.replace('item.price;', 'item.price * item.count; // 京');
const accepted = (name) => `The person accepted the change as proposed. Nothing was written: write ${name} yourself.`;
const rejected = (name) => `The person rejected the change to ${name}. Nothing was written.`;

for (const arrangement of process.env.IN?.split(',') ?? ['local', 'remote']) {
  describe(`the person's side of the editor tools, ${arrangement}`, () => {
    const folder = scratchDir('review');
    let deskbridge, editor, page, agent;

    before(async () => {
      writeFiles(folder, { 'cart.ts': cart });
      // Neither of the first two may change a proposal.
      const settings = { 'files.trimTrailingWhitespace': true, 'files.encoding': 'windows1252', 'editor.quickSuggestions': { other: 'off' } };
      deskbridge = await startDeskbridge({ arrangement, folder, settings });
      ({ editor } = deskbridge);
      ({ page } = editor);
      agent = await deskbridge.agent({ cwd: folder });
      await command('notifications.clearAll');
    });
    after(() => deskbridge?.stop());
    afterEach(async () => {
      await editor.run(({ vscode }) => vscode.workspace.saveAll());
      await command('workbench.action.closeAllEditors');
      writeFiles(folder, { 'cart.ts': cart });
    });

    const command = (name) => editor.run(({ vscode }, id) => vscode.commands.executeCommand(id).then(() => null), name);
    const tabs = () => page.locator('.tabs-container .tab');
    const tabCount = (count) => until(async () => (await tabs().count()) === count, { what: `${count} tabs` });
    const proposedLine = (text) => page.locator('.editor.modified .view-line').filter({ hasText: text }).first();
    const clickInTitle = (label) => page.locator('.editor-actions .action-label').filter({ hasText: label }).click();
    const clickInStatusBar = (label) => page.locator('.statusbar-item').filter({ hasText: label }).click();
    const onDisk = (name) => fs.readFileSync(path.join(folder, name), 'utf8');

    async function typeAfter(line, text) {
      await proposedLine(line).click();
      await page.keyboard.press('End');
      await page.keyboard.insertText(text);
      await until(() => editor.run(({ vscode }, typed) => vscode.workspace.textDocuments.some((d) => d.getText().includes(typed) && !d.isDirty), text));
    }

    async function screenshots(name) {
      if (arrangement !== 'local') return;
      for (const [theme, marker] of [['Dark', 'vs-dark'], ['Light', 'vs']]) {
        await editor.run(({ vscode }, id) => vscode.workspace.getConfiguration('workbench').update('colorTheme', id, true), `${theme} Modern`);
        await page.locator(`.monaco-workbench.${marker}`).waitFor();
        await editor.screenshot(`${name}-${theme.toLowerCase()}`);
      }
    }

    it('returns the edits that the person made to a proposal, and writes nothing', async () => {
      const progress = [];
      const answer = agent.answer('open_diff', { path: 'cart.ts', content: proposal }, { onprogress: ({ message }) => progress.push(message) });
      await typeAfter('return', ' // checked ');
      await screenshots('diff');
      await clickInTitle('Accept');
      assert.equal(
        await answer,
        `The person edited the proposal, then accepted it. Nothing was written: write cart.ts yourself, with their edits.
--- proposed
+++ accepted
@@ -9,4 +9,4 @@
     sum += item.price * item.count; // 京
   }
-  return sum;
+  return sum; // checked${' '}
 }`,
      );
      assert.equal(progress[0], 'Waiting for the person to review cart.ts');
      assert.equal(onDisk('cart.ts'), cart);
      await tabCount(0);
    });

    it('takes closing an edited proposal as a rejection, with no dialog', async () => {
      const answer = agent.answer('open_diff', { path: 'new/file.txt', content: 'fresh\n' });
      await typeAfter('fresh', ' and edited');
      await tabs().getByRole('button', { name: /^Close/ }).click();
      assert.equal(await answer, rejected('new/file.txt'));
      assert.equal(fs.existsSync(path.join(folder, 'new')), false);
    });

    it('gives three agents their own decisions on one file, and warns of a change meanwhile', async () => {
      const agents = [agent, await deskbridge.agent({ cwd: folder }), await deskbridge.agent({ cwd: folder, transport: 'mcp' })];
      const answers = agents.map((each, i) => each.answer('open_diff', { path: 'cart.ts', content: `agent${i}\r\nmixed\n` }));
      await tabCount(3);
      const bringUp = (i) =>
        until(async () => {
          for (const tab of await tabs().all()) {
            await tab.click();
            if (await proposedLine(`agent${i}`).waitFor({ timeout: 500 }).then(() => true, () => false)) return true;
          }
        });
      await bringUp(1);
      await clickInTitle('Reject');
      assert.equal(await answers[1], rejected('cart.ts'));
      await bringUp(2);
      await command('workbench.action.moveEditorToRightGroup');
      await editor.runCommand('Deskbridge: Accept Proposed Change');
      assert.equal(await answers[2], accepted('cart.ts'));
      writeFiles(folder, { 'cart.ts': 'export {};\n' });
      await agent.answer('open_file', { path: 'cart.ts' });
      await clickInStatusBar('1 to review');
      await clickInStatusBar('Accept');
      assert.equal(await answers[0], `${accepted('cart.ts')}\nNote: the file changed during the review. Read it again, and merge.`);
    });

    it('keeps edits that are too long for an answer', async () => {
      const answer = agent.answer('open_diff', { path: 'long.txt', content: `short\n${'a line of filler\n'.repeat(3000)}` });
      await proposedLine('short').click();
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.insertText('only this');
      await clickInTitle('Accept');
      assert.match(await answer, /get_buffer reads the accepted text at the path "accepted:long.txt"/);
      assert.equal(await agent.answer('get_buffer', { path: 'accepted:long.txt' }), 'accepted:long.txt, line 1 of 1:\n1\tonly this');
    });

    it('closes a proposal when the agent cancels', async () => {
      const cancel = new AbortController();
      const answer = agent.call('open_diff', { path: 'cart.ts', content: proposal }, { signal: cancel.signal });
      await typeAfter('return', ' // half done');
      cancel.abort();
      await assert.rejects(answer);
      await tabCount(0);
      await until(async () => !/Accept/.test(await editor.statusBarText()));
    });

    for (const [place, opener] of [['the panel', 'workbench.action.terminal.new'], ['a tab', 'workbench.action.createTerminalEditor']]) {
      it(`leaves the keyboard with a terminal in ${place}`, async () => {
        const inTerminal = () => page.evaluate('document.activeElement.classList.contains("xterm-helper-textarea")');
        await command(opener);
        await until(inTerminal);
        await agent.answer('open_file', { path: 'cart.ts', line: 9 });
        await page.locator('.view-line').filter({ hasText: 'return' }).waitFor();
        assert.ok(await inTerminal());
        const answer = agent.answer('open_diff', { path: 'cart.ts', content: proposal });
        await proposedLine('return').waitFor();
        assert.ok(await inTerminal());
        await clickInStatusBar('Reject');
        assert.equal(await answer, rejected('cart.ts'));
        await editor.run(({ vscode }) => vscode.window.terminals.forEach((terminal) => terminal.dispose()));
        await page.locator('.xterm:visible').waitFor({ state: 'detached' });
      });
    }

    it('does not cover a file in which the person is typing', async () => {
      writeFiles(folder, { 'notes.txt': 'note ' });
      await agent.answer('open_file', { path: 'notes.txt' });
      await page.locator('.view-line').filter({ hasText: 'note' }).click();
      await page.keyboard.type('before ');
      let typed = 'note before ';
      let opened = false;
      const opening = agent.answer('open_file', { path: 'cart.ts', line: 9 }).finally(() => (opened = true));
      do {
        await page.keyboard.type('x', { delay: 50 });
        typed += 'x';
      } while (!opened);
      await opening;
      await page.keyboard.type(' after');
      await until(async () => (await agent.answer('get_buffer', { path: 'notes.txt' })).endsWith(`\t${typed} after`));
    });

    it('keeps a broken proposal out of the problems that agents see', async () => {
      const answer = agent.answer('open_diff', { path: 'data/broken.json', content: '{ "broken" }' });
      await until(() => editor.run(({ vscode }) => vscode.languages.getDiagnostics().some(([uri, found]) => uri.path.endsWith('broken.json') && found.length > 0)));
      assert.doesNotMatch(await agent.answer('get_diagnostics'), /broken/);
      await clickInStatusBar('Reject');
      await answer;
    });

    /** Each inline note, with the code of its line. */
    const notes = () =>
      page.locator('.editor-instance .view-line').evaluateAll((lines) =>
        lines
          .flatMap((line) =>
            [...line.querySelectorAll('span')]
              .map((span) => line.ownerDocument.defaultView.getComputedStyle(span, '::after').content)
              .filter((content) => content.startsWith('"'))
              .map((content) => `${line.textContent.replaceAll('\u00a0', ' ').trim()} | ${JSON.parse(content)}`),
          )
          .sort(),
      );
    const expectNotes = (expected) => until(async () => assert.deepEqual(await notes(), expected.toSorted()) ?? true, { what: expected.join('\n') });

    it('shows decorations as plain text, follows edits, and lets the person clear them', async () => {
      const markup = `[x](command:a) $(bug) <b>'\\"}`;
      const ranges = [
        { line: 2, severity: 'info', text: 'In cents' },
        { line: 3, severity: 'hint', text: markup },
        { line: 7, severity: 'warning', text: 'Could be a reduce' },
        { line: 8, endLine: 10, severity: 'error', text: 'Ignores item.count' },
      ];
      await agent.answer('set_decorations', { id: 'review', path: 'cart.ts', ranges });
      writeFiles(folder, { 'cart.ts': `// Changed while closed\n${cart}` });
      await agent.answer('open_file', { path: 'cart.ts' });
      const [price, count, sum, loop] = ['price: number; | In cents', `count: number; | ${markup}`, 'let sum = 0; | Could be a reduce', 'for (const item of items) { | Ignores item.count'];
      await expectNotes([price, count, sum, loop]);
      await command('notifications.clearAll');
      await screenshots('decorations');

      writeFiles(folder, { 'cart.ts': `\n\n${cart.replace('let sum = 0', 'let sum = 1')}// end\n` });
      await expectNotes([price, count, loop]);
      await page.locator('.view-line').filter({ hasText: 'price:' }).click({ position: { x: 30, y: 5 } });
      await page.keyboard.press('End');
      await page.keyboard.insertText(' // typed');
      await page.keyboard.press('Enter');
      await expectNotes([price.replace(';', '; // typed'), count, loop]);

      await editor.runCommand('Deskbridge: Clear Decorations');
      await expectNotes([]);
    });

    for (const [event, cause] of [['the core restarts', () => command('deskbridge.restart')], ['the window reloads', () => editor.reload()]]) {
      it(`closes a proposal when ${event}, since nobody waits for it`, async () => {
        const stranded = await until(() => deskbridge.agent({ cwd: folder }));
        stranded.call('open_diff', { path: 'cart.ts', content: proposal }).catch(() => {});
        await proposedLine('return').waitFor();
        await cause();
        await deskbridge.runningPort();
        await tabCount(0);
        await stranded.stop();
      });
    }

    it('says what is wrong in a window with no folder', async () => {
      await page.goto(new URL('?ew=true', page.url()).href);
      if (arrangement !== 'local') {
        // The editor does not reveal the host, and this machine's token must not go out in its place.
        await deskbridge.runningPort();
        await deskbridge.editor.runCommand('Deskbridge: Copy Connect Command');
        return until(async () => (await deskbridge.editor.notifications()).some(({ message }) => message.includes('open a folder on the remote host first')));
      }
      const lost = await until(() => deskbridge.agent());
      assert.match(await lost.answer('get_status'), /Window: a window with no folder/);
      assert.match(await lost.answer('get_editor_state'), /^No file of the workspace is open/);
      assert.match((await lost.call('get_buffer', { path: path.join(folder, 'cart.ts') })).text, /no editor window holds .* a window with no folder/);
    });
  });
}
