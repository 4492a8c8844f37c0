import { describe, expect, test } from 'vitest';
import { built, creation, findings, text } from '../../helpers/cli';
import { items, snapshot } from '../../helpers/notes';
import { daysAgo, Folder, GitRepo, NOW, project } from '../../helpers/repo';

const filler = (name) => Array.from({ length: 12 }, (_, n) => `const ${name}${n} = ${n};\n`).join('');
const ORDERS = `export function parseOrder(line) {\n  return split(line, MAX_ITEMS);\n}\n${filler('a')}export const tax = 20;\n`;
const FILES = {
  'src/orders.ts': ORDERS,
  'src/ui/view.ts': filler('view'),
  'src/limits.ts': 'export const max_age = 1;\n',
};

/** Notes with these bodies, all true at the first commit. */
function naming(bodies, files = FILES, fields = {}) {
  const { repo, vault, first } = project(files);
  const notes = Object.entries(bodies).map(([id, body]) => [id, { source_commit: first, body, ...fields }]);
  vault.write(items(Object.fromEntries(notes)));
  return { repo, vault, first };
}

const impacts = async (vault) =>
  Object.fromEntries(
    Object.values(await findings(vault)).map(({ id, impact, state }) => [id, impact ?? state]),
  );

describe('impact', () => {
  const orders = (from, to) => ({ 'src/orders.ts': ORDERS.replace(from, to) });

  test.each([
    ['another file changed', { 'src/limits.ts': '' }, 'none'],
    ['its file changed elsewhere', orders('20', '21'), 'nearby'],
    ['only the indentation changed', orders('export function', '\texport function'), 'nearby'],
    ['a longer name was added', orders('const tax', 'const parseOrders'), 'nearby'],
    ['the signature of the identifier changed', orders('(line)', '(line, strict)'), 'direct'],
    ['the identifier was renamed', orders('parseOrder', 'readOrder'), 'gone'],
    ['the identifier moved out', { ...orders('parseOrder', 'x'), 'src/b.ts': 'parseOrder' }, 'nearby'],
    ['its file was deleted', { 'src/orders.ts': null }, 'gone'],
  ])('when %s', async (_what, change, impact) => {
    const { repo, vault } = naming({
      a: '`parseOrder` in src/orders.ts',
      short: '`parseOrder()` in orders.ts',
    });
    repo.commit('Change', change);
    expect(await impacts(vault)).toEqual({ a: impact, short: impact });
  });

  test('plain words do not count, and a note that names nothing is unclear', async () => {
    const { repo, vault } = naming({
      plain: '`tax` in src/orders.ts',
      vague: 'Faster, and/or with Node.js',
      planned: 'Add src/new.ts',
    });
    repo.commit('Change', orders('20', '21'));
    expect(await impacts(vault)).toEqual({ plain: 'nearby', vague: 'unclear', planned: 'unclear' });
  });

  test('a changed line that only uses a name is nearby', async () => {
    const { repo, vault } = naming({ a: '`split()` and `MAX_ITEMS` in src/orders.ts' });
    repo.commit('Change', orders('split(line', 'split(text'));
    expect(await impacts(vault)).toEqual({ a: 'nearby' });
  });

  test.each([0, 150])(
    'an identifier that left the repo is gone with no file named, among %i other changes',
    async (count) => {
      const others = (value) =>
        Object.fromEntries(Array.from({ length: count }, (_, n) => [`lib/${n}.ts`, value]));
      const { repo, vault } = naming(
        { lost: '`max_age`', moved: '`MAX_ITEMS`' },
        { ...FILES, ...others('1') },
      );
      repo.commit('Change', { ...others('2'), 'src/limits.ts': 'MAX_ITEMS', ...orders('MAX_ITEMS', '9') });
      expect(await impacts(vault)).toEqual({ lost: 'gone', moved: 'unclear' });
    },
  );

  test('the audit leads with gone and direct, and folds the rest', async () => {
    const quiet = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`a${n}`, 'src/ui/view.ts']));
    const { repo, vault } = naming({ ...quiet, y: '`parseOrder` in src/orders.ts', z: 'src/limits.ts' });
    repo.commit('Change', { ...orders('(line)', '()'), 'src/limits.ts': null });
    for (const command of ['freshness-audit', 'status', 'context-pack']) {
      const output = await text(vault, command);
      expect(output).toMatch(/src\/limits.ts is gone[^]*parseOrder changed in src\/orders.ts/);
      expect(output).toContain(command === 'context-pack' ? '9 notes that are only old' : '9 none');
    }
  });

  test('the number of git processes does not grow with the notes', async () => {
    const { repo, vault } = project(FILES);
    const count = async (notes) => {
      for (let n = 0; n < notes; n++) {
        const name = `${notes}_${n}`;
        const source_commit = repo.commit('Add', {
          [`lib/${name}.ts`]: filler(`v${name}`),
          'src/limits.ts': `max_${name}`,
        });
        const body = `\`max_${name}\` and lib/${name}.ts`;
        vault.write(
          items({ [name]: { source_commit, body, sources: [`src/orders.ts:${n + 1}`, 'src/ui'] } }),
        );
        repo.git('mv', `lib/${name}.ts`, `lib/${name}.js`);
        repo.commit('Move', { 'src/limits.ts': '' });
      }
      const trace = new Folder();
      await built(vault, ['creation', 'freshness-audit', '--now', NOW], {
        env: { GIT_TRACE: trace.at('log') },
      });
      return trace.read('log').match(/built-in: git/g).length;
    };
    const few = await count(2);
    expect(await count(8)).toBe(few);
  });
});

describe('cited_path_gone', () => {
  const dated = { source_commit: undefined, last_verified_at: daysAgo(3) };

  test('needs no set-up, follows renames, and is not cleared by verify', async () => {
    const bodies = {
      moved: 'See `src/orders.ts:12`.',
      folder: 'All of src/ui/',
      deleted: '[it](../erp/src/limits.ts)',
    };
    const { repo, vault } = naming(bodies, FILES, dated);
    repo.from(daysAgo(2)).git('mv', 'src/ui', 'src/web');
    repo.commit('Move', { 'src/orders.ts': null, 'lib/orders.ts': `${ORDERS}//\n`, 'src/limits.ts': null });
    const { moved, folder, deleted } = await findings(vault);
    expect(moved.reasons).toMatchObject([
      { code: 'cited_path_gone', path: 'src/orders.ts', moved_to: 'lib/orders.ts' },
    ]);
    expect(folder.reasons).toMatchObject([{ path: 'src/ui', moved_to: 'src/web' }]);
    expect(deleted.reasons).toEqual([
      { code: 'cited_path_gone', path: 'src/limits.ts', message: 'src/limits.ts is gone' },
    ]);
    expect((await creation(vault, 'verify', 'moved', 'folder')).error.type).toBe('VerifyRefused');
    await creation(vault, 'verify', 'moved', 'folder', '--repair', '--allow-write');
    expect(await impacts(vault)).toEqual({ moved: 'fresh', folder: 'fresh', deleted: 'gone' });
  });

  test('is only likely for what went before the baseline, and silent on what came back, never was, or is a URL', async () => {
    const bodies = {
      before: 'src/limits.ts',
      back: 'src/orders.ts',
      never: 'src/new.ts',
      url: 'https://example.com/src/ui/view.ts',
    };
    const { repo, vault } = naming(bodies, FILES, dated);
    repo.commit('Early', { 'src/limits.ts': null });
    repo.from(daysAgo(2)).commit('Delete', { 'src/orders.ts': null, 'src/ui': null });
    repo.commit('Restore', { 'src/orders.ts': ORDERS });
    expect(await impacts(vault)).toEqual({ before: 'nearby', back: 'fresh', never: 'fresh', url: 'fresh' });
  });

  test("is silent on the vault's own files", async () => {
    const repo = new GitRepo();
    repo.commit('Start', items({ a: { ...dated, body: 'After Backlog/b.md' }, b: {} }));
    repo.from(daysAgo(2)).commit('Drop', { 'Backlog/b.md': null });
    expect(await impacts(repo)).toEqual({ a: 'fresh' });
  });

  test("does not take the project's name for a file", async () => {
    const files = { 'package.json': '{"name": "chart.js"}', 'chart.js': '1', 'util.js': '2' };
    const { repo, vault } = naming(
      { name: 'People install `chart.js`.', path: 'See ./chart.js', file: 'See util.js' },
      files,
      dated,
    );
    repo.from(daysAgo(2)).commit('Delete', { 'chart.js': null, 'util.js': null });
    expect(await impacts(vault)).toEqual({ name: 'fresh', path: 'gone', file: 'gone' });
  });
});

describe('affected', () => {
  const BODIES = {
    direct: '`parseOrder` in src/orders.ts',
    near: 'src/orders.ts',
    gone: 'src/limits.ts',
    view: 'src/ui/',
  };
  const CHANGE = { 'src/orders.ts': ORDERS.replace('(line)', '()'), 'src/limits.ts': null };
  const EXPECTED = ['gone gone', 'direct direct', 'near nearby'];
  const affected = async (place, ...args) =>
    (await creation(place, 'affected', ...args)).data.notes.map(({ id, impact }) => `${id} ${impact}`);

  test('--staged sees the index alone, and --since the commits since the branch point', async () => {
    const { repo, vault } = naming(BODIES);
    vault.write(items({ done: { status: 'done', body: 'src/limits.ts' } }));
    repo.git('checkout', '-qb', 'work');
    repo.write(CHANGE);
    expect(await affected(vault, '--staged')).toEqual([]);
    repo.git('add', '-A');
    expect(await affected(vault, '--staged')).toEqual(EXPECTED);
    repo.commit('Change');
    repo.git('checkout', '-q', 'main');
    repo.commit('Elsewhere', { 'src/ui/view.ts': '' });
    repo.git('checkout', '-q', 'work');
    expect(await affected(vault, '--since', 'main')).toEqual(EXPECTED);
  });

  test('a change is direct only when the symbol changes, and does not count once verified', async () => {
    const { repo, vault } = naming({ a: '' }, FILES, { sources: ['src/orders.ts#parseOrder'] });
    const stage = (from, to) => repo.write({ 'src/orders.ts': ORDERS.replace(from, to) }).git('add', '-A');
    stage('20', '21');
    expect(await affected(vault, '--staged')).toEqual(['a nearby']);
    stage('split', 'cut');
    expect(await affected(vault, '--staged')).toEqual(['a direct']);
    await creation(vault, 'verify', 'a', '--allow-write');
    expect(await affected(vault, '--staged')).toEqual([]);
  });

  test('a change says where a path went, and which identifier left the repo', async () => {
    const { repo, vault, first } = naming({ moved: 'src/ui/view.ts', word: '`max_age`' });
    repo.git('mv', 'src/ui/view.ts', 'src/view.ts');
    repo.commit('Move', { 'src/limits.ts': '' });
    expect(await text(vault, 'affected', '--since', first)).toMatch(
      /moved to src\/view.ts[^]*max_age is gone; it was in src\/limits.ts/,
    );
  });

  test('paths are files or folders, changed or not, from any folder', async () => {
    const { repo, vault } = naming(BODIES);
    expect(await affected(vault, 'src/ui/view.ts')).toEqual(['view nearby']);
    repo.commit('Change', CHANGE);
    expect(await affected(repo.at('src'), 'orders.ts', '--vault', vault.path)).toEqual(EXPECTED.slice(1));
    expect(await affected(vault, 'src')).toEqual([...EXPECTED, 'view nearby']);
  });

  test('sync end lists the notes that its commits affected', async () => {
    const { repo, vault } = naming(BODIES);
    await creation(vault, 'sync', 'start', '--repo', 'erp', '--allow-write');
    repo.commit('Change', CHANGE);
    const { data } = await creation(vault, 'sync', 'end', '--report', 'Done');
    expect(data.affected.map(({ id }) => id)).toEqual(['gone', 'direct', 'near']);
  });

  test('an annotation is one line, whatever the note is called', async () => {
    const { repo, vault, first } = naming({ a: 'src/limits.ts' }, FILES, { title: '"100%\\n::error::x"' });
    repo.commit('Change', CHANGE);
    expect(await text(vault, 'affected', '--since', first, '--format', 'github')).toMatch(
      /^::warning file=src\/limits.ts,title=[^\n]*100%25 [^\n]*\n$/,
    );
  });

  test.each([
    [[]],
    [['src', '--staged']],
    [['--since', 'nowhere']],
    [['--since=--all']],
    [['/etc/hostname']],
  ])('%j is a usage error', async (args) => {
    expect((await creation(naming(BODIES).vault, 'affected', ...args)).error.type).toBe('UsageError');
  });
});

describe('explain', () => {
  const explain = async (vault, id) => (await creation(vault, 'explain', id)).data;
  const subjects = ({ commits }) => commits.map(({ subject }) => subject);
  const changedLines = ({ hunks }) =>
    hunks.flatMap(({ lines }) => lines).filter((line) => !line.startsWith(' '));

  function twoChanges(body, fields) {
    const made = naming({ a: body }, FILES, fields);
    const edited = ORDERS.replace('MAX_ITEMS', 'MAX_ITEMS + 1');
    made.repo.commit('Allow one more', { 'src/orders.ts': edited });
    made.repo.commit('Raise the tax', { 'src/orders.ts': edited.replace('20', '21') });
    return made;
  }
  const HUNK = ['-  return split(line, MAX_ITEMS);', '+  return split(line, MAX_ITEMS + 1);'];

  test('sets the sentence beside the commit and the hunk that touched its identifier', async () => {
    const { repo, vault, first } = naming({
      a: '# Orders\nOrders are short. The parser in src/orders.ts\nis `parseOrder`, e.g. here. More follows.\n',
    });
    const edited = ORDERS.replace('(line)', '(line, strict)');
    repo.commit('Allow one more', { 'src/orders.ts': edited });
    repo.commit('Raise the tax', { 'src/orders.ts': edited.replace('20', '21') });
    const before = [snapshot(vault), snapshot(repo)];
    const { finding, baseline, reasons } = await explain(vault, 'A');
    expect([finding.impact, baseline]).toEqual(['direct', first]);
    expect(reasons.map(subjects)).toEqual([['Raise the tax', 'Allow one more'], ['Allow one more']]);
    expect(reasons[1]).toMatchObject({
      code: 'cited_name_changed',
      names: ['parseOrder'],
      sentence: { line: 8, text: 'The parser in src/orders.ts is `parseOrder`, e.g. here.' },
      hunks: [{ path: 'src/orders.ts', old_start: 1, old_lines: 4, new_start: 1, new_lines: 4 }],
    });
    expect(changedLines(reasons[1])).toEqual([
      '-export function parseOrder(line) {',
      '+export function parseOrder(line, strict) {',
    ]);
    expect(await text(vault, 'explain', 'a')).toMatch(
      /line 8: The parser[^]*Allow one more\n +@@ -1,4 \+1,4 @@[^]*fix: obsx/,
    );
    expect([snapshot(vault), snapshot(repo)]).toEqual(before);
  });

  test.each(['src/orders.ts#parseOrder', 'src/orders.ts:1-3'])(
    'shows only what changed %s',
    async (source) => {
      const { reasons } = await explain(twoChanges('', { sources: [source] }).vault, 'a');
      expect(reasons).toMatchObject([
        { code: 'content_changed', impact: 'direct', sentence: { text: `- "${source}"` } },
      ]);
      expect([subjects(reasons[0]), changedLines(reasons[0])]).toEqual([['Allow one more'], HUNK]);
    },
  );

  test('shows the whole change for a note that names nothing', async () => {
    const { reasons } = await explain(twoChanges('Think.').vault, 'a');
    expect(reasons).toMatchObject([{ code: 'head_moved', commit_count: 2, hunk_count: 2 }]);
  });

  test('shows moves, deletions and uncommitted work', async () => {
    const { repo, vault } = naming({ a: '- Read src/limits.ts\n- Draw in src/ui/view.ts\n' }, FILES, {
      sources: ['src/orders.ts'],
    });
    repo.commit('Delete', { 'src/limits.ts': null });
    repo.commit('Move', { 'src/ui/view.ts': null, 'src/view.ts': `${filler('view')}// New\n` });
    repo.write({ 'src/orders.ts': `${ORDERS}// Draft\n` });
    const { reasons } = await explain(vault, 'a');
    expect(
      reasons.map((one) => [one.sentence.text, subjects(one), one.uncommitted, changedLines(one)]),
    ).toEqual([
      ['- "src/orders.ts"', [], true, ['+// Draft']],
      ['- Read src/limits.ts', ['Delete'], false, ['-export const max_age = 1;']],
      ['- Draw in src/ui/view.ts', ['Move'], false, ['+// New']],
    ]);
  });

  test('cuts a long hunk down to the place that matters, and keeps escapes from the terminal', async () => {
    const long = (word) =>
      Array.from({ length: 3000 }, (_, n) =>
        n === 2000 ? `const max_age = '${word} \x1b[2J'\n` : `${word}${n}\n`,
      ).join('');
    const { repo, vault } = naming({ a: '`max_age` in a.js' }, { 'a.js': long('old') });
    repo.commit('Rewrite \x1b[2J', { 'a.js': long('new') });
    const [hunk] = (await explain(vault, 'a')).reasons[1].hunks;
    expect(hunk).toMatchObject({ old_start: 1998, omitted: 5960 });
    expect(await text(vault, 'explain', 'a')).not.toContain('\x1b');
  });

  test('quotes the frontmatter for the other reasons, and has none for a fresh note', async () => {
    const { vault } = project();
    vault.write({
      ...items({
        fresh: {},
        done: { status: 'done' },
        old: { last_verified_at: '2026-01-01', derived_from: 'nobody' },
      }),
      'Backlog/broken.md': '---\nstatus: [\n---\n',
    });
    const quotes = async (id) => (await explain(vault, id)).reasons.map(({ sentence }) => sentence.text);
    expect(await quotes('fresh')).toEqual([]);
    expect(await quotes('done')).toEqual(['status: done']);
    expect(await quotes('old')).toEqual(['last_verified_at: 2026-01-01', 'derived_from: nobody']);
    expect(await quotes('Backlog/broken.md')).toEqual(['status: [']);
    expect((await creation(vault, 'explain', 'nobody')).error.type).toBe('NoteNotFound');
  });
});
