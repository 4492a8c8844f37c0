// The plugin on a generated vault: its first audit, refreshes, the filter, and typing in a long note.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openHost } from '../../tests/plugin/host/index.mjs';
import { makeRepo, makeVault, NOW } from '../fixture.mjs';
import { scratch } from '../timing.mjs';
import { traced } from './trace.mjs';

const EDITS = 9;
const LONG_NOTE = 'Backlog/long.md';
const LINES = 2000;
const KEYSTROKES = 200;

const vault = join(realpathSync(scratch), 'vault');
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Relabels one open note on disk, so that git is asked about it again, and times the audit that follows, without the wait for further edits. */
async function refreshAfterEdit({ call }, index) {
  const path = join(vault, `Backlog/project0/item-${100 + index}.md`);
  await call('armStopwatch', '.fg-legend');
  writeFileSync(path, readFileSync(path, 'utf8').replace('repo_grounded', 'conflicting'));
  return (await call('readStopwatch')).sinceTimer;
}

/** Writes a long note in which every tenth line names a file that a later commit moves. */
function addLongNote(repo) {
  const env = { ...process.env, GIT_AUTHOR_DATE: NOW, GIT_COMMITTER_DATE: NOW };
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: repo, env, encoding: 'utf8' }).trim();
  const pathOf = (index) => `src/legacy/report${index % 20}.ts`;
  mkdirSync(join(repo, 'src/legacy'));
  for (let index = 0; index < 20; index++)
    writeFileSync(join(repo, pathOf(index)), `export const report${index} = ${index};\n`);
  git('add', '.');
  git('commit', '-m', 'Add the reports');
  const head = `---\nid: LONG\nstatus: ready\nsource_repo: app\nsource_commit: "${git('rev-parse', 'HEAD')}"\n---\n`;
  git('mv', 'src/legacy', 'src/reports');
  git('commit', '-m', 'Move the reports');
  const lineAt = (index) =>
    index % 10 === 0
      ? `The totals come from \`${pathOf(index / 10)}\` every night.`
      : index % 5 === 4
        ? ''
        : 'Orders sometimes wait for stock that has already arrived, and we should find out why.';
  writeFileSync(
    join(vault, LONG_NOTE),
    head + Array.from({ length: LINES }, (_, index) => lineAt(index)).join('\n'),
  );
}

/** The median and the 95th percentile of what a keystroke takes in the open editor, layout included. */
async function timeKeystrokes({ call }) {
  await call('select', 'Orders');
  const times = (await call('timeKeystrokes', KEYSTROKES)).sort((a, b) => a - b);
  return { median: median(times), p95: times[Math.floor(times.length * 0.95)] };
}

/** The host builds its first editor in one task, which is a floor for what opening a note can take. */
async function openWithoutPlugin(browser) {
  const { page, call, close } = await openHost(browser, vault, { now: NOW, layoutReady: false });
  await call('unload');
  await traced('opening the long note without the plugin', page, async () => {
    await call('openNote', LONG_NOTE);
    await page.locator('.cm-line').first().waitFor();
  });
  await close();
}

export async function timeGenerated(browser, count) {
  const repo = join(scratch, 'repo');
  makeVault(vault, count, makeRepo(repo, 1000));
  addLongNote(repo);
  const host = await openHost(browser, vault, { now: NOW, layoutReady: false });
  const { page, call } = host;
  page.setDefaultTimeout(0);
  await call('command', 'open-panel');
  console.log(`The plugin at ${count} notes, in Chromium ${browser.version()}`);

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
    await page.getByRole('searchbox').fill(`step ${count - 1} flow`);
    await page.locator(`.fg-row[data-path$="item-${count - 1}.md"]`).waitFor();
  });
  const marked = await traced('opening the long note, typing in it and checking it again', page, async () => {
    await call('openNote', LONG_NOTE);
    await page.locator('.fg-broken').first().waitFor();
    const times = await timeKeystrokes(host);
    await call('select', 'src/legacy/report0.ts');
    await page.keyboard.insertText('src/legacy/report19.ts');
    await page.locator('.cm-line:has-text("totals")').first().locator('.fg-broken').waitFor();
    return times;
  });
  await call('unload');
  const plain = await timeKeystrokes(host);
  if (host.errors.length > 0) throw new Error(host.errors.join('\n'));

  const refresh = median(refreshes);
  console.log(`  first audit: ${first.toFixed(0)} ms, ${rows} rows drawn`);
  console.log(`  refresh after one edit: ${refresh.toFixed(0)} ms, ${(refresh / first).toFixed(3)}x`);
  for (const key of ['median', 'p95'])
    console.log(
      `  a keystroke in ${LINES} lines with ${LINES / 10} underlines, ${key}: ${marked[key].toFixed(2)} ms,`,
      `${(marked[key] - plain[key]).toFixed(2)} ms more than without the plugin`,
    );
  await host.close();
  await openWithoutPlugin(browser);
}
