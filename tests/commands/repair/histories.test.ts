import { appendFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { creation, write } from '../../helpers/cli';
import { asReported, picker } from '../../helpers/repairs';
import { codeOf } from '../../helpers/references';
import { Folder, GitRepo } from '../../helpers/repo';

/** Set FUZZ_SEEDS to try more of them. */
const SEEDS = Array.from({ length: Number(process.env.FUZZ_SEEDS ?? 8) }, (_, index) => index + 1);
const STEPS = 12;

const body = (name, n) => `export function ${name}(id) {\n  return store${n}.orders.find(id);\n}\n`;
const scripts = (name) => JSON.stringify({ scripts: { [name]: 'eslint .' } });

/** Each kind of line, with the code that it is about and the change that breaks it. `word` is in every spelling. */
const KINDS = [
  (n) => ({
    word: `moved${n}`,
    line: `The export is written by \`src/moved${n}.ts\` each night.`,
    code: { [`src/moved${n}.ts`]: codeOf(`moved${n}x`) },
    change: { [`src/moved${n}.ts`]: null, [`lib/moved${n}.ts`]: codeOf(`moved${n}x`) },
  }),
  (n) => ({
    word: `lost${n}`,
    line: `Prices come from src/lost${n}.ts in all of the shops.`,
    code: { [`src/lost${n}.ts`]: codeOf(`lost${n}x`) },
    change: { [`src/lost${n}.ts`]: null },
  }),
  (n) => ({
    word: `short${n}`,
    line: `The rates stand in \`short${n}.ts\` for each land.`,
    code: { [`src/tax/short${n}.ts`]: codeOf(`short${n}x`) },
    change: { [`src/tax/short${n}.ts`]: null },
  }),
  (n) => ({
    word: `linked${n}`,
    line: `Read [the cart](/src/linked${n}.ts) before you start.`,
    code: { [`src/linked${n}.ts`]: codeOf(`linked${n}x`) },
    change: { [`src/linked${n}.ts`]: null, [`src/cart/linked${n}.ts`]: codeOf(`linked${n}x`) },
  }),
  (n) => ({
    word: `findOrder${n}`,
    line: `To look an order up, call \`findOrder${n}\` with its id.`,
    code: { [`src/orders${n}.ts`]: body(`findOrder${n}`, n) },
    change: { [`src/orders${n}.ts`]: body(`loadOrder${n}`, n) },
  }),
  (n) => ({
    word: `lint${n}`,
    line: `Before each push, run \`npm run lint${n}\` and read its output.`,
    code: { [`tools/${n}/package.json`]: scripts(`lint${n}`) },
    change: { [`tools/${n}/package.json`]: scripts(`style${n}`) },
  }),
  (n) => ({
    word: `AGE_${n}X`,
    line: `A session lasts as long as \`AGE_${n}X\` says, which is 3${n}7 minutes.`,
    code: { [`src/age${n}.ts`]: `export const AGE_${n}X = 3${n}7;\n` },
    change: { [`src/age${n}.ts`]: `export const AGE_${n}X = 60;\n` },
  }),
];

/** A file that is made, cited and moved on the branch, so that a squash leaves no trace of its first path. */
const OF_BRANCH = {
  word: 'fresh99',
  line: 'Refunds are made by `src/fresh99.ts` within a day.',
  made: { 'src/fresh99.ts': codeOf('fresh99x') },
  change: { 'src/fresh99.ts': null, 'lib/fresh99.ts': codeOf('fresh99x') },
};

const merged = (lines, key) => Object.assign({}, ...lines.map((line) => line[key]));
const wrapped = (paragraph, width) =>
  paragraph.replace(/\s+/g, ' ').replace(new RegExp(`(.{${width}}\\S*) `, 'g'), '$1\n');

/** A branch whose notes have wrong lines: some are older than the branch, and some break only once it is rebased. */
class History {
  repo = new GitRepo();
  /** The words of the lines that have been reported, and that nothing has settled since. */
  reported = new Set();
  known = new Set();
  count = 0;

  constructor(pick, isOutsideGit) {
    this.pick = pick;
    const { repo } = this;
    this.vault = isOutsideGit ? new Folder().configure({ repos: { erp: repo.path } }) : repo;
    this.paths = isOutsideGit
      ? ['Backlog/a.md', 'Backlog/b.md', 'Backlog/c.md']
      : ['AGENTS.md', 'docs/guide.md', 'Backlog/a.md'];
    this.lines = [...KINDS, ...KINDS].map((kind, n) => ({
      ...kind(n + 10),
      isOld: pick([true, false]),
      breaksOnMain: pick([true, false, false]),
    }));
    if (!isOutsideGit) this.lines.push(OF_BRANCH);
    const add = (lines) => lines.forEach(({ line }) => this.edit(pick(this.paths), (all) => [...all, line]));
    for (const path of this.paths) this.vault.write({ [path]: `# The ${path.length} shops\n` });
    add(this.lines.filter(({ isOld }) => isOld));
    repo.commit('Start', { ...merged(this.lines, 'code'), 'src/tax/rest.ts': codeOf('rest') });
    repo.git('branch', 'work');
    repo.commit(
      'Main goes on',
      merged(
        this.lines.filter((one) => one.breaksOnMain),
        'change',
      ),
    );
    repo.git('switch', '-q', 'work');
    add(this.lines.filter(({ isOld }) => !isOld));
    repo.commit('Write', merged(this.lines, 'made'));
    repo.commit(
      'Break',
      merged(
        this.lines.filter((one) => !one.breaksOnMain),
        'change',
      ),
    );
  }

  edit(path, change, lineEnd = '\n') {
    const paragraphs = this.vault
      .read(path)
      .replaceAll('\r', '')
      .trim()
      .split(/\n{2,}/);
    this.vault.write({ [path]: `${change(paragraphs).join('\n\n')}\n`.replaceAll('\n', lineEnd) });
  }

  wordOf({ text }) {
    return this.lines.find(({ word }) => text.includes(word))?.word;
  }

  async check() {
    const { broken, acknowledged } = (await creation(this.vault, 'check')).data;
    this.broken = broken;
    const [open, known] = [broken, acknowledged].map((list) => list.map((one) => this.wordOf(one)));
    const vanished = [...this.reported].filter(
      (word) => !open.includes(word) && !(this.known.has(word) && known.includes(word)),
    );
    for (const word of open) this.reported.add(word);
    return vanished;
  }

  inFile(path) {
    return this.broken.filter((one) => one.file === this.vault.at(path));
  }
}

/** A comment of the guard's belongs to its file, so only the other paragraphs are edited. */
const isLine = (paragraph) => !/^[#<]/.test(paragraph);

const ACTIONS = {
  save: ({ vault, pick }, path) => appendFileSync(vault.at(path), pick(['', '\n', '\nMore is to come.\n'])),
  rewrap(history, path) {
    const width = history.pick([8, 20, 33, 200]);
    const rewrap = (all) => all.map((one) => (isLine(one) ? wrapped(one, width) : one));
    history.edit(path, rewrap, history.pick(['\n', '\r\n']));
  },
  respell: (history, path) =>
    history.edit(path, (all) => all.map((one) => one.replace(/(?<=[`\s])src\//, './src/'))),
  moveLine(history, path) {
    let line;
    history.edit(path, (all) => {
      line = history.pick(all.filter(isLine));
      return all.filter((one) => one !== line);
    });
    if (line) history.edit(history.pick(history.paths), (all) => all.toSpliced(1, 0, line));
  },
  moveNote(history, path) {
    const next = path.replace(/[^/]+$/, `page${++history.count}.md`);
    renameSync(history.vault.at(path), history.vault.at(next));
    history.paths[history.paths.indexOf(path)] = next;
    // A new file is checked once git knows of it.
    history.repo.git('add', '-A');
  },
  async repair(history, path) {
    const { vault } = history;
    const before = vault.read(path);
    const { repaired } = await write(vault, 'repair', path, ...history.pick([[], ['--likely']]));
    expect(vault.read(path)).toBe(asReported(before, repaired));
    const { explained } = (await creation(vault, 'check', '--explain', path)).data;
    for (const one of repaired) {
      const now = explained.find(
        ({ line, kind, text }) => line === one.line && kind === one.kind && text === one.successor,
      );
      expect(now?.result, one.successor).toBe('holds');
      history.reported.delete(history.wordOf(one));
    }
  },
  async keep(history, path) {
    const one = history.pick(history.inFile(path).filter(({ text }) => !text.includes('\n')));
    if (!one) return;
    await write(history.vault, 'repair', path, '--keep', one.text);
    history.reported.delete(history.wordOf(one));
  },
  async acknowledge(history, path) {
    for (const one of history.inFile(path)) history.known.add(history.wordOf(one));
    if (history.inFile(path).length > 0) await write(history.vault, 'acknowledge', path);
  },
  commit: ({ repo }) => repo.commit('Edit'),
  amend({ repo }) {
    repo.git('add', '-A');
    repo.git('commit', '-q', '--amend', '--allow-empty', '--no-edit');
  },
  rebase({ repo }) {
    repo.commit('Edit');
    repo.git('rebase', '-q', 'main');
  },
  squash({ repo }) {
    repo.git('reset', '-q', '--soft', repo.git('merge-base', 'HEAD', 'main'));
    repo.commit('All of the work');
  },
};

test.each(SEEDS)('no edit or rewrite of history makes a reported line vanish (seed %i)', async (seed) => {
  const pick = picker(seed);
  const history = new History(pick, seed % 4 === 0);
  await history.check();
  const brokenSoFar = history.lines.filter(({ breaksOnMain }) => !breaksOnMain).map(({ word }) => word);
  expect([...history.reported].sort()).toEqual(brokenSoFar.sort());
  const steps = [];
  while (steps.length < STEPS) {
    const [action, path] = [pick(Object.keys(ACTIONS)), pick(history.paths)];
    steps.push(`${action} ${path}`);
    await ACTIONS[action](history, path);
    expect(await history.check(), steps.join(', ')).toEqual([]);
  }
});
