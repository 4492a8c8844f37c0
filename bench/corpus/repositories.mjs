// The pinned repositories and their clones.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { besideTool, byText, UsageError } from './rows.mjs';

const LIST = besideTool('repositories.json');

const readList = () => JSON.parse(readFileSync(LIST, 'utf8'));

export const folderName = (name) => name.replace('/', '+');

export const git = (folder, ...args) =>
  execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();

function cloneFolder(clones, name) {
  if (!clones) throw new UsageError('Name the folder of clones, with --clones or OBSX_CORPUS.');
  return resolve(clones, folderName(name));
}

/** The repositories that the words name, as OWNER/NAME, OWNER+NAME, NAME or a set. No word names all. */
export function chooseRepositories(words, clones) {
  const all = readList();
  const isNamed = ({ name, sets }, word) =>
    [name, folderName(name), name.split('/')[1], ...sets].some(
      (it) => it.toLowerCase() === word.toLowerCase(),
    );
  for (const word of words) {
    if (all.some((repo) => isNamed(repo, word))) continue;
    const sets = [...new Set(all.flatMap((repo) => repo.sets))].join(', ');
    throw new UsageError(`"${word}" is neither in repositories.json nor one of its sets (${sets}).`);
  }
  return all
    .filter((repo) => words.length === 0 || words.some((word) => isNamed(repo, word)))
    .map((repo) => ({ ...repo, folder: cloneFolder(clones, repo.name) }));
}

/** Why a clone cannot be measured, if it cannot. */
export function faultOfClone({ folder, commit }) {
  if (!existsSync(join(folder, '.git'))) return `there is no clone at ${folder}`;
  const head = git(folder, 'rev-parse', 'HEAD');
  if (head !== commit) return `the clone is at ${head.slice(0, 8)}, and not at ${commit.slice(0, 8)}`;
  const changes = git(folder, '--no-optional-locks', 'status', '--porcelain');
  return changes ? 'the clone has uncommitted changes' : undefined;
}

/** Clones what is missing, with its whole history, and leaves existing clones alone. */
export function cloneMissing(repositories) {
  for (const { name, commit, folder } of repositories.filter((repo) => !existsSync(repo.folder))) {
    console.error(`Cloning ${name}`);
    mkdirSync(folder, { recursive: true });
    git(folder, 'clone', '--no-checkout', `https://github.com/${name}.git`, '.');
    git(folder, 'reset', '--hard', commit);
  }
}

/** Adds clones to the list, at the commits that they are at. */
export async function pin(names, set, clones) {
  const list = readList();
  for (const name of names.map((word) => word.replace('+', '/'))) {
    if (list.some((repo) => repo.name === name)) throw new UsageError(`${name} is pinned already.`);
    const folder = cloneFolder(clones, name);
    if (!existsSync(join(folder, '.git'))) throw new UsageError(`There is no clone at ${folder}.`);
    list.push({ name, commit: git(folder, 'rev-parse', 'HEAD'), sets: [set] });
  }
  list.sort((a, b) => byText(a.name, b.name));
  const style = { ...(await resolveConfig(LIST)), filepath: LIST };
  writeFileSync(LIST, await format(JSON.stringify(list, null, 2), style));
}
