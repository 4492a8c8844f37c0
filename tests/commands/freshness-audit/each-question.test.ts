import { describe, expect, test } from 'vitest';
import { byId, creation, obsx, write } from '../../helpers/cli';
import { watchGit } from '../../helpers/fake-git';
import { items } from '../../helpers/notes';
import { daysAgo, NOW, project } from '../../helpers/repo';

const FAIL = 'echo "fatal: broken" >&2; exit 128';

/** Notes that are each wrong in another way, and two that are right. */
async function backlog() {
  const { repo, vault, first } = project({
    'src/parse.ts': 'export function parseOrder() {}\n',
    'src/age.ts': 'export const MAX_AGE = 30;\nexport function checkAge(a) {}\n',
    'src/moves.ts': 'export const moves = true;\n',
    'src/same.ts': 'export const same = 1;\n',
    'lib/a.js': 'a\n',
    'package.json': '{"scripts": {"lint": "eslint"}}\n',
  });
  const says = (body) => ({ baseline_commit: first, last_verified_at: daysAgo(4), body });
  const restsOn = (source) => ({ ...says(''), sources: [source] });
  vault.write(
    items({
      path: says('See `parse.ts`.'),
      name: says('It calls `parseOrder`.'),
      command: says('Run `npm run lint`.'),
      value: says('`MAX_AGE` is 30.'),
      signature: says('It calls `checkAge`.'),
      head: { source_commit: first },
      file: restsOn('src/age.ts'),
      symbol: restsOn('src/age.ts#MAX_AGE'),
      folder: restsOn('lib'),
      moved: restsOn('src/moves.ts'),
      pinned: restsOn('src/age.ts'),
      same: restsOn('src/same.ts'),
      plain: {},
    }),
  );
  await write(vault, 'hash-sources', 'pinned', 'same');
  repo.from(daysAgo(2)).commit('Change', {
    'src/parse.ts': null,
    'src/age.ts': 'export const MAX_AGE = 15;\nexport function checkAge(a, b) {}\n',
    'src/moves.ts': null,
    'src/moved.ts': 'export const moves = true;\n',
    'lib/b.js': 'b\n',
    'package.json': '{"scripts": {}}\n',
  });
  return vault;
}

async function audit(vault, env) {
  const run = await obsx(vault, ['audit', '--json', '--now', NOW], { env: { OBSX_NO_CACHE: '1', ...env } });
  return byId(run.data);
}

const idsIn = (found, wanted) => Object.keys(found).filter((id) => found[id].state === wanted);

describe.skipIf(process.platform === 'win32')('when git gives no answer to one question', () => {
  test('no wrong note is fresh, whichever question it is, and the pins still decide', async () => {
    const vault = await backlog();
    const git = watchGit();
    const healthy = await audit(vault);
    expect(idsIn(healthy, 'fresh')).toEqual(['plain', 'same']);
    expect(idsIn(healthy, 'unknown')).toEqual([]);
    const questions = new Set(git.takeQuestions());
    expect(questions.size).toBeGreaterThan(5);

    for (const question of questions) {
      git.breakOn(question, FAIL);
      const found = await audit(vault);
      expect(idsIn(found, 'fresh'), question).toEqual(['plain', 'same']);
      expect(found.pinned.state, question).toBe('stale');
      for (const id of idsIn(found, 'unknown'))
        expect(found[id].codes, question).toContain('git_unavailable');
      // Comparing a source needs no list of what is uncommitted, and the HEAD rule needs no file's content.
      if (question.includes('-z --others')) expect(found.file.state).toBe('stale');
      if (question.includes('--batch ')) expect(found.head.state).toBe('stale');
    }
  });

  test('git is still asked the other questions after it has hung on one', async () => {
    const vault = await backlog();
    const git = watchGit();
    await audit(vault);
    git.breakOn(
      git.takeQuestions().find((question) => question.includes('-z --others')),
      'exec sleep 60',
    );
    const found = await audit(vault, { OBSX_GIT_TIMEOUT_MS: '3000' });
    expect(found.path).toMatchObject({
      state: 'unknown',
      reasons: [{ message: expect.stringContaining('no answer') }],
    });
    expect([found.head.state, found.symbol.state]).toEqual(['stale', 'stale']);
    expect(idsIn(found, 'fresh')).toEqual(['plain', 'same']);
  });

  test('verify does not drop a source that may have moved', async () => {
    const vault = await backlog();
    const git = watchGit();
    await audit(vault);
    git.breakOn(
      git.takeQuestions().find((question) => question.includes('--date-order')),
      FAIL,
    );
    expect((await creation(vault, 'verify', 'moved', '--allow-write')).error.message).toContain(
      'it is not known what became of src/moves.ts',
    );
  });
});
