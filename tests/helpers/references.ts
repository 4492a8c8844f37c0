import { expect } from 'vitest';
import { creation } from './cli';
import { GitRepo } from './repo';

/** Source text that is long and distinct enough for a rename to be recognised. */
export const codeOf = (name) => Array.from({ length: 12 }, (_, n) => `const ${name}${n} = ${n};\n`).join('');

/** A broken reference in a few words: `src/a.ts moved lib/a.ts`, or `src/a.ts gone?` where that is only likely. */
export const brief = ({ text, status, successor, confidence }) =>
  [text, status, successor].filter(Boolean).join(' ') + (confidence === 'likely' ? '?' : '');

/** What `obsx check` finds, in brief. */
export const brokenIn = async (place, ...args) =>
  (await creation(place, 'check', ...args)).data.broken.map(brief);

/**
 * Commits each row's document beside some code, and then the changes. Each row is a document's path, its text, and
 * what `check` must then report in it. All rows share one repo, which keeps the test quick.
 */
export async function expectVerdicts(rows, code, ...changes) {
  const repo = new GitRepo();
  repo.commit('Start', { ...code, ...Object.fromEntries(rows.map(([path, text]) => [path, `${text}\n`])) });
  for (const change of changes) repo.commit('Change', change);
  const { broken, unchecked } = (await creation(repo, 'check')).data;
  const reported = (path) => broken.filter((one) => one.path === path).map(brief);
  expect(rows.map(([path]) => [path, ...reported(path)])).toEqual(
    rows.map(([path, , ...all]) => [path, ...all]),
  );
  expect(unchecked).toEqual([]);
  return broken;
}

export const deleted = (files) => Object.fromEntries(Object.keys(files).map((path) => [path, null]));

/** A repo with one commit for each change. */
export function repoAfter(...changes) {
  const repo = new GitRepo();
  for (const change of changes) repo.commit('Change', change);
  return repo;
}
