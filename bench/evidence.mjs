// Measures, on any repo that holds its own backlog, how many completions find-evidence settles. It then hides
// what find-evidence went by, and measures how well the suggestions and the tie do without that.
//   node bench/evidence.mjs REPO [--include GLOB]... [--sample COUNT] [--seed NUMBER] [--pairs-from OBSX] [--obsx OBSX]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    include: { type: 'string', multiple: true, default: [] },
    seed: { type: 'string', default: '1' },
    sample: { type: 'string', default: '0' },
    obsx: { type: 'string', default: fileURLToPath(new URL('../dist/cli/obsx.js', import.meta.url)) },
    'pairs-from': { type: 'string' },
  },
});
if (positionals.length !== 1) {
  console.error(
    'Usage: node bench/evidence.mjs REPO [--include GLOB]... [--sample COUNT] [--seed NUMBER] [--pairs-from OBSX] [--obsx OBSX]',
  );
  process.exit(2);
}

const root = mkdtempSync(join(tmpdir(), 'obsx-evidence-'));
const [original, hidden, vault] = ['original', 'hidden', 'vault'].map((name) => join(root, name));
const includes = options.include.flatMap((glob) => ['--include', glob]);
const run = (program, args, more) =>
  execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe', ...more });
const git = (...args) => run('git', args, { cwd: original }).trim();
const obsx = (program, cwd, ...args) =>
  JSON.parse(run(process.execPath, [program, 'creation', ...args, ...includes, '--json'], { cwd })).data;
const share = (part, whole) => `${part} of ${whole} (${whole === 0 ? 0 : Math.round((100 * part) / whole)}%)`;

/** The same order on every run. */
function shuffled(items, seed) {
  const next = () => (seed = (seed * 48271) % 2147483647);
  return items
    .map((item) => ({ item, key: next() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

const FRONTMATTER = /^---\r?\n[^]*?\n---/;
const textOf = ({ path }) => readFileSync(join(original, path), 'utf8');
const hasStatusKey = (item) => /^status:/im.test(FRONTMATTER.exec(textOf(item))?.[0] ?? '');

function reportFound({ found, not_found: missed }) {
  for (const [place, test] of [
    ['in frontmatter', hasStatusKey],
    ['elsewhere', (item) => !hasStatusKey(item)],
  ]) {
    const settled = found.filter(test);
    console.log(
      `find-evidence, status ${place}: ${share(settled.length, settled.length + missed.filter(test).length)}`,
    );
    for (const { id, title, how, source_commit: sha, subject } of shuffled(
      settled,
      Number(options.seed),
    ).slice(0, Number(options.sample)))
      console.log(`  ${id}  ${title}\n    ${sha.slice(0, 8)} ${subject} (${how})`);
  }
}

/**
 * Copies the history without the notes' folders, and with everything that looks like an id taken out of the
 * messages. Returns the new SHA for each old one.
 */
function hideIdsAndNotes(pairs) {
  const folders = new Set(pairs.map(({ path }) => path.split('/')[0].toLowerCase()));
  const isNote = (path) =>
    folders.has(
      path
        .replace(/^"?\.?/, '')
        .split('/')[0]
        .toLowerCase(),
    );
  const words = new Set(
    pairs.flatMap(({ id }) => /^[a-z-]+(?=-\d)/i.exec(id)?.[0].toLowerCase().split('-') ?? []),
  );
  const ids = new RegExp(
    `\\b(?:(?:${[...words, 'task'].join('|')})s?[- _]?)+\\d+(?:\\.\\d+)*|\\b\\d+(?:\\.\\d+)+`,
    'gi',
  );
  const absent = new Set(git('rev-list', '--objects', '--missing=print', 'HEAD').match(/(?<=^\?)\w+/gm));

  const stream = run('git', ['fast-export', '--no-data', '--show-original-ids', '--reencode=yes', 'main'], {
    cwd: original,
    encoding: 'latin1',
  });
  const [lines, oldByMark] = [[], new Map()];
  let mark = '';
  for (let at = 0; at < stream.length;) {
    const line = stream.slice(at, stream.indexOf('\n', at));
    at += line.length + 1;
    const [, blob, path] = /^(?:M \d+ (\w+)|D) (.*)/.exec(line) ?? [];
    if (line.startsWith('mark ')) mark = line.slice('mark '.length);
    if (line.startsWith('original-oid ')) oldByMark.set(mark, line.slice('original-oid '.length));
    if (line.startsWith('data ')) {
      const message = stream.slice(at, (at += Number(line.slice('data '.length)))).replace(ids, '');
      lines.push(`data ${message.length}\n${message}`);
    } else if (path === undefined || !(isNote(path) || absent.has(blob))) lines.push(`${line}\n`);
  }
  run('git', ['clone', '-q', '--shared', '--no-checkout', original, hidden]);
  const marks = join(root, 'marks');
  const input = Buffer.from(lines.join(''), 'latin1');
  run('git', ['remote', 'remove', 'origin'], { cwd: hidden });
  run('git', ['fast-import', '--quiet', '--force', `--export-marks=${marks}`], { cwd: hidden, input });
  run('git', ['reset', '-q', '--hard', 'main'], { cwd: hidden });
  const rows = readFileSync(marks, 'utf8').trim().split('\n');
  return new Map(rows.map((row) => row.split(' ')).map(([one, sha]) => [oldByMark.get(one), sha]));
}

/** The note as it was just before its commit changed it; null when that did not change it, or added it. */
function textBefore({ title, source_commit: sha }) {
  try {
    const changed = git('diff-tree', '-r', '-z', '--name-only', `${sha}^`, sha, '--', '*.md')
      .split('\0')
      .slice(0, -1);
    if (changed.length === 0) return null;
    const lines = git(
      '--literal-pathspecs',
      'grep',
      '-F',
      '-z',
      '-e',
      title,
      `${sha}^`,
      '--',
      ...changed,
    ).split('\n');
    const place = lines.find((line) => /\0(?:title:|# )/.test(line))?.split('\0')[0];
    return place ? git('show', place) : null;
  } catch {
    return null;
  }
}

/** Writes each note as done into a vault beside the hidden history, with the commit that `commitOf` gives. */
function writeVault(items, commitOf) {
  rmSync(vault, { recursive: true, force: true });
  for (const [index, item] of items.entries()) {
    const keys = `status: done\n${commitOf ? `source_commit: "${commitOf(item, index)}"\n` : ''}`;
    const text = FRONTMATTER.test(item.text)
      ? item.text.replace(/^status:.*\n/im, '').replace(/^---\r?\n/, `---\n${keys}`)
      : `---\n${keys}---\n${item.text}`;
    mkdirSync(dirname(join(vault, item.path)), { recursive: true });
    writeFileSync(join(vault, item.path), text);
  }
}

const ask = (command) => obsx(options.obsx, root, command, '--vault', vault, '--repo', hidden);

function countWarned(items, commitOf) {
  writeVault(items, commitOf);
  const report = ask('freshness-audit');
  const findings = [...report.fresh, ...report.unknown, ...report.unproven, ...report.conflicting];
  const isWarned = ({ tie, reasons }) =>
    tie === 'none' || reasons.some(({ code }) => code.startsWith('evidence_'));
  return share(findings.filter(isWarned).length, findings.length);
}

function measure(label, items) {
  writeVault(items);
  const offered = new Map(ask('find-evidence').not_found.map(({ path, suggestions }) => [path, suggestions]));
  const isHit = (count) => (item) =>
    offered
      .get(item.path)
      ?.slice(0, count)
      .some(({ source_commit: sha }) => sha === item.sha);
  const probable = items.filter((item) => offered.get(item.path)?.[0]?.probable);
  console.log(`\n${label}`);
  for (const [place, group] of [
    ['all', items],
    ['status in frontmatter', items.filter(hasStatusKey)],
  ])
    console.log(
      `  the true commit is among the suggestions, ${place}: ${share(group.filter(isHit(3)).length, group.length)}`,
    );
  console.log(`  it is the first: ${share(items.filter(isHit(1)).length, items.length)}`);
  console.log(
    `  it is the first, where that is called probable: ${share(probable.filter(isHit(1)).length, probable.length)}`,
  );
  const others = shuffled(items, 11);
  const wrongCommit = ({ sha }, index) =>
    [...others.slice(index), ...others].find((other) => other.sha !== sha)?.sha;
  console.log(`  true pairs that are untied or warned of: ${countWarned(items, ({ sha }) => sha)}`);
  console.log(`  wrong pairs that are untied or warned of: ${countWarned(items, wrongCommit)}`);
}

try {
  run('git', ['clone', '-q', '--shared', resolve(positionals[0]), original]);
  git('checkout', '-q', '-B', 'main');
  const report = obsx(options['pairs-from'] ?? options.obsx, original, 'find-evidence');
  reportFound(report);
  if (report.found.length > 1) {
    const newShas = hideIdsAndNotes(report.found);
    const items = report.found.map((pair) => ({
      ...pair,
      sha: newShas.get(pair.source_commit),
      text: textOf(pair),
    }));
    measure('With the notes as they are today:', items);
    measure(
      'With each note as it was before its commit changed it:',
      items.map((item) => ({ ...item, text: textBefore(item) ?? item.text })),
    );
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
