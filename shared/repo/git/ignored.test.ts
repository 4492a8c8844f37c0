import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GitRepo } from '../../../tests/helpers/repo';
import { Git } from './git';
import { findIgnored } from './ignored';

const NAMES = ['a', 'b', 'B', 'out', 'x.log', '[id]', 'my file'];
const PATHS = NAMES.flatMap((top) => [
  top,
  ...NAMES.flatMap((name) => [`${top}/${name}`, ...NAMES.map((last) => `${top}/${name}/${last}`)]),
]);
const FILES = [
  '.gitignore',
  'a/.gitignore',
  'a/b/.gitignore',
  '[id]/.gitignore',
  '.git/info/exclude',
  '.mine',
];

const pattern = fc
  .tuple(
    fc.constantFrom('', '', '', '!', '#'),
    fc.constantFrom('', '', '/', '**/'),
    fc.array(fc.constantFrom('a', 'b', 'out', '*.log', '*', '[ab]', 'my file'), {
      minLength: 1,
      maxLength: 2,
    }),
    fc.constantFrom('', '', '/', '/**', ' '),
  )
  .map(([mark, start, parts, end]) => mark + start + parts.join('/') + end);
const patterns = fc
  .tuple(fc.array(pattern, { maxLength: 3 }), fc.constantFrom('\n', '\r\n'))
  .map(([lines, lineEnd]) => lines.map((line) => line + lineEnd).join(''));

test.each([true, false])('agrees with git check-ignore, with core.ignoreCase %s', async (ignoreCase) => {
  const repo = new GitRepo();
  repo.git('config', 'core.excludesFile', repo.at('.mine'));
  repo.git('config', 'core.ignoreCase', String(ignoreCase));
  const agrees = async (texts) => {
    repo.write(Object.fromEntries(FILES.map((file, index) => [file, texts[index]])));
    const { stdout } = spawnSync('git', ['check-ignore', '--no-index', '--stdin', '-z'], {
      cwd: repo.path,
      input: PATHS.join('\0'),
      encoding: 'utf8',
    });
    expect([...(await findIgnored(new Git(repo.path, {}), PATHS))]).toEqual(stdout.split('\0').slice(0, -1));
  };
  const texts = fc.array(patterns, { minLength: FILES.length, maxLength: FILES.length });
  await fc.assert(fc.asyncProperty(texts, agrees), { seed: 26, numRuns: 60 });
});
