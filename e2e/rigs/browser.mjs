// Chromium with one window, which gains and loses the focus as it would for a person.
import { chromium } from 'playwright-core';
import { screenSize } from './desktop.mjs';
import { startProcess } from './processes.mjs';
import { cleanEnv, makeDir, removeDir, scratchDir } from './support.mjs';
import { withTeardown } from './teardown.mjs';
import { systemProgram } from './tools.mjs';

const quietFlags = [
  '--no-first-run',
  '--no-default-browser-check',
  '--password-store=basic',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--disable-extensions',
  '--disable-dev-shm-usage',
  '--disable-component-update',
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // A covered window has to keep answering the test.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
];

/** @param {{ display?: string }} [options] Without a display it is headless. */
export function startBrowser({ display } = {}) {
  return withTeardown(async (defer) => {
    const dir = scratchDir('browser');
    defer(() => removeDir(dir));
    const running = startProcess(
      [
        systemProgram('chromium'),
        ...quietFlags,
        ...(display ? ['--ozone-platform=x11'] : ['--headless']),
        ...(process.getuid?.() === 0 ? ['--no-sandbox', '--test-type'] : []),
        `--user-data-dir=${makeDir(dir, 'profile')}`,
        `--window-size=${screenSize.width},${screenSize.height}`,
        '--remote-debugging-port=0',
        // An app window has no tabs or address bar to take the keyboard, and its title is the page's.
        '--app=data:text/html,',
      ],
      { env: { ...cleanEnv(makeDir(dir, 'home')), TMPDIR: dir, ...(display && { DISPLAY: display }) } },
    );
    defer(running.stop);
    const endpoint = await running.until(() => /DevTools listening on (\S+)\n/.exec(running.output())?.[1], { what: 'Chromium' });

    // Playwright's defaults would make the page believe that it always has the focus.
    const browser = await chromium.connectOverCDP(endpoint, { noDefaults: true });
    defer(() => browser.close());
    const [context] = browser.contexts();
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    return { page: await running.until(() => context.pages()[0], { what: 'the browser window' }) };
  });
}
