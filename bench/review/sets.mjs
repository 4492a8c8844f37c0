// What the scripts share: the rows of corrections, scratch repos, and the built command.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = process.env.OBSX_BUILD ?? join(ROOT, 'dist/cli/obsx.js');

const run = (program, args, options) =>
  execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe', ...options });

export const git = (folder, ...args) => run('git', ['-C', folder, ...args]);

export const readRows = (file) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

export const share = (part, whole) =>
  `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ''}`;

export function cloneOf(repo) {
  if (!process.env.OBSX_CORPUS) throw new Error('Set OBSX_CORPUS to the folder of clones.');
  return resolve(process.env.OBSX_CORPUS, repo.replace('/', '+'));
}

/** A repo at one commit. It borrows the clone's objects, and has no ref or remote that leads to a later commit. */
export function checkOut(repo, commit, folder = mkdtempSync(join(tmpdir(), 'obsx-review-'))) {
  mkdirSync(folder, { recursive: true });
  git(folder, 'init', '-q', '-b', 'main');
  const objects = git(cloneOf(repo), 'rev-parse', '--path-format=absolute', '--git-path', 'objects');
  writeFileSync(join(folder, '.git/objects/info/alternates'), objects);
  moveTo(folder, commit);
  return folder;
}

/** A clone may lack a few large files, at which a plain checkout would stop. */
export function moveTo(folder, commit) {
  git(folder, 'update-ref', 'HEAD', commit);
  try {
    git(folder, 'read-tree', '--reset', '-u', commit);
  } catch {
    git(folder, 'read-tree', '--reset', commit);
  }
}

/**
 * A scratch copy of a reader's repo, with the document as it was handed out, and the reader's verdicts. It is cut off
 * at that commit, since verdicts need no earlier history.
 */
export function withVerdicts(set, { repo, at, folder }) {
  const copy = checkOut(repo, at);
  writeFileSync(join(copy, '.git/shallow'), `${at}\n`);
  const store = join(set, folder, '.obsx');
  if (existsSync(store)) cpSync(store, join(copy, '.obsx'), { recursive: true });
  return copy;
}

export function queueOf(folder, path) {
  return JSON.parse(run(process.execPath, [BIN, 'review', path, '--json'], { cwd: folder })).data;
}

export const isFalse = ({ hints }) => hints.some((hint) => hint.startsWith('Judged false'));
