// Takes the pictures in docs/images/ in the test host.
//   node esbuild.config.mjs && node test-vault/build-repo.mjs && node tests/plugin/screenshot.mjs
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchBrowser } from './host/browser.mjs';
import { openHost } from './host/index.mjs';

const NOTE = 'Backlog/erp/csv-quoting.md';

// The plugin writes its data.json, so it is given a copy of the sample vault.
const vault = join(mkdtempSync(join(tmpdir(), 'obsx-')), 'vault');
cpSync('test-vault', vault, { recursive: true, preserveTimestamps: true });
const browser = await launchBrowser();
const { page, call, close } = await openHost(browser, vault, {
  now: '2026-03-16T12:00:00Z',
  sidebar: 360,
  viewport: { width: 1120, height: 780 },
  deviceScaleFactor: 1.5,
});
page.setDefaultTimeout(0);
await call('command', 'open-panel');
await call('openNote', 'Backlog/erp/session-timeout.md');
await call('setMode', 'preview');
await page.locator('.fg-broken').first().waitFor();
await page.screenshot({ path: 'docs/images/panel.png', animations: 'disabled' });

await page.setViewportSize({ width: 1120, height: 560 });
await call('openNote', NOTE);
await call('setMode', 'source');
await page.locator('.cm-content .fg-broken').last().hover();
await page.locator('.fg-card').waitFor();
await page.screenshot({ path: 'docs/images/underline.png', animations: 'disabled' });

await close();
await browser.close();
rmSync(join(vault, '..'), { recursive: true });
