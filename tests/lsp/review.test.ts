import { expect, test } from 'vitest';
import { uriOf } from '../helpers/editor.mjs';
import { watchGit } from '../helpers/fake-git';
import { obsx } from '../helpers/cli';
import { moveOrders, shop, startEditor, underlined } from './helpers';

const BLOCK = '🔑 A session lasts half an hour,\r\nand is kept with `src/orders.ts`.';
const TEXT = `# Guide\r\n\r\n${BLOCK}\r\n\r\nThere is one module for it.\r\n`;
const code = (minutes) => `export const SESSION_MINUTES = ${minutes};\nexport const COOKIE = 'session';\n`;
const ROWS = [
  { line: 3, verdict: 'holds', evidence: [{ path: 'src/auth.ts', quote: 'SESSION_MINUTES = 30;' }] },
  { line: 6, verdict: 'holds', evidence: [{ glob: 'src/auth*' }, { grep: 'COOKIE', in: 'src' }] },
];

async function reviewed(rows = ROWS) {
  const { repo, guide } = shop({ 'AGENTS.md': TEXT, 'src/auth.ts': code(30) });
  repo.write({
    '../rows.jsonl': rows.map((row) => JSON.stringify({ path: 'AGENTS.md', ...row })).join('\n'),
  });
  await obsx(repo, ['review', '--record', repo.at('../rows.jsonl'), '--allow-write']);
  repo.commit('Review the guide', {});
  const editor = await startEditor(repo);
  await editor.open(guide);
  await editor.diagnostics(guide);
  return { repo, guide, editor };
}

const titles = (actions) => actions.map(({ title }) => title);

test('a commit reopens a block, the hover shows why, and "still true" settles it', async () => {
  const { repo, guide, editor } = await reviewed();
  expect(await editor.hoverAt(guide, 'Guide')).toBeNull();
  expect(await editor.hoverAt(guide, 'kept')).toContain(`(<${uriOf(repo.at('src/auth.ts'))}#L1>)`);
  expect(await editor.hoverAt(guide, 'one module')).toMatch(/holds, on [^]*1 path in src\/auth\*[^]*COOKIE/);
  const sha = repo.commit('Spell it out', { 'src/auth.ts': code('60 / 2') }).slice(0, 7);
  const [found] = await editor.diagnostics(guide, ([one]) => one?.message.includes(sha));
  expect(found).toMatchObject({ text: BLOCK, severity: 2, code: 'statement_changed' });
  expect(await editor.hoverAt(guide, 'kept')).toMatch(
    /Spell it out[^]*```diff\n[^]*\+ ?export const SESSION_MINUTES = 60/,
  );
  const actions = await editor.actionsAt(guide, 'kept');
  expect(titles(actions)).toEqual(['Still true']);
  await editor.run(actions[0]);
  await underlined(editor, guide);
  expect([editor.messages, repo.read('AGENTS.md')]).toEqual([[], TEXT]);
  repo.write({ 'src/auth.ts': code(5) });
  await underlined(editor, guide, BLOCK);
});

test('"still true" is refused for what the user has not seen or saved, and where the evidence is gone', async () => {
  const { repo, guide, editor } = await reviewed();
  const offer = async () => (await editor.actionsAt(guide, 'kept'))[0];
  const change = (text, subject) => {
    repo.commit(subject, { 'src/auth.ts': text });
    return editor.diagnostics(guide, ([one]) => one?.message.includes(subject));
  };
  await change(code(60), 'Stay longer');
  const outdated = await offer();
  repo.write({ 'src/auth.ts': code(90) });
  while (!(await editor.hoverAt(guide, 'kept')).includes('= 90'));
  await editor.run(outdated);
  await editor.type(guide, 'and a half ', TEXT.indexOf('hour'));
  await editor.run(outdated);
  await editor.run(await offer());
  await editor.save(guide);
  const earlier = JSON.stringify(await offer());
  repo.write({ 'src/auth.ts': "export const COOKIE = 'session';\n" });
  while (JSON.stringify(await offer()) === earlier);
  await editor.run(await offer());
  expect(editor.messages).toEqual(
    ['evidence has changed', 'text has changed', 'not saved', 'evidence is gone'].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect(repo.git('status', '--porcelain', '.obsx')).toBe('');
});

test("a false block has the reader's reason, as text, and only a new reading settles it", async () => {
  const { guide, editor } = await reviewed([{ ...ROWS[0], verdict: 'false', why: 'See ![it](a.png)' }]);
  await underlined(editor, guide, BLOCK);
  expect(await editor.hoverAt(guide, 'kept')).toContain('`See ![it](a.png)`');
  expect(await editor.actionsAt(guide, 'kept')).toEqual([]);
});

test('a repaired block keeps its verdict once it is saved', async () => {
  const { repo, guide, editor } = await reviewed();
  moveOrders(repo);
  await editor.diagnostics(guide, ([one]) => one?.message.includes('Move the orders'));
  await editor.run((await editor.actionsAt(guide, 'src/orders.ts'))[0]);
  await editor.type(guide, '\r\nOne more line.\r\n');
  expect([await editor.hoverAt(guide, 'kept'), repo.isClean]).toEqual([null, true]);
  await editor.save(guide);
  await expect.poll(() => editor.hoverAt(guide, 'kept'), { timeout: 20_000 }).toContain('this holds');
});

test('no keystroke starts git in a text with reopened blocks, whether or not the change is committed', async () => {
  const { repo, guide, editor: first } = await reviewed();
  await first.stop();
  repo.commit('Add a second module', { 'src/auth2.ts': 'export const COOKIE_NAME = 1;\n' });
  repo.write({ 'src/auth.ts': code(60), 'src/auth3.ts': 'export const COOKIE_AGE = 1;\n' });
  const git = watchGit();
  const editor = await startEditor(repo);
  await editor.open(guide);
  expect(await editor.diagnostics(guide)).toHaveLength(2);
  await editor.type(guide, '\r\n');
  await editor.diagnostics(guide);
  git.takeQuestions();
  for (const key of 'More.') {
    await editor.type(guide, key, TEXT.indexOf('and is'));
    await editor.diagnostics(guide);
  }
  expect(git.takeQuestions()).toEqual([]);
});
