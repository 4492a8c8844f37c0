import { chmodSync } from 'node:fs';
import { afterAll, beforeAll, test as anyTest, expect, onTestFinished } from 'vitest';
import { daysAgo, note, NOW, project } from '../helpers/repo';
import { findBrowser, launchBrowser, NO_BROWSER } from './host/browser.mjs';
import { openHost } from './host/index.mjs';

const isSkipped = !findBrowser() && !process.env.OBSX_REQUIRE_BROWSER;
const PATIENCE_MS = 30_000;
let browser;

beforeAll(async () => {
  if (!isSkipped) browser = await launchBrowser();
});
afterAll(() => browser?.close());
if (isSkipped) process.stderr.write(`Skipped the plugin's browser tests. ${NO_BROWSER}\n`);

export const test = anyTest.skipIf(isSkipped);

/** An assertion that is tried again until it holds. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 40 });

/** The built plugin over a vault, with its panel open. Any error in the page fails the test. */
export async function obsidian(vault, options = {}) {
  const host = await openHost(browser, vault.path, { now: NOW, ...options });
  onTestFinished(async () => {
    await host.close();
    expect(host.errors).toEqual([]);
  });
  const { page, call } = host;
  page.setDefaultTimeout(PATIENCE_MS);
  const dialog = page.locator('.modal');
  const row = (path) => page.locator(`.fg-row[data-path="${path}"]`);
  const card = page.locator('.fg-card');
  const app = {
    card,
    ...host,
    dialog,
    row,
    panel: page.locator('.fg-panel'),
    banner: page.locator('.fg-banner'),
    notice: (text) => page.locator('.notice', { hasText: text }),
    status: page.locator('.fg-status'),
    group: (key) => page.locator(`[data-group="${key}"] .fg-group-header`),
    rows: (key) =>
      page
        .locator(`${key ? `[data-group="${key}"] ` : ''}.fg-row`)
        .evaluateAll((rows) => rows.map(({ dataset }) => dataset.path)),
    sees: (text) => page.getByText(text).first().waitFor(),
    press: (name) => dialog.getByRole('button', { name, exact: true }).click(),
    /** Presses Undo in the notice that has this text. A quick click where the last one was would count as a double-click. */
    undo: (text) => app.notice(text).getByRole('button', { name: 'Undo' }).press('Enter'),
    command: async (id) => expect(await call('command', id)).toBe(true),
    async act(path, name) {
      await row(path).hover();
      await row(path).getByRole('button', { name, exact: true }).click();
    },
    async open(path, mode = 'source') {
      await call('openNote', path);
      await call('setMode', mode);
    },
    underlined: () => page.locator('.fg-broken:visible').allTextContents(),
    /** Rests the pointer on some marked words, until their card is open and holds `text`. */
    openCard: (words, text = '') =>
      eventually(async () => {
        await page.mouse.click(1, page.viewportSize().height - 1);
        await page.locator('.fg-broken:visible', { hasText: words }).last().hover();
        await card.waitFor({ timeout: 2000 });
        return card.textContent();
      }).toContain(text),
    /** By keyboard, as a second click on one spot within a moment counts as a double-click. */
    pressInCard: (name) => card.getByRole('button', { name, exact: true }).press('Enter'),
    async typeOver(text, typed) {
      await call('select', text);
      await page.keyboard.type(typed);
    },
  };
  if (options.layoutReady === false) return app;
  await page.getByLabel('Open stale context warnings').click();
  await app.status.filter({ hasNotText: 'Checking' }).waitFor();
  return app;
}

export const item = (id, fields = {}, body = '') =>
  note({ id, title: `Item ${id}`, status: 'ready', last_verified_at: daysAgo(1), ...fields }, body);

/** A stand-in for git in the vault. `script` runs first, and the real git after it. */
export function fakeGit(vault, script) {
  vault.write({ '.git-wrapper': `#!/bin/sh\n${script}\nexec git "$@"\n` });
  chmodSync(vault.at('.git-wrapper'), 0o755);
  return { storage: { 'freshness-guard:git-path': vault.at('.git-wrapper') } };
}

/** A vault with the given notes under Backlog/, by file name, beside its repo. */
export function backlog(notesFor) {
  const made = project();
  const notes = Object.entries(notesFor(made)).map(([name, text]) => [`Backlog/${name}.md`, text]);
  made.vault.write(Object.fromEntries(notes));
  return made;
}
