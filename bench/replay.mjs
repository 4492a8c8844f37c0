// Replays a real backlog: stamps each task at its own commit, moves the repo on, and prints the impacts.
//   node bench/replay.mjs CLONE [--folder backlog] [--after 1,10,50] [--first] [--findings FILE]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { audit } from '../dist/cli/library.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    folder: { type: 'string', default: 'backlog' },
    after: { type: 'string', default: '1,10,50' },
    first: { type: 'boolean' },
    findings: { type: 'string' },
  },
});
if (positionals.length !== 1) throw new Error('Give the path of one clone.');

const IMPACTS = ['gone', 'direct', 'nearby', 'unclear', 'none', 'fresh', 'other'];
/** A commit that changes more tasks than this is housekeeping, and not any one task's own. */
const BULK = 10;
const { folder } = options;
const distances = options.after.split(',').map(Number);
const scratch = mkdtempSync(join(tmpdir(), 'obsx-replay-'));
const [repo, vault] = [join(scratch, 'repo'), join(scratch, 'vault')];

const git = (...args) =>
  execFileSync('git', ['-c', 'core.quotePath=false', ...args], {
    cwd: repo,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: 'pipe',
  });
const lines = (text) => text.split('\n').filter(Boolean);

/** Each task, with the last commit of the main line that was about it, or with `--first` the one that added it. */
function tasksOf(line) {
  const files = new Map();
  const flags = ['--first-parent', '-m', '--reverse', '-M', '--raw', '--format=%x00%H'];
  for (const record of git('log', ...flags, '--', '*.md')
    .split('\0')
    .slice(1)) {
    const [sha, ...changes] = lines(record);
    for (const change of changes) {
      const [header, from, path = from] = change.split('\t');
      const [, , , blob, status] = header.split(' ');
      const earlier = files.get(from);
      files.delete(from);
      const isOwn = !earlier || (!options.first && changes.length <= BULK && status !== 'R100');
      if (status !== 'D') files.set(path, isOwn ? { path, blob, at: line.indexOf(sha) } : earlier);
    }
  }
  return [...files].flatMap(([path, task], index) => {
    const text = path.startsWith(`${folder}/`) ? git('cat-file', 'blob', task.blob) : '';
    const [, frontmatter = '', body] = /^---\r?\n([^]*?\n)---([^]*)$/.exec(text) ?? [];
    // The task's own keys move into the body: they still name files, but no longer date or close it.
    return /^status:/m.test(frontmatter) ? { ...task, id: `task-${index}`, text: frontmatter + body } : [];
  });
}

async function findingsOf(notes, line) {
  rmSync(join(vault, 'Backlog'), { recursive: true, force: true });
  mkdirSync(join(vault, 'Backlog'));
  for (const { id, at, text } of notes) {
    const stamp = `id: ${id}\nsource_commit: "${line[at]}"\nlast_verified_at: ${new Date().toISOString()}`;
    writeFileSync(join(vault, 'Backlog', `${id}.md`), `---\n${stamp}\n---\n${text}`);
  }
  return Object.values(await audit({ vault, cwd: vault })).flat();
}

function wordsAt(commit, words, paths) {
  try {
    return lines(git('grep', '-IFwoh', ...words.flatMap((word) => ['-e', word]), commit, ...paths));
  } catch (error) {
    if (error.status === 1) return [];
    throw error;
  }
}

/** What a note names that was removed, by plain git and none of the guard's code. */
function removed(text, from, to, notCode) {
  const tokens = new Set(text.match(/[\w.@/-]*\w/g));
  const code = ['--', '.', ...notCode];
  // A bare name such as notes.md is a path only where it is quoted.
  const isNamed = (path) => (path.includes('/') ? tokens.has(path) : text.includes(`\`${path}\``));
  const paths = lines(
    git('diff', '--name-only', '--no-renames', '--diff-filter=D', from, to, ...code),
  ).filter(isNamed);
  const quoted = [...text.matchAll(/`([A-Za-z_]\w+)(\(\))?`/g)];
  const words = quoted
    .filter(([, word, call]) => call || /[a-z][A-Z]|[^_]_[^_]/.test(word))
    .map(([, word]) => word);
  if (words.length === 0) return paths;
  const named = [...tokens].filter((token) => /^\w.*\/.*\.\w+$/.test(token) && !token.includes('..'));
  const places = [code, ...(named.length > 0 ? [['--', ...named, ...notCode]] : [])];
  const lost = places.flatMap((place) => {
    const remaining = new Set(wordsAt(to, words, place));
    return wordsAt(from, words, place).filter((word) => !remaining.has(word));
  });
  return [...new Set([...paths, ...lost])];
}

function report(distance, rows) {
  const share = (...impacts) =>
    `${((100 * rows.filter(({ impact }) => impacts.includes(impact)).length) / rows.length).toFixed(1)}%`;
  const lost = rows.filter((row) => row.removed.length > 0);
  const missed = lost.filter(({ impact }) => impact !== 'gone' && impact !== 'direct');
  console.log(`After ${distance} commits, ${rows.length} notes: ${share('gone', 'direct')} urgent`);
  console.log(`  ${IMPACTS.map((impact) => `${impact} ${share(impact)}`).join(', ')}`);
  console.log(
    `  by plain git, ${lost.length} name something that was removed; ${missed.length} of them are not urgent`,
  );
  for (const row of missed) console.log(`    ${row.path}: ${row.removed.join(', ')}`);
  if (missed.length > 0) process.exitCode = 1;
}

try {
  mkdirSync(repo);
  git('clone', '--quiet', '--shared', '--no-checkout', resolve(positionals[0]), '.');
  mkdirSync(join(vault, '.obsx'), { recursive: true });
  const line = lines(git('rev-list', '--first-parent', '--reverse', 'HEAD'));
  const tasks = tasksOf(line);
  if (tasks.length === 0) throw new Error(`No Markdown file under ${folder}/ has a status. Pass --folder.`);
  // The backlog is not code, under whichever name its folder had.
  const generated = [
    ...new Set([
      folder,
      ...tasks.filter(({ path }) => !path.startsWith(`${folder}/`)).map(({ path }) => dirname(path)),
    ]),
  ];
  const notCode = generated.map((path) => `:(exclude)${path}`);
  writeFileSync(join(vault, '.obsx/config.json'), JSON.stringify({ repos: { repo }, generated }));
  const rows = [];
  for (const [index, head] of line.entries()) {
    const due = tasks.filter(({ at }) => distances.includes(index - at));
    if (due.length === 0) continue;
    git('checkout', '--quiet', '--force', '--detach', head);
    const findings = await findingsOf(due, line);
    for (const { id, path, at, text } of due) {
      const { state, impact, touched } = findings.find((finding) => finding.id === id);
      const label = impact ?? (state === 'fresh' ? state : 'other');
      rows.push({
        path,
        from: line[at],
        to: head,
        after: index - at,
        impact: label,
        touched,
        removed: removed(text, line[at], head, notCode),
      });
    }
  }
  for (const distance of distances)
    report(
      distance,
      rows.filter(({ after }) => after === distance),
    );
  if (options.findings) writeFileSync(options.findings, JSON.stringify(rows, null, 1));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
