import { createHash } from 'node:crypto';
import { rmSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { creation, findings, states, text, write } from '../../helpers/cli';
import { frontmatter, items, snapshot, verdicts } from '../../helpers/notes';
import { daysAgo, Folder, GitRepo, note, NOW, project } from '../../helpers/repo';

const sha256 = (content) => createHash('sha256').update(content).digest('hex');
const CART = 'export class Cart {\n  total() {\n    return 1 + 2;\n  }\n  count() {\n    return 0;\n  }\n}\n';
const NUMBERS = 'one\ntwo\nthree\nfour\nfive\n';
const FILES = { 'src/cart.ts': CART, 'src/list.txt': NUMBERS, 'lib/a.js': 'a\n', 'lib/b.css': 'b\n' };
const KINDS = {
  file: 'src/cart.ts',
  folder: 'lib/',
  glob: 'lib/*.js',
  symbol: 'src/cart.ts#Cart.total',
  range: 'src/list.txt:2-3',
};

/** One note for each source, at the first commit. */
async function resting(sources = KINDS, { pinned = false, files = FILES } = {}) {
  const { repo, vault, first } = project(files);
  const notes = Object.entries(sources).map(([id, source]) => [
    id,
    { source_commit: first, sources: [source].flat() },
  ]);
  vault.write(items(Object.fromEntries(notes)));
  if (pinned) await write(vault, 'hash-sources');
  return { repo, vault, first };
}

const notFresh = async (vault, ...args) =>
  Object.values(await findings(vault, ...args))
    .filter(({ state }) => state !== 'fresh')
    .map(({ id, impact, state, codes }) => `${id} ${impact ?? state} ${codes}`)
    .sort();
const sourcesOf = (vault, id) => frontmatter(vault, `Backlog/${id}.md`).sources;

describe.each([false, true])('pinned: %s', (pinned) => {
  test.each([
    ['another file', { 'README.md': 'Hello\n' }, []],
    ['another method', { 'src/cart.ts': CART.replace('0', '9') }, ['file nearby content_changed']],
    [
      'the method',
      { 'src/cart.ts': CART.replace('+', '-') },
      ['file nearby content_changed', 'symbol direct content_changed'],
    ],
    [
      'its name',
      { 'src/cart.ts': CART.replace('total', 'sum') },
      ['file nearby content_changed', 'symbol gone source_deleted'],
    ],
    ['lines before a range', { 'src/list.txt': `zero\n${NUMBERS}` }, []],
    [
      'a line of a range',
      { 'src/list.txt': NUMBERS.replace('three', '3') },
      ['range direct content_changed'],
    ],
    ['a file of the folder', { 'lib/b.css': 'c\n' }, ['folder nearby content_changed']],
    ['a new file', { 'lib/c.js': 'c\n' }, ['folder nearby content_changed', 'glob nearby content_changed']],
    ['a deleted folder', { lib: null }, ['folder gone source_deleted', 'glob gone source_deleted']],
    ['a deleted file', { 'src/list.txt': null }, ['range gone source_deleted']],
  ])(
    'a change to %s counts before and after its commit, and verify clears it',
    async (_what, change, expected) => {
      const { repo, vault } = await resting(KINDS, { pinned });
      repo.write(change);
      expect(await notFresh(vault)).toEqual(expected);
      repo.commit('Change');
      expect(await notFresh(vault)).toEqual(expected);
      await write(vault, 'verify', ...Object.keys(KINDS));
      expect(await notFresh(vault)).toEqual([]);
    },
  );

  test('a touch, a checkout, a rebase, a clone, CRLF and a BOM stale nothing', async () => {
    const { repo, vault } = await resting(KINDS, { pinned });
    utimesSync(repo.at('src/cart.ts'), new Date(NOW), new Date(NOW));
    repo.git('checkout', '-qb', 'side');
    repo.commit('Side', { 'side.txt': '1', 'src/cart.ts': 'gone' });
    repo.commit('Back', { 'src/cart.ts': CART });
    repo.git('checkout', '-q', 'main');
    repo.commit('Main', { 'main.txt': '1' });
    repo.git('rebase', '-q', 'main', 'side');
    expect(await notFresh(vault)).toEqual([]);
    const windows = repo.clone('-c', 'core.autocrlf=true');
    windows.write({ 'lib/a.js': '\uFEFFa\r\n' });
    expect(windows.read('src/cart.ts')).toContain('\r\n');
    expect(await notFresh(vault, '--repo', `erp=${windows.path}`)).toEqual([]);
  });

  test('a file that git converts on checkout is as it was until it is edited', async () => {
    const forms = {
      ident: 'ident',
      wide: 'working-tree-encoding=UTF-16',
      kana: 'working-tree-encoding=SHIFT-JIS',
    };
    const { repo, vault } = project({
      '.gitattributes': Object.entries(forms)
        .map(([name, form]) => `${name}/* ${form}\n`)
        .join(''),
    });
    const writeAll = (code) => {
      repo.write({
        'ident/cart.ts': `// $Id$\n${code}`,
        'wide/cart.ts': Buffer.from(`\uFEFF${code}`, 'utf16le'),
        'kana/cart.ts': Buffer.from(`// \x82\xa0\n${code}`, 'latin1'),
      });
    };
    writeAll(CART);
    const source_commit = repo.commit('Convert');
    rmSync(repo.at('ident'), { recursive: true });
    repo.git('checkout', '--', 'ident');
    expect(repo.read('ident/cart.ts')).toMatch(/\$Id: \w+ \$/);
    const notes = { head: { source_commit } };
    for (const name of Object.keys(forms)) {
      utimesSync(repo.at(`${name}/cart.ts`), 1, 1);
      for (const [id, end] of Object.entries({ folder: '', file: 'cart.ts', symbol: 'cart.ts#Cart.total' }))
        notes[`${name}-${id}`] = { source_commit, sources: [`${name}/${end}`] };
    }
    vault.write(items(notes));
    if (pinned) await write(vault, 'hash-sources');
    expect(await notFresh(vault)).toEqual([]);
    writeAll(CART.replace('0', '9'));
    expect((await notFresh(vault)).map((line) => line.split(' ')[0]).filter((id) => id !== 'head')).toEqual(
      Object.keys(notes)
        .filter((id) => /file|folder/.test(id))
        .sort(),
    );
  });

  test('a move is followed by the audit and by verify', async () => {
    const { repo, vault } = await resting({ ...KINDS, glob: 'erp/src/cart.ts' }, { pinned });
    repo.git('mv', 'src', 'app');
    repo.git('mv', 'lib', 'vendor');
    repo.commit('Move');
    repo.commit('Move again', { 'app/cart.ts': null, 'app/basket.ts': `${CART}// Moved\n` });
    const found = await findings(vault);
    expect(found.symbol.reasons).toMatchObject([
      { code: 'source_deleted', path: 'src/cart.ts', moved_to: 'app/basket.ts' },
    ]);
    expect(found.folder.reasons).toMatchObject([{ moved_to: 'vendor' }]);
    await write(vault, 'verify', ...Object.keys(KINDS));
    expect(Object.keys(KINDS).flatMap((id) => sourcesOf(vault, id))).toEqual([
      'app/basket.ts',
      'vendor',
      'erp/app/basket.ts',
      'app/basket.ts#Cart.total',
      'app/list.txt:2-3',
    ]);
  });

  test('verify moves a range with its lines', async () => {
    const { repo, vault } = await resting({ range: KINDS.range }, { pinned });
    repo.commit('Edit', { 'src/list.txt': 'zero\none\ntwo\ntwo and a half\nthree\nfour\nfive\n' });
    await write(vault, 'verify', 'range');
    expect(sourcesOf(vault, 'range')).toEqual(['src/list.txt:3-5']);
  });

  test('a copy of a range elsewhere does not hide its change', async () => {
    const files = { 'a.txt': 'x\ny\nmiddle\nx\ny\n' };
    const { repo, vault } = await resting({ range: 'a.txt:1-2' }, { pinned, files });
    repo.commit('Edit', { 'a.txt': 'x\nz\nmiddle\nx\ny\n' });
    expect(await notFresh(vault)).toEqual(['range direct content_changed']);
  });
});

const LANGUAGES = {
  'a.ts': [
    'function f(a: number) { return g(a + 1, "x"); }',
    "// Why\nfunction f(\n  a: number,\n) {\n  return g(a + 1, 'x') /* so */\n}",
  ],
  'a.tsx': [
    'const f = (a) => <b id="x">{g(a + 1)}</b>;',
    'const f = a => (\n  // Why\n  <b id="x">\n    {g(a + 1)}\n  </b>\n)',
  ],
  'a.js': ['function f(a) { return g(a + 1, "x"); }', "function f(a) {\n\t// Why\n\treturn g(a + 1, 'x')\n}"],
  'a.py': [
    'def f(a):\n  return g(a + 1, "x")\n',
    'def f(a):\n    """Why."""\n    return g(\n        a + 1,  # so\n        \'x\',\n    )\n',
  ],
  'a.go': [
    'package p\nfunc f(a int) int { return g(a + 1, "x") }\n',
    'package p\n\n// Why\nfunc f(a int) int {\n\treturn g(\n\t\ta+1,\n\t\t"x",\n\t)\n}\n',
  ],
  'a.rs': [
    'fn f(a: i32) -> i32 { g(a + 1, "x") }',
    '/// Why\nfn f(a: i32) -> i32 {\n    g(\n        a + 1,\n        "x",\n    )\n}\n',
  ],
  'A.java': [
    'class A { int f(int a) { return g(a + 1, "x"); } }',
    'class A {\n  /** Why */\n  int f(int a) {\n    return g(\n      a + 1, "x");\n  }\n}\n',
  ],
};

test('in each language a pinned symbol ignores a formatter, and sees an operator, a literal or a name', async () => {
  const paths = Object.keys(LANGUAGES);
  const files = (pick) => Object.fromEntries(paths.map((path) => [path, pick(LANGUAGES[path])]));
  const sources = Object.fromEntries(paths.map((path) => [path, `${path}#f`]));
  const { repo, vault } = await resting(sources, { pinned: true, files: files(([plain]) => plain) });
  repo.write(files(([, formatted]) => formatted));
  expect(await notFresh(vault)).toEqual([]);
  for (const [from, to] of [
    ['+', '-'],
    ['1', '2'],
    ['"x"', '"y"'],
    ['g(', 'h('],
  ]) {
    repo.write(files(([plain]) => plain.replace(from, to)));
    expect(await notFresh(vault)).toEqual(paths.map((path) => `${path} direct content_changed`).sort());
  }
});

test('a symbol in another language stands for the whole file, and says so', async () => {
  const { repo, vault } = await resting({ a: 'a.rb#run' }, { files: { 'a.rb': 'def run; end\n' } });
  repo.commit('Comment', { 'a.rb': '# Why\ndef run; end\n' });
  expect((await findings(vault)).a.reasons[0].message).toContain('the whole file counts');
});

describe('where a source lives', () => {
  test('a note, a heading of one, a vault file and another repo', async () => {
    const { repo, vault } = await resting({
      note: '[[Plan]]',
      heading: '[[Plan#Scope]]',
      file: 'data.csv',
      other: 'web/index.html',
    });
    const web = new GitRepo(repo.at('../web'));
    web.commit('Start', { 'index.html': '1' });
    vault.write({ 'Docs/Plan.md': '# Scope\nAll\n# Dates\nMay\n', 'data.csv': '1' });
    expect(await notFresh(vault)).toEqual(
      ['file', 'heading', 'note'].map((id) => `${id} unknown repo_unavailable`),
    );
    await write(vault, 'hash-sources');
    expect(await notFresh(vault)).toEqual([]);
    vault.write({ 'Docs/Plan.md': '# Scope\nAll\n# Dates\nJune\n', 'data.csv': '2' });
    web.from(NOW).commit('Change', { 'index.html': '2' });
    expect(await notFresh(vault)).toEqual(
      ['file', 'note', 'other'].map((id) => `${id} nearby content_changed`),
    );
  });

  test.each([
    ['../secret.txt', 'outside the known repos'],
    ['/etc/hostname', 'outside the known repos'],
    ['~/notes.txt', 'outside the known repos'],
    ['link.txt', 'outside the known repos'],
    ['[[../secret.txt]]', 'outside the known repos'],
    ['src/cart.ts#Cart.totl', 'names no symbol in src/cart.ts. Did you mean Cart.total?'],
    ['src/list.txt:50-60', 'past the end'],
    ['src/list.txt:3-2', 'no valid range'],
  ])('%s is a clear error', async (source, message) => {
    const { repo, vault } = await resting({ bad: source, good: 'lib' });
    repo.write({ '../secret.txt': 'secret' });
    symlinkSync('../secret.txt', repo.at('link.txt'));
    const { bad } = await findings(vault);
    expect(bad).toMatchObject({
      state: 'unknown',
      reasons: [{ code: 'bad_field', message: expect.stringContaining(message) }],
    });
    const before = snapshot(vault);
    for (const args of [
      ['verify', 'good', '--source', source],
      ['verify', 'bad'],
      ['hash-sources', 'bad'],
    ]) {
      const { error } = await creation(vault, ...args, '--allow-write');
      expect(error).toMatchObject({
        type: 'SourceError',
        exit_code: 2,
        message: expect.stringContaining(message),
      });
    }
    expect(snapshot(vault)).toEqual(before);
  });

  test('in a submodule, a source goes by its pin', async () => {
    const { repo, vault } = await resting({ file: 'vendor/a.js', folder: 'vendor' });
    const inner = new GitRepo(repo.at('vendor'));
    inner.commit('Start', { 'a.js': '1' });
    repo.commit('Add the submodule');
    expect(await states(vault)).toEqual({ file: 'unknown', folder: 'unknown' });
    await write(vault, 'verify', 'file', 'folder');
    expect(await notFresh(vault)).toEqual([]);
    inner.commit('Change', { 'a.js': '2' });
    expect(await notFresh(vault)).toEqual(['file nearby content_changed', 'folder nearby content_changed']);
  });

  test('with no git at all, a pinned file of the vault is seen to change and to go', async () => {
    const vault = new Folder().write({ 'data/a.csv': '1', ...items({ a: { sources: ['data/a.csv'] } }) });
    await write(vault, 'hash-sources');
    expect(await notFresh(vault.write({ 'data/a.csv': '2' }))).toEqual(['a nearby content_changed']);
    expect(await notFresh(vault.write({ 'data/a.csv': null }))).toEqual(['a gone source_deleted']);
    await write(vault, 'verify', 'a');
    expect(await notFresh(vault)).toEqual([]);
  });

  test('a folder leaves out ignored and generated files, and the vault', async () => {
    const repo = new GitRepo().write({ 'notes/.obsx/config.json': '{"generated": ["src/gen"]}' });
    const first = repo.commit('Start', { 'src/a.ts': 'a', '.gitignore': '*.log\n' });
    const vault = new Folder(repo.at('notes')).write(
      items({ a: { source_commit: first, sources: ['.', 'src'] } }),
    );
    await write(vault, 'verify', 'a');
    repo.commit('Noise', { 'src/x.log': '1', 'src/gen/b.ts': 'b' });
    expect(await notFresh(vault)).toEqual([]);
  });

  test("a repo's own docs are judged with --include alone", async () => {
    const repo = new GitRepo().from(daysAgo(40));
    const doc = (days, source) =>
      note({
        status: 'verified',
        last_reviewed: `"${daysAgo(days).slice(0, 10)}"`,
        review_cycle_days: 30,
        sources_of_truth: [source],
      });
    repo.commit('Start', {
      ...FILES,
      'docs/old.md': doc(35, 'lib/'),
      'docs/cart.md': doc(20, 'src/'),
      'docs/lib.md': doc(20, 'lib/'),
    });
    repo.from(daysAgo(10)).commit('Change', { 'src/cart.ts': '' });
    expect(verdicts(await findings(repo, '--include', 'docs/**/*.md'))).toEqual({
      'docs/old.md': 'stale too_old',
      'docs/cart.md': 'stale content_changed',
      'docs/lib.md': 'fresh',
    });
  });
});

describe('check-stale', () => {
  test('gives one sorted result for each note and source, and writes nothing', async () => {
    const { repo, vault } = await resting(
      { b: ['src/list.txt', 'lib/a.js'], a: 'lib/a.js', c: 'lib/b.css' },
      { pinned: true },
    );
    expect(await creation(vault, 'check-stale')).toMatchObject({
      code: 0,
      data: { checked: 3, results: [] },
    });
    repo.write({ 'lib/a.js': 'new\r\n', 'src/list.txt': null });
    const changed = {
      old_hash: sha256('a\n'),
      new_hash: sha256('new\n'),
      source: 'lib/a.js',
      source_path: repo.at('lib/a.js'),
      reason: 'content_changed',
    };
    const before = [snapshot(vault), snapshot(repo)];
    const { code, data } = await creation(vault, 'check-stale');
    expect(data.results).toEqual([
      { node_id: 'a', ...changed },
      { node_id: 'b', ...changed },
      {
        node_id: 'b',
        old_hash: sha256(NUMBERS),
        new_hash: null,
        source: 'src/list.txt',
        source_path: null,
        reason: 'source_deleted',
      },
    ]);
    expect(code).toBe(1);
    expect(await text(vault, 'check-stale')).toMatch(/3 sources differ[^]*source_deleted +b +src\/list.txt/);
    expect([snapshot(vault), snapshot(repo)]).toEqual(before);
  });

  test('reads source and source_hash, and passes over done, deprecated and unpinned notes', async () => {
    const { vault } = project(FILES);
    const pair = { source: 'lib/a.js', source_hash: sha256('old') };
    vault.write(
      items({
        pair,
        done: { ...pair, status: 'done' },
        old: { ...pair, superseded_by: 'pair' },
        loose: { sources: ['nothing'] },
      }),
    );
    expect((await creation(vault, 'check-stale')).data).toMatchObject({
      checked: 1,
      results: [{ node_id: 'pair' }],
    });
    await write(vault, 'verify', 'pair');
    expect(frontmatter(vault, 'Backlog/pair.md').source_hash).toBe(sha256('a\n'));
  });

  test('exits 2 when a repo is unavailable or a pin cannot be read', async () => {
    const { vault } = project(FILES);
    const sources = ['lib/a.js'];
    vault.write(
      items({
        far: { source_repo: 'lost', sources, source_hashes: [`${sha256('a\n')}  lib/a.js`] },
        odd: { sources, source_hashes: ['abc'] },
      }),
    );
    expect(await creation(vault, 'check-stale')).toMatchObject({
      code: 2,
      data: {
        results: [],
        unknown: [
          { node_id: 'far', reason: 'repo_unavailable' },
          { node_id: 'odd', reason: 'bad_field' },
        ],
      },
    });
  });
});

describe('hash-sources', () => {
  test('pins a source as it was, adds only what is missing, and rehashes with --force', async () => {
    const { repo, vault } = await resting({ a: ['lib/a.js', 'src/list.txt'] });
    repo.commit('Change', { 'lib/a.js': 'new\n' });
    const pins = () => frontmatter(vault, 'Backlog/a.md').source_hashes;
    expect(await text(vault, 'hash-sources')).toContain('[dry-run]');
    expect(pins()).toBeUndefined();
    await write(vault, 'hash-sources');
    expect(pins()).toEqual([`${sha256('a\n')}  lib/a.js`, `${sha256(NUMBERS)}  src/list.txt`]);
    expect(await notFresh(vault)).toEqual(['a nearby content_changed']);
    expect((await write(vault, 'hash-sources')).changes).toEqual([]);
    await write(vault, 'hash-sources', 'a', '--force');
    expect(await notFresh(vault)).toEqual([]);
    expect((await write(vault, 'hash-sources', '--force')).changes).toEqual([]);
  });

  test('hides no drift in any kind of source', async () => {
    const { repo, vault } = await resting({ ...KINDS, added: 'new.ts', deleted: 'lib/b.css' });
    repo.commit('Change', {
      'src/cart.ts': CART.replace('+', '*'),
      'src/list.txt': 'x\ny\nz\n',
      'lib/a.js': '',
      'lib/b.css': null,
      'new.ts': '1',
    });
    const before = await notFresh(vault);
    expect((await write(vault, 'hash-sources')).pinned).toHaveLength(7);
    expect(await notFresh(vault)).toEqual(before);
    expect((await creation(vault, 'check-stale')).data.results).toHaveLength(7);
  });

  test('does not guess in a shallow clone, where pins stand in for history', async () => {
    const { repo, vault } = await resting({ pinned: 'lib/a.js', loose: 'lib/a.js' });
    await write(vault, 'hash-sources', 'pinned');
    repo.commit('Other', { 'x.txt': '1' });
    const flags = ['--repo', `erp=${repo.clone('--depth', '1').path}`];
    expect(await write(vault, 'hash-sources', ...flags)).toMatchObject({
      changes: [],
      warnings: [expect.stringContaining('loose')],
    });
    expect(await notFresh(vault, ...flags)).toEqual(['loose unknown shallow_clone']);
  });

  test('a partial clone that lacks the old content of a symbol says so', async () => {
    const { repo, vault } = await resting({ symbol: KINDS.symbol });
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.commit('Change', { 'src/cart.ts': CART.replace('0', '9') });
    const flags = ['--repo', `erp=${repo.clone('--filter=blob:none').path}`];
    const reasons = [{ code: 'git_unavailable', message: expect.stringContaining('partial clone') }];
    expect((await findings(vault, ...flags)).symbol).toMatchObject({ state: 'unknown', reasons });
    expect((await creation(vault, 'explain', 'symbol', ...flags)).data.reasons).toMatchObject(reasons);
  });
});

describe('verify', () => {
  test('with uncommitted edits to a source, the note is fresh before and after they are committed', async () => {
    const { repo, vault } = await resting();
    repo.write({
      'src/cart.ts': CART.replace('+', '-'),
      'src/list.txt': NUMBERS.replace('two', 'zero\n2'),
      'lib/c.js': 'c',
    });
    await write(vault, 'verify', ...Object.keys(KINDS));
    expect(await notFresh(vault)).toEqual([]);
    repo.commit('Commit the edits');
    expect(await notFresh(vault)).toEqual([]);
  });

  test('--source adds a pinned source once, which ends the HEAD rule', async () => {
    const { repo, vault, first } = project(FILES);
    vault.write(items({ a: { source_commit: first } }));
    await write(vault, 'verify', 'a', '--source', 'lib/a.js', '--source', KINDS.symbol);
    expect((await write(vault, 'verify', 'a', '--source', 'lib/a.js')).changes).toEqual([]);
    expect(sourcesOf(vault, 'a')).toEqual(['lib/a.js', KINDS.symbol]);
    repo.commit('Other', { 'x.txt': '1' });
    expect(await states(vault)).toEqual({ a: 'fresh' });
    expect((await creation(vault, 'verify', 'a', '--source', 'no.ts')).error.message).toContain(
      'matches no file',
    );
  });

  test('--pin takes the paths and the symbols that a note names', async () => {
    const { vault } = project(FILES);
    vault.write(
      items({
        a: { body: '`total()` in src/cart.ts reads list.txt, and/or src/planned.ts.' },
        folder: { body: 'All of lib/ is old.' },
        nothing: { body: 'Think.' },
      }),
    );
    const { warnings } = await write(vault, 'verify', 'a', 'folder', 'nothing', '--pin');
    expect(sourcesOf(vault, 'a')).toEqual(['src/cart.ts#total', 'src/list.txt']);
    expect(sourcesOf(vault, 'folder')).toEqual(['lib/']);
    expect(warnings).toEqual([expect.stringContaining('nothing was pinned')]);
    expect((await write(vault, 'verify', 'a', 'folder', '--pin')).changes).toEqual([]);
  });

  test('--unchanged takes only the stale notes whose impact is none', async () => {
    const { repo, vault, first: source_commit } = project(FILES);
    vault.write(
      items({
        none: { source_commit, body: 'lib/a.js' },
        near: { source_commit, body: 'lib/b.css' },
        vague: { source_commit },
      }),
    );
    repo.commit('Change', { 'lib/b.css': 'c' });
    await write(vault, 'verify', '--unchanged');
    expect(await states(vault)).toEqual({ none: 'fresh', near: 'stale', vague: 'stale' });
  });
});

describe('derived_from', () => {
  test('staleness spreads down any depth, and the fix clears the chain', async () => {
    const { repo, vault } = await resting({ root: 'lib/a.js' });
    vault.write(items({ child: { derived_from: 'ROOT' }, leaf: { derived_from: ['[[child]]'] } }));
    expect(await notFresh(vault)).toEqual([]);
    repo.commit('Change', { 'lib/a.js': 'new' });
    expect(verdicts(await findings(vault))).toEqual({
      root: 'stale content_changed',
      child: 'stale upstream_stale',
      leaf: 'stale upstream_stale',
    });
    expect((await creation(vault, 'verify', 'leaf', '--allow-write')).error).toMatchObject({
      exit_code: 1,
      message: expect.stringContaining('child'),
    });
    await write(vault, ...(await findings(vault)).leaf.fix.split(' ').slice(2));
    expect(await notFresh(vault)).toEqual([]);
  });

  test('a missing note counts, one outside the backlog is judged, and cycles end', async () => {
    const { vault } = project();
    vault.write({
      'Facts/old.md': note({ last_verified_at: daysAgo(30) }),
      ...items({
        orphan: { derived_from: 'nobody' },
        heir: { derived_from: ['[[old]]'] },
        a: { derived_from: ['b', 'a'] },
        b: { derived_from: 'a' },
        c: { derived_from: 'd' },
        d: { derived_from: ['c', 'orphan'] },
      }),
    });
    expect(await states(vault)).toEqual({
      orphan: 'stale',
      heir: 'stale',
      a: 'fresh',
      b: 'fresh',
      c: 'stale',
      d: 'stale',
    });
    await write(vault, 'verify', 'c', 'heir', '--upstream');
    expect(await notFresh(vault)).toEqual([]);
  });
});
