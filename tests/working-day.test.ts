import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, ROOT } from './helpers/cli';
import { CART } from './helpers/projects';
import { daysAgo, Folder, GitRepo, note, NOW } from './helpers/repo';
import { patternOf, stepsOf } from './helpers/transcript';

const page = readFileSync(join(ROOT, 'docs/vault.md'), 'utf8');

/** A vault outside git, and two repos that have moved on since its items were written. Both have a `src/cart.ts`. */
function home() {
  const root = new Folder();
  const [api, web] = ['api', 'web'].map((name) => new GitRepo(root.at(`code/${name}`)).from(daysAgo(20)));
  api.commit('Start', { 'src/cart.ts': CART, 'src/pay.ts': 'export function pay() {}\n' });
  web.commit('Start', { 'src/cart.ts': 'export const cart = [];\n' });
  api.from(daysAgo(1)).commit('Call it a basket', { 'src/cart.ts': null, 'src/basket.ts': CART });
  const item = (id, title, body) => note({ id, title, status: 'ready', created: daysAgo(3) }, body);
  return root.write({
    'notes/Backlog/api/API-1.md': item('API-1', 'Refuse an empty SKU', 'Check it in `src/cart.ts`.\n'),
    'notes/Backlog/api/API-2.md': item('API-2', 'Retry failed payments', 'Start in `src/pay.ts`.\n'),
    'notes/Backlog/web/WEB-1.md': item('WEB-1', 'Show the total', 'Sum up `src/cart.ts`.\n'),
    'notes/Projects/api.md': note({ updated: daysAgo(3) }, 'Payments are in `src/pay.ts`.\n'),
  });
}

/** Runs the lines in one shell, a minute apart, and gives what each printed. It stops at the first that fails. */
function runInShell(root, commands) {
  const script = commands.flatMap((command, minute) => {
    const now = new Date(Date.parse(NOW) + minute * 60_000).toISOString();
    return [`export NOW=${now} GIT_AUTHOR_DATE=${now} GIT_COMMITTER_DATE=${now}`, command, "printf '\\0'"];
  });
  const who = ['AUTHOR', 'COMMITTER'].map(
    (role) => `export GIT_${role}_NAME=Test GIT_${role}_EMAIL=test@example.com`,
  );
  const lines = ['exec 2>&1', 'obsx() { "$NODE" "$BIN" --now "$NOW" "$@"; }', ...who, ...script];
  const { stdout } = spawnSync('bash', ['-ec', lines.join('\n')], {
    cwd: root.path,
    env: { ...process.env, HOME: root.path, NODE: process.execPath, BIN },
    encoding: 'utf8',
  });
  return stdout.replace(/^obsx is filling its cache.*\n/gm, '').split('\0');
}

test("the manual's working day is what the built command prints", () => {
  const steps = stepsOf(/```shell-session\n([^]*?)```/.exec(page)[1]);
  const root = home();
  const printed = runInShell(
    root,
    steps.map(([command]) => command),
  );
  expect(printed, printed.at(-1)).toHaveLength(steps.length + 1);
  steps.forEach(([command, ...lines], index) =>
    expect(printed[index].trimEnd(), command).toMatch(patternOf(lines)),
  );
  expect(root.read('notes/Backlog/api/API-2.md')).toContain('source_repo: api');
}, 120_000);
