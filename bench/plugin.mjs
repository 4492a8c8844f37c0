// Times the built plugin in the test host, at 10,000 notes.
//   node esbuild.config.mjs && node bench/plugin.mjs
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchBrowser } from '../tests/plugin/host/browser.mjs';
import { openHost } from '../tests/plugin/host/index.mjs';
import { makeRepo, makeVault, NOW } from './fixture.mjs';

const NOTES = 10_000;
const EDITS = 9;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'obsx-bench-')));
const vault = join(scratch, 'vault');
const browser = await launchBrowser();
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs `work` under Chromium's tracer, and prints the longest task of the page's main thread. */
async function traced(title, page, work) {
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  const result = await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const threads = new Set(
    traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(({ tid }) => tid),
  );
  const tasks = traceEvents.filter(({ name, tid }) => name === 'RunTask' && threads.has(tid));
  const longest = (key) =>
    (tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000).toFixed(0);
  console.log(
    `  longest UI task in ${title}: ${longest('dur')} ms (${longest('tdur')} ms of processor time)`,
  );
  return result;
}

/** Archives one note on disk, and times the audit that follows, without the wait for further edits. */
async function refreshAfterEdit({ call }, index) {
  const path = join(vault, `Backlog/project0/item-${100 + index}.md`);
  await call('armStopwatch', '.fg-legend');
  writeFileSync(path, readFileSync(path, 'utf8').replace('status: ready', 'status: archived'));
  return (await call('readStopwatch')).sinceTimer;
}

try {
  makeVault(vault, NOTES, makeRepo(join(scratch, 'repo'), 1000));
  const host = await openHost(browser, vault, { now: NOW, layoutReady: false });
  const { page, call } = host;
  await call('command', 'open-panel');
  console.log(`The plugin at ${NOTES} notes, in Chromium ${browser.version()}`);

  const first = await traced('the first audit', page, async () => {
    await call('armStopwatch', '.fg-legend');
    await call('finishLayout');
    return (await call('readStopwatch')).sinceArmed;
  });
  const refreshes = await traced('the refreshes', page, async () => {
    const times = [];
    for (let index = 0; index < EDITS; index++) times.push(await refreshAfterEdit(host, index));
    return times;
  });
  const rows = await page.locator('.fg-row').count();
  await traced('filtering', page, async () => {
    await page.getByRole('searchbox').fill('step 9999 flow');
    await page.locator('.fg-row[data-path$="item-9999.md"]').waitFor();
  });
  if (host.errors.length > 0) throw new Error(host.errors.join('\n'));

  const refresh = median(refreshes);
  console.log(`  first audit: ${first.toFixed(0)} ms, ${rows} rows drawn`);
  console.log(`  refresh after one edit: ${refresh.toFixed(0)} ms, ${(refresh / first).toFixed(3)}x`);
  await host.close();
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true });
}
