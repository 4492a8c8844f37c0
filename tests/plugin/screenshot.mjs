// Takes docs/images/panel.png in the test host.
//   node esbuild.config.mjs && node test-vault/build-repo.mjs && node tests/plugin/screenshot.mjs
import { resolve } from 'node:path';
import { launchBrowser } from './host/browser.mjs';
import { openHost } from './host/index.mjs';

const NOTE = 'Backlog/erp/session-timeout.md';

const browser = await launchBrowser();
const { page, call, close } = await openHost(browser, resolve('test-vault'), {
  now: '2026-03-16T12:00:00Z',
  sidebar: 370,
  viewport: { width: 1180, height: 760 },
  deviceScaleFactor: 1.5,
});
await call('command', 'open-panel');
await call('openNote', NOTE);
await call('setMode', 'preview');
await page.locator('[data-group="conflicting"] .fg-group-title').click();
await page.locator(`.fg-row[data-path="${NOTE}"]`).hover();
await page.screenshot({ path: 'docs/images/panel.png', animations: 'disabled' });
await close();
await browser.close();
