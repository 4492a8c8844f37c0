// What git alone says about a repository. Nothing here shares code with the product, so that it can judge it.
import { execFileSync, spawnSync } from 'node:child_process';

const SOURCE_FILES =
  'ts tsx js jsx mjs cjs py go rs java kt rb cs fs swift php dart c h cpp hx mbt sh vue svelte'
    .split(' ')
    .map((extension) => `*.${extension}`);
const DOCUMENTS = ['*.md', '*.mdc', '*.mdx'];
const OPTIONS = { encoding: 'utf8', maxBuffer: 2 ** 29 - 100, stdio: ['ignore', 'pipe', 'ignore'] };

export const git = (repo, ...args) =>
  execFileSync('git', ['-C', repo, '-c', 'core.quotePath=false', ...args], OPTIONS);

/** For a command that also fails when it finds nothing, or when the clone lacks a large file. */
export const gitOrPart = (repo, ...args) =>
  spawnSync('git', ['-C', repo, '-c', 'core.quotePath=false', ...args], OPTIONS).stdout;

const linesOf = (text) => text.split('\n').filter(Boolean);

/** Every way to name these files and their folders: `/a/b.ts` exactly, and `a/b.ts`, `b.ts` and `a` by their ends. */
export function pathsOf(files) {
  const ends = new Set();
  for (const parts of files.map((file) => `/${file}`.split('/')))
    for (let last = 1; last <= parts.length; last++)
      for (let first = 0; first < last; first++) ends.add(parts.slice(first, last).join('/'));
  return ends;
}

export const filesAt = (repo, commit) => linesOf(git(repo, 'ls-tree', '-r', '--name-only', commit));

/** The paths that any commit up to this one had. */
export const pathsUpTo = (repo, commit) =>
  pathsOf([...new Set(linesOf(git(repo, 'log', '--format=', '--name-only', '--no-renames', commit)))]);

function wordsAmong(text, words) {
  const wanted = new Set(words);
  const found = new Set();
  for (const [word] of text.matchAll(/\w{3,}/g)) if (wanted.has(word)) found.add(word);
  return found;
}

/** Those of some words that any file but a document has in a commit. */
export function namesAt(repo, commit, words) {
  if (words.length === 0) return new Set();
  // git grep is slow with many words, so a long list is looked for in all of the text.
  const patterns = words.length > 8 ? ['-e', '.'] : ['-owF', ...words.flatMap((word) => ['-e', word])];
  const others = DOCUMENTS.map((glob) => `:!${glob}`);
  return wordsAmong(gitOrPart(repo, 'grep', '-hI', ...patterns, commit, '--', ...others), words);
}

/** Those of some words that a source file has had in any commit. */
export function namesEver(repo, words) {
  if (words.length === 0) return new Set();
  return wordsAmong(gitOrPart(repo, 'log', '--format=', '-p', '-U0', '--', ...SOURCE_FILES), words);
}

/** Each hunk by which a commit edited a document: its removed lines with their numbers, and its added lines. */
export function documentEdits(repo) {
  const flags = ['--no-merges', '--no-renames', '--diff-filter=M', '-p', '-U0', '--format=%x00%H %P'];
  const hunks = [];
  let [commit, parent, path, line] = [];
  for (const text of gitOrPart(repo, 'log', ...flags, '--', ...DOCUMENTS).split('\n')) {
    if (text.startsWith('\0')) [commit, parent] = text.slice(1).split(' ');
    else if (text.startsWith('+++ b/')) path = text.slice(6).trimEnd();
    else if (text.startsWith('@@ ')) {
      line = Number(/-(\d+)/.exec(text)[1]);
      hunks.push({ commit, parent, path, removed: [], added: [] });
    } else if (text.startsWith('-') && !text.startsWith('--- a/'))
      hunks.at(-1).removed.push({ line: line++, text: text.slice(1) });
    else if (text.startsWith('+')) hunks.at(-1).added.push(text.slice(1));
  }
  return hunks;
}
