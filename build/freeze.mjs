// Freezes what this release writes and answers, for tests/frozen.test.ts. Run once for each release, after a build.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const target = `tests/frozen/${version}`;
if (existsSync(target)) throw new Error(`${target} exists, and a frozen release is never written again`);

const NOW = '2026-03-16T12:00:00Z';
const ROOT_MARK = '<root>';

/** Between them, these store every kind of record. */
const WRITES = [
  'backlog add --title Refunds --project erp --status ready --source src/billing/credit.ts --acceptance Tested',
  'sync start --repo erp --branch main --backlog-id ERP-4',
  'sync checkpoint --summary Halfway --next-steps Finish',
  'verify ERP-6 --source src/orders/parse.ts#parseOrder --source src/auth/session.ts:3-5 --source src/stock',
  'backlog update ERP-7 --status done --source-pr 41',
  'sync end --report Finished --next-action Review',
  'sync start --repo erp --branch main',
  'context-pack',
  'acknowledge ERP-5',
  'review --record ../verdicts.jsonl',
];

/** One of each verdict, with each kind of evidence. */
const VERDICTS = [
  {
    path: 'Backlog/erp/vat-rule.md',
    words: 'VAT is rounded',
    verdict: 'holds',
    evidence: [
      { path: 'src/billing/vat.ts', quote: 'Math.round(netCents * rate)' },
      { grep: 'Math\\.round', in: 'src' },
    ],
  },
  {
    path: 'Backlog/erp/credit-notes.md',
    words: 'A returned order',
    verdict: 'false',
    why: 'The amount is worked out, and no note is made.',
    evidence: [{ glob: 'src/billing/*.ts' }],
  },
  {
    path: 'Backlog/erp/stock-reservation.md',
    words: 'knows of one warehouse',
    verdict: 'holds',
    evidence: [{ glob: 'src/stock/*.ts' }],
  },
  { path: 'Backlog/erp/barcode-scanner.md', words: 'Typing each SKU', verdict: 'no_claim' },
  { path: 'Backlog/erp/price-import.md', words: 'Prices are typed', verdict: 'cannot_tell' },
];

/** It is there while the verdicts are recorded, and gone afterwards, which reopens a block. */
const PASSING_FILE = 'src/stock/draft.ts';

/** Each is asked of the frozen vault as it is; those that would write are dry runs. */
const QUESTIONS = [
  'status',
  'freshness-audit',
  'freshness-audit --strict --fail-on stale --label',
  'explain ERP-4',
  'verify ERP-5',
  'can-complete ERP-3',
  'backlog add --title Returns --project erp',
  'backlog update ERP-6 --priority P0',
  'backlog update ERP-12 --status pr_merged --source-commit banana',
  'backlog list',
  'backlog show ERP-6',
  'backlog show ERP-99',
  'sync start --repo erp',
  'sync checkpoint --summary Again',
  'sync end --report Done',
  'context-pack',
  'context-pack --check',
  'affected --since HEAD~4',
  'check-stale',
  'hash-sources --force',
  'find-evidence',
  'triage',
  'reap --yes',
  'staleness-gate Backlog/erp/session-timeout.md',
  'check',
  'repair',
  'acknowledge',
  'init',
  'backlog list --open',
  'review',
  'review --prune',
  'check --fail-on likely',
];

const root = realpathSync(mkdtempSync(join(tmpdir(), 'obsx-freeze-')));
const vault = join(root, 'vault');
const [bin, repo] = [resolve('dist/cli/obsx.js'), join(vault, '.sample-repo')];

function ask(command, now, ...flags) {
  const args = [bin, 'creation', ...command.split(' '), '--json', '--now', now, ...flags];
  const env = { ...process.env, USER: 'tester', TZ: 'UTC', XDG_CACHE_HOME: join(root, 'cache') };
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: vault, env, encoding: 'utf8' });
  return { command, exit: status, reply: JSON.parse(stdout.replaceAll(root, ROOT_MARK)) };
}

function prepareReview() {
  const rows = VERDICTS.map(({ words, ...row }) => {
    const lines = readFileSync(join(vault, row.path), 'utf8').split('\n');
    return `${JSON.stringify({ ...row, line: lines.findLastIndex((line) => line.includes(words)) + 1 })}\n`;
  });
  writeFileSync(join(root, 'verdicts.jsonl'), rows.join(''));
  writeFileSync(join(repo, PASSING_FILE), 'export const draft = true;\n');
}

try {
  cpSync('test-vault', vault, { recursive: true, filter: (path) => !/\.obsidian/.test(path) });
  execFileSync(process.execPath, [join(vault, 'build-repo.mjs')]);
  rmSync(join(vault, 'build-repo.mjs'));
  for (const [index, command] of WRITES.entries()) {
    if (command.startsWith('review')) prepareReview();
    const { exit, reply } = ask(command, `2026-03-16T10:0${index}:00Z`, '--allow-write');
    if (exit !== 0) throw new Error(`${command}: ${JSON.stringify(reply.error ?? reply.data)}`);
  }
  rmSync(join(repo, PASSING_FILE));
  const replies = QUESTIONS.map((command) => ask(command, NOW));
  cpSync(vault, `${target}/vault`, { recursive: true, filter: (path) => path !== repo });
  writeFileSync(`${target}/repo.fast-export`, execFileSync('git', ['fast-export', '--all'], { cwd: repo }));
  writeFileSync(`${target}/replies.json`, `${JSON.stringify({ now: NOW, replies }, null, 1)}\n`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
