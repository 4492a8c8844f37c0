import { readFileSync } from 'node:fs';
import { homedir, hostname, userInfo } from 'node:os';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { startBridge } from './bridge.mjs';

const locate = (path) => fileURLToPath(new URL(path, import.meta.url));
const built = (name) => readFileSync(locate(`../../../dist/plugin/${name}`), 'utf8');

const PAGE = `<!doctype html><html lang="en"><title>Test host</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="host.css"><link rel="stylesheet" href="styles.css">
<body><script src="host.js"></script></body></html>`;

let bundle;

async function servedFiles() {
  bundle ??= build({
    entryPoints: [locate('page/main.mjs'), locate('page/theme.css')],
    bundle: true,
    outdir: 'unwritten',
    write: false,
  });
  const [script, theme] = (await bundle).outputFiles;
  return {
    'index.html': { type: 'text/html', text: PAGE },
    'host.js': { type: 'text/javascript', text: script.text },
    'sync-worker.js': { type: 'text/javascript', text: readFileSync(locate('page/sync-worker.mjs'), 'utf8') },
    'host.css': { type: 'text/css', text: theme.text },
    'styles.css': { type: 'text/css', text: built('styles.css') },
    'main.js': { type: 'text/javascript', text: built('main.js') },
  };
}

/**
 * Opens a folder as a vault in a stand-in for Obsidian, with the built plugin loaded.
 * In the page, `host` does what a person would do through Obsidian's own interface.
 */
export async function openHost(browser, vault, options = {}) {
  const {
    now,
    theme = 'light',
    sidebar = 340,
    storage = {},
    layoutReady = true,
    version = '1.14.4',
    ...context
  } = options;
  const bridge = await startBridge(vault, await servedFiles());
  const windows = await browser.newContext({
    viewport: { width: 1180, height: 760 },
    permissions: ['clipboard-read', 'clipboard-write'],
    ...context,
  });
  const page = await windows.newPage();
  const errors = [];
  windows.on('weberror', (failure) => errors.push(failure.error().stack));
  windows.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(bridge.url);
  await page.evaluate((setup) => globalThis.host.start(setup), {
    vault,
    now,
    theme,
    sidebar,
    storage,
    layoutReady,
    version,
    manifest: JSON.parse(built('manifest.json')),
    machine: {
      env: process.env,
      pid: process.pid,
      platform: process.platform,
      home: homedir(),
      name: hostname(),
      user: userInfo(),
    },
  });
  return {
    page,
    errors,
    processCount: bridge.processCount,
    takeProcesses: bridge.takeProcesses,
    /** Calls a method of the page's `host`. */
    call: (method, ...args) =>
      page.evaluate(([name, values]) => globalThis.host[name](...values), [method, args]),
    async close() {
      await windows.close();
      await bridge.close();
    },
  };
}
