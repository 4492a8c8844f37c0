import { expect, test } from 'vitest';
import { obsx } from '../../helpers/cli';
import { brokenIn, codeOf } from '../../helpers/references';
import { GitRepo, note } from '../../helpers/repo';

function brokenRepo() {
  const repo = new GitRepo();
  repo.commit('Start', {
    ...Object.fromEntries(['a', 'b', 'c', 'd', 'e'].map((name) => [`src/${name}.ts`, codeOf(name)])),
    'AGENTS.md':
      'Read `src/a.ts`.\n\nCompare `src/a.ts` and `lib/a.ts`.\n\nRead `src/b.ts`.\n\nRead `src/c.ts`.\n',
    'Backlog/item.md': note({ id: 'ERP-1', status: 'ready' }, 'It is in `src/d.ts` and `src/e.ts`.\n'),
    'README.md': 'See `src/e.ts`.\n',
  });
  repo.commit('Clear out', { src: null, 'lib/a.ts': codeOf('a') });
  return repo;
}

const walk = (repo, input, env) =>
  obsx(repo, ['repair', '--interactive', '--allow-write', '--json'], { tty: true, input, env });

test('takes a guess, keeps, opens the editor, archives and skips', async () => {
  const repo = brokenRepo();
  repo.write({
    '.git/editor.cjs': `const fs = require('fs'), file = process.argv[2];
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('\`src/c.ts\`', 'the code'));`,
  });
  const { data, stderr } = await walk(repo, 'g\nwhat\nkeep\ne\na\n\n', {
    VISUAL: '',
    EDITOR: 'node .git/editor.cjs',
  });
  expect(stderr).toMatch(/AGENTS\.md:3:10[^]*broken by \w{7} .* Clear out[^]*guess lib\/a\.ts/);
  expect(repo.read('AGENTS.md')).toBe(
    'Read `lib/a.ts`.\n\nCompare `lib/a.ts` and `lib/a.ts`.\n\nRead `src/b.ts`.\n\nRead the code.\n\n<!-- obsx-keep: src/b.ts -->\n',
  );
  expect(repo.read('Backlog/item.md')).toContain('status: archived');
  expect([data.repaired.length, data.kept.length, data.left.map(({ path }) => path)]).toEqual([
    2,
    1,
    ['README.md'],
  ]);
});

test('asks again when the editor fails, and stops at the end of the input with what was done', async () => {
  const repo = brokenRepo();
  const { code, stderr } = await walk(repo, 's\ne\nk\n', { VISUAL: 'exit 1;' });
  expect([code, stderr]).toEqual([0, expect.stringContaining('the editor "exit 1;" failed')]);
  expect(await brokenIn(repo, 'AGENTS.md')).toEqual(['src/a.ts gone', 'src/c.ts gone']);
});

test('needs a terminal and --allow-write', async () => {
  const repo = brokenRepo();
  const piped = await obsx(repo, ['repair', '--interactive', '--allow-write', '--json']);
  const dry = await obsx(repo, ['repair', '--interactive', '--json'], { tty: true });
  expect([piped.error.message, dry.error.hint]).toEqual([
    '--interactive needs a terminal',
    'Add --allow-write.',
  ]);
  expect(repo.isClean).toBe(true);
});
