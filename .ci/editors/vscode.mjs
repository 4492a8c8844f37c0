// Installs the packaged extension in code-server, and uses it in Chromium as a person would.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { launchBrowser } from '../../tests/plugin/host/browser.mjs';
import { environmentIn, GUIDE, makeShop, OUTSIDE_COMMIT } from './shop.mjs';

const [bin, scratch, vsix] = process.argv.slice(2);
const shop = makeShop(join(scratch, 'shop'));
const gitLog = join(scratch, 'git-calls');
const PICTURE = process.env.OBSX_PICTURE;
const TIMEOUT_MS = 90_000;
/** An extension that was going to start would have done so long before this. */
const UNTRUSTED_MS = 15_000;
const SETTINGS = {
  'security.workspace.trust.startupPrompt': 'never',
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'editor.minimap.enabled': false,
  'editor.hover.above': false,
  'editor.fontSize': 15,
  'breadcrumbs.enabled': false,
  'files.autoSave': 'off',
  // So that every call of git is the extension's.
  'git.enabled': false,
  'git.path': join(scratch, 'logging-git'),
};

function prepare() {
  const realGit = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const loggingGit = `#!/bin/sh\necho "$*" >> '${gitLog}'\nexec '${realGit}' "$@"\n`;
  writeFileSync(SETTINGS['git.path'], loggingGit, { mode: 0o755 });
  const env = { ...environmentIn(scratch, bin), EXTENSIONS_GALLERY: '{}' };
  for (const scope of ['User', 'Machine']) {
    const folder = join(env.XDG_DATA_HOME, 'code-server', scope);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'settings.json'), JSON.stringify(SETTINGS));
  }
  execFileSync(join(bin, 'code-server'), ['--install-extension', vsix], { env });
  return env;
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const [, address] = /listening on (http:\S+)/.exec(line) ?? [];
    if (address) return address;
  }
  throw new Error('code-server ended before it listened');
}

/** Runs `work` on a page in which the guide is open. */
async function inEditor(browser, env, flags, work) {
  const offline = ['--auth=none', '--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  const server = spawn(join(bin, 'code-server'), [...offline, ...flags], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  const page = await browser.newPage({ viewport: { width: 1180, height: 440 }, deviceScaleFactor: 2 });
  try {
    const address = await addressOf(server);
    server.stdout.resume();
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.route(
      (url) => !url.href.startsWith(address),
      (route) => route.abort(),
    );
    await page.goto(`${address}?folder=${shop}`);
    await page.getByRole('treeitem', { name: 'AGENTS.md' }).dblclick();
    await page.locator('.view-line', { hasText: 'Sessions' }).waitFor();
    await work(page);
  } catch (error) {
    if (PICTURE) await page.screenshot({ path: `${PICTURE}.failed.png` });
    throw error;
  } finally {
    await page.close();
    process.kill(-server.pid);
    await once(server, 'exit');
  }
}

async function until(what, test) {
  for (const start = Date.now(); !test(); await setTimeout(100))
    assert(Date.now() - start < TIMEOUT_MS, `gave up waiting for ${what}`);
}

async function staysOff(page) {
  await page.getByText('Restricted Mode').first().waitFor();
  await setTimeout(UNTRUSTED_MS);
  assert(!existsSync(gitLog), 'git was started in an untrusted workspace');
  console.log('No git was started in an untrusted workspace.');
}

/** The editor alone, down to the end of the hover. */
async function takePicture(page, hover) {
  const [editor, box] = [await page.locator('.part.editor').boundingBox(), await hover.boundingBox()];
  const clip = { ...editor, height: box.y + box.height + 16 - editor.y };
  await page.screenshot({ path: PICTURE, clip, animations: 'disabled' });
}

async function repairsAfterCommit(page) {
  await until('the first check', () => existsSync(gitLog));
  const underline = page.locator('.squiggly-error');
  assert.equal(await underline.count(), 0);
  execFileSync('sh', ['-c', OUTSIDE_COMMIT], { cwd: shop });
  await page.getByRole('button', { name: /Errors: 1/ }).waitFor();
  const { x, y, width, height } = await underline.boundingBox();
  await page.mouse.click(x + width / 4, y + height / 2);
  await page.keyboard.press('Control+K');
  await page.keyboard.press('Control+I');
  const hover = page.locator('.monaco-hover:visible');
  await hover.getByText('It is now').waitFor();
  await hover.getByText('Quick Fix').waitFor();
  assert.match(await hover.innerText(), /broken by \w{7} \(Move sessions to the login module\)/);
  if (PICTURE) await takePicture(page, hover);

  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+.');
  await page.locator('.action-widget').getByText('Repair: src/login/session.ts').waitFor();
  await page.keyboard.press('Enter');
  await underline.waitFor({ state: 'detached' });
  await page.keyboard.press('Control+S');
  await guideBecomes(GUIDE.replace('src/auth/', 'src/login/'));
  console.log('An outside commit underlined the line, and the quick fix repaired it.');
}

async function repairsOnRename(page) {
  await page.getByRole('treeitem', { name: 'src', exact: true }).click();
  await page.getByRole('treeitem', { name: 'billing' }).click();
  await page.keyboard.press('F2');
  await page.locator('.explorer-folders-view input').fill('money');
  await page.keyboard.press('Enter');
  // VS Code asks whether the extension may add its edits.
  await page.getByRole('button', { name: 'OK', exact: true }).click();
  await page.locator('.view-line', { hasText: 'src/money/tax.ts' }).click({ position: { x: 2, y: 8 } });
  await page.keyboard.press('Control+S');
  await guideBecomes(GUIDE.replace('src/auth/', 'src/login/').replace('src/billing/', 'src/money/'));
  console.log('Renaming a folder repaired the link into it.');
}

const guideBecomes = (text) =>
  until('the guide to be saved', () => readFileSync(join(shop, 'AGENTS.md'), 'utf8') === text);

const env = prepare();
const browser = await launchBrowser();
try {
  await inEditor(browser, env, [], staysOff);
  await inEditor(browser, env, ['--disable-workspace-trust'], async (page) => {
    await repairsAfterCommit(page);
    await repairsOnRename(page);
  });
} finally {
  await browser.close();
}
