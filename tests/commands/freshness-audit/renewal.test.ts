import { appendFileSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { creation, findings, write } from '../../helpers/cli';
import { brokenIn, codeOf, expectVerdicts } from '../../helpers/references';
import { daysAgo, GitRepo, note, project } from '../../helpers/repo';

const parser = (parameters, check = 'amount < 0') =>
  `export function parseOrder(${parameters}) {\n  if (${check}) throw new Error('No');\n  return amount;\n}\n`;
const TASK = 'Backlog/a.md';
const judged = async (place, path = TASK) => {
  const { state, impact, codes } = (await findings(place))[path];
  return [state, impact, ...codes].filter(Boolean).join(' ');
};

describe('an undated task that is two years old', () => {
  const TEXT =
    '# Orders\n\nMake `parseOrder` log each order,\nas [src/log.ts](../src/log.ts) does. Mind `src/fax.ts`.\n';
  const oldTask = () => {
    const repo = new GitRepo().from(daysAgo(730));
    const code = {
      'src/order.ts': parser('amount'),
      'src/log.ts': codeOf('log'),
      'src/fax.ts': codeOf('fax'),
    };
    repo.commit('Start', { ...code, [TASK]: TEXT });
    repo.commit('Change', { 'src/order.ts': parser('amount, unit'), 'src/fax.ts': null });
    repo.commit('Move', { 'src/log.ts': null, 'lib/log.ts': codeOf('log') });
    return repo.from(daysAgo(1));
  };

  test('is no younger for a commit that repairs, keeps, moves it or changes its layout', async () => {
    const repo = oldTask();
    await write(repo, 'repair');
    repo.commit('Repair');
    await write(repo, 'repair', TASK, '--keep', 'src/fax.ts');
    repo.commit('Keep');
    repo.commit('Blank line', { [TASK]: `${repo.read(TASK)}\n` });
    repo.commit('Line ends', { [TASK]: repo.read(TASK).replace(',\n', ', ').replaceAll('\n', '\r\n') });
    repo.commit('Away', { [TASK]: null, 'Later/a.md': repo.read(TASK) });
    const moved = 'Backlog/next/a.md';
    repo.commit('Back', { Later: null, [moved]: repo.read('Later/a.md').replace('../', '../../') });
    expect(await judged(repo, moved)).toBe('stale direct cited_name_changed too_old');
  });

  test('keeps the warning of one line when another is edited, until that line is rewritten or verified', async () => {
    const repo = oldTask();
    const text = '# Orders\n\nMake `parseOrder` log each order.\n';
    repo.commit('Edit', { [TASK]: note({ updated: daysAgo(1) }, `${text}\nAna will do it.\n`) });
    expect(await judged(repo)).toBe('stale direct cited_name_changed');
    repo.commit('Move the line', { [TASK]: '# Orders\n', 'Backlog/b.md': text });
    expect(await judged(repo, 'Backlog/b.md')).toBe('stale direct cited_name_changed');
    await write(repo, 'verify', 'Backlog/b.md');
    repo.commit('Write anew', { [TASK]: text.replace('parseOrder', 'parseOrder(amount, unit)') });
    expect([await judged(repo), await judged(repo, 'Backlog/b.md')]).toEqual(['fresh', 'fresh']);
  });
});

describe('an undated note outside git', () => {
  const saveAt = (vault, time) => utimesSync(vault.at(TASK), new Date(time), new Date(time));

  test('keeps its other broken lines when it is saved, or one is repaired or kept', async () => {
    const { repo, vault } = project(
      Object.fromEntries(['a', 'b', 'c'].map((name) => [`src/${name}.ts`, codeOf(name)])),
    );
    vault.write({ [TASK]: 'See `src/a.ts`.\n\nSee `src/b.ts`.\n\nSee `c.ts`.\n' });
    repo.commit('Change', { src: null, 'lib/a.ts': codeOf('a') });
    const broken = async () =>
      (await creation(vault, 'check')).data.broken.map(({ text, confidence }) => `${text} ${confidence}`);
    appendFileSync(vault.at(TASK), '\nMore.\n');
    expect(await broken()).toEqual(['src/a.ts certain', 'src/b.ts certain', 'c.ts certain']);
    saveAt(vault, daysAgo(30));
    await write(vault, 'repair');
    await write(vault, 'repair', TASK, '--keep', 'src/b.ts');
    expect(await broken()).toEqual(['c.ts certain']);
    expect(await judged(vault)).toBe('stale gone cited_path_gone too_old');
  });

  test('stays stale for a changed declaration when it is saved, though that is no longer urgent', async () => {
    const { repo, vault } = project({ 'src/order.ts': parser('amount') });
    saveAt(vault.write({ [TASK]: 'Make `parseOrder` log.\n' }), daysAgo(4));
    repo.from(daysAgo(3)).commit('Change', { 'src/order.ts': parser('amount, unit') });
    expect(await judged(vault)).toBe('stale direct cited_name_changed');
    saveAt(vault, daysAgo(1));
    expect(await judged(vault)).toBe('stale nearby cited_name_changed');
    await write(vault, 'verify', TASK);
    expect(await judged(vault)).toBe('fresh');
  });
});

describe('a verified task that quotes a function', () => {
  const KOTLIN = (check) =>
    `fun parseOrder(amount: Int): Int {\n    require(${check})\n    return amount\n}\n`;

  test.each([
    [
      'its body changes',
      'src/order.ts',
      parser('amount'),
      { 'src/order.ts': parser('amount', 'amount <= 0') },
      true,
    ],
    [
      'it changes as it moves',
      'src/order.ts',
      parser('amount'),
      { src: null, 'lib/read.ts': parser('amount', '!amount') },
      true,
    ],
    [
      'its body changes in any language',
      'src/Order.kt',
      KOTLIN('amount >= 0'),
      { 'src/Order.kt': KOTLIN('amount > 0') },
      true,
    ],
    [
      'it only moves',
      'src/order.ts',
      parser('amount'),
      { src: null, 'lib/read.ts': parser('amount') },
      false,
    ],
    [
      'its layout changes',
      'src/order.ts',
      parser('amount'),
      { 'src/order.ts': parser('amount').replace("'No');", '"No") // Why') },
      false,
    ],
    [
      'its neighbour changes',
      'src/Order.kt',
      KOTLIN('true'),
      { 'src/Order.kt': `${KOTLIN('true')}\nfun other() = 1\n` },
      false,
    ],
  ])('when %s', async (_name, path, code, change, isStale) => {
    const { repo, vault } = project({ [path]: code });
    await write(vault.write({ [TASK]: '`parseOrder` accepts 0.\n' }), 'verify', TASK);
    repo.commit('Change', change);
    expect(await judged(vault)).toBe(isStale ? 'stale nearby cited_name_changed' : 'fresh');
  });
});

test('a line keeps its first mention when it is respelt, rewrapped or moved along with the removal', async () => {
  const repo = new GitRepo();
  const code = {
    'src/a.ts': '1',
    'src/deep/b.ts': '2',
    'src/c.ts': '3',
    'src/d.ts': 'function oldName() {}\n',
  };
  repo.commit('Start', {
    ...code,
    'src/rest.ts': '4',
    'README.md':
      'Start at `src/a.ts`.\n\nThe rates are in `b.ts` for now.\n\n- The cart is `src/c.ts`\n- Call `oldName` first\n',
    'AGENTS.md': '# Rules\n',
  });
  repo.commit('Change', {
    ...Object.fromEntries(Object.keys(code).map((path) => [path, null])),
    'README.md': 'Begin at `./src/a.ts`.\n\nThe rates are\nin `src/deep/b.ts` for now.\n',
    'AGENTS.md': '# Rules\n\n- The cart is `src/c.ts`\n- Call `oldName`\n  first\n',
  });
  repo.write({ 'AGENTS.md': '# Rules\n', 'CLAUDE.md': repo.read('AGENTS.md') }).git('add', '-A');
  expect(
    (await creation(repo, 'check')).data.broken.map(({ text, confidence }) => `${text} ${confidence}`),
  ).toEqual(['src/c.ts', 'oldName', './src/a.ts', 'src/deep/b.ts'].map((text) => `${text} certain`));
});

test.each(['', '\uFEFF \r\n', '---\n---\n'])('a note that was emptied to %j is unknown', async (text) => {
  const { vault } = project();
  expect(await judged(vault.write({ [TASK]: text }))).toBe('unknown empty_note');
});

test.each(['merge --squash', 'rebase'])(
  'a line stays reported after a %s onto a busy branch',
  async (how) => {
    const code = (name, script) => ({
      [`src/${script}.ts`]: `export function ${name}(id) {\n  return db.users.find(id);\n}\n${codeOf('rest')}`,
      'package.json': JSON.stringify({ scripts: { [script]: 'eslint .' } }),
    });
    const repo = new GitRepo();
    repo.commit('Start', code('findUser', 'lint'));
    repo.git('switch', '-qc', 'work');
    repo.commit('Write', { 'AGENTS.md': 'Call `findUser`.\n\nIt is in `lint.ts`.\n\nRun `npm run lint`.\n' });
    repo.git('switch', '-q', 'main');
    repo.commit('Rename', { src: null, ...code('loadUser', 'style') });
    for (let count = 0; count < 35; count++) repo.git('commit', '-q', '--allow-empty', '-m', 'Other work');
    const base = repo.head;
    repo.git(...how.split(' '), ...(how === 'rebase' ? ['main', 'work'] : ['work']));
    repo.commit('Land');
    expect(await brokenIn(repo, '--since', base)).toEqual([
      'findUser moved loadUser?',
      'lint.ts moved style.ts?',
      'npm run lint moved npm run style?',
    ]);
  },
);

test('a page of Logseq is checked, but for its finished blocks', async () => {
  await expectVerdicts(
    [['pages/work.md', '- DONE Mend `src/a.ts`\n  status:: done\n- LATER Read `src/b.ts`', 'src/b.ts gone']],
    { 'src/a.ts': codeOf('a'), 'src/b.ts': codeOf('b') },
    { src: null },
  );
});

test('outside git, a note has not seen a removal that is older than it and landed after it', async () => {
  const { repo, vault } = project({ 'src/fax.ts': 'export const fax = 1;\n' });
  repo.git('switch', '-qc', 'slow');
  repo.from(daysAgo(6)).commit('Remove the fax', { 'src/fax.ts': null });
  repo.git('switch', '-q', 'main');
  repo.from(daysAgo(5)).commit('Go on', { 'src/tax.ts': 'export const tax = 2;\n' });
  repo.git('merge', '-q', '--no-ff', '--no-commit', 'slow');
  repo.from(daysAgo(1)).commit('Merge the slow branch', {});
  vault.write({ 'Backlog/a.md': note({ id: 'a', updated: daysAgo(3) }, 'Mend `src/fax.ts`.\n') });
  const { data } = await creation(vault, 'freshness-audit');
  expect(data.stale).toMatchObject([{ impact: 'gone', broken: [{ confidence: 'certain' }] }]);
});
