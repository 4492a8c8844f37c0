import { readdirSync } from 'node:fs';
import type { Dirent } from 'node:fs';
import { join, sep } from 'node:path';
import { GuardError } from '../../shared/base/errors';
import {
  isFolder,
  isMarkdown,
  pathWithin,
  realPath,
  resolveUserPath,
  upwardFrom,
} from '../../shared/base/paths';
import { didYouMean } from '../../shared/base/suggest';
import { someOf } from '../../shared/base/text';
import { checkoutAround, checkoutAt } from '../../shared/repo/git/checkout';
import { isConfigFolder } from '../../shared/vault/config-folder';
import type { Io } from '../io';
import { obsidianVaults } from './obsidian-vaults';
import { DiskVault } from './vault';
import type { VaultNeed } from '../../shared/commands/operation';

type Place = Pick<Io, 'cwd' | 'env'>;

const MARK = /^(?:\.obsidian|\.obsx|backlog)$/i;
const SEARCH_DEPTH = 4;
const NOT_SEARCHED = /^(?:\.git|node_modules|vendor|target|dist|build|\.?venv)$/;

function namesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** A repo with no vault keeps its verdicts in `.obsx` too. */
function holdsOnlyReviews(folder: string): boolean {
  const names = namesIn(folder).filter(({ name }) => !name.startsWith('.'));
  return names.length === 1 && names[0]?.name === 'reviews';
}

/** The names of the folders inside this one that mark it as a vault. */
function marksIn(folder: string, entries = namesIn(folder)): string[] {
  return entries
    .filter((entry) => !entry.isFile() && (entry.name.startsWith('.') || MARK.test(entry.name)))
    .map(({ name }) => name)
    .filter(
      (name) =>
        (MARK.test(name) || isConfigFolder(new DiskVault(folder), name)) && isFolder(join(folder, name)),
    )
    .filter((name) => name !== '.obsx' || !holdsOnlyReviews(join(folder, name)));
}

export function isVault(folder: string): boolean {
  return marksIn(folder).length > 0;
}

/** The folders named `backlog` inside this one, where nothing else marks it as a vault. Null where something does. */
function bareBacklogsIn(folder: string): string[] | null {
  const marks = marksIn(folder);
  return marks.every((name) => /^backlog$/i.test(name)) ? marks.map((name) => join(folder, name)) : null;
}

/** Source code may have a folder named `backlog` too. It is told apart by having files, and no Markdown among them. */
function isCode(folder: string): boolean {
  return bareBacklogsIn(folder)?.every((backlog) => holdsMarkdown(backlog) === false) ?? false;
}

/** Above a repo, any folder may happen to be named `backlog`. A vault's has notes, which a repo's README is not. */
function isVaultAboveRepo(folder: string): boolean {
  const isNoRepo = (inner: string): boolean => checkoutAt(inner) === null;
  return bareBacklogsIn(folder)?.some((backlog) => holdsMarkdown(backlog, isNoRepo)) ?? true;
}

/** Whether a folder has a Markdown file at any depth. Null when it has no file at all. */
function holdsMarkdown(folder: string, isSearched: (folder: string) => boolean = () => true): boolean | null {
  if (!isSearched(folder)) return null;
  let answer: boolean | null = null;
  for (const entry of namesIn(folder).filter(({ name }) => !name.startsWith('.'))) {
    const { name } = entry;
    answer =
      (entry.isDirectory() ? holdsMarkdown(join(folder, name), isSearched) : isMarkdown(name)) ?? answer;
    if (answer) break;
  }
  return answer;
}

/** Another repo inside this one is searched only if it is a vault. Each folder is read once, as there may be thousands. */
function vaultsBelow(folder: string, depth: number): string[] {
  const entries = namesIn(folder);
  const isMarked = marksIn(folder, entries).length > 0;
  if (isMarked && !isCode(folder)) return [folder];
  const isOtherRepo = depth < SEARCH_DEPTH && entries.some(({ name }) => name === '.git');
  if (depth === 0 || (isOtherRepo && !isMarked)) return [];
  return entries
    .filter((entry) => entry.isDirectory() && !NOT_SEARCHED.test(entry.name))
    .flatMap(({ name }) => vaultsBelow(folder + sep + name, depth - 1));
}

/** The folder that `--vault` or the variable, which `origin` names, stands for. */
function resolveVault(name: string, origin: string, { cwd, env }: Place): string {
  const path = resolveUserPath(cwd, name);
  if (name !== '' && isFolder(path)) return path;
  const known = obsidianVaults(env);
  const fold = (text: string): string => text.normalize('NFC').toLowerCase();
  const matches = known.filter((vault) => vault.id === name || fold(vault.name) === fold(name));
  if (matches.length === 1 && matches[0]) return matches[0].path;
  if (matches.length > 1) {
    throw new GuardError(
      'VaultNotFound',
      `Obsidian knows several vaults named ${name}`,
      `Give the folder: ${someOf(matches.map((vault) => vault.path))}.`,
    );
  }
  const hint = `Give the vault's folder.${didYouMean(
    name,
    known.map((vault) => vault.name),
  )}`;
  throw new GuardError(
    'VaultNotFound',
    `${origin} "${name}" is neither a folder nor a vault that Obsidian knows`,
    hint,
  );
}

/** The nearest vault in or above a folder, or else the vaults inside its repo. */
export function vaultsAt(cwd: string): string[] {
  const checkout = checkoutAround(cwd);
  let likeCode: string | undefined;
  for (const folder of upwardFrom(cwd)) {
    const isAboveRepo = checkout !== null && pathWithin(checkout.root, realPath(folder)) === null;
    if (!(isAboveRepo ? isVaultAboveRepo(folder) : isVault(folder))) continue;
    if (!isCode(folder)) return [folder];
    likeCode ??= folder;
  }
  const inside = checkout ? vaultsBelow(checkout.root, SEARCH_DEPTH) : [];
  return inside.length === 0 && likeCode !== undefined ? [likeCode] : inside;
}

function discover(place: Place, isOptional: VaultNeed): string {
  const near = vaultsAt(place.cwd);
  if (isOptional === 'nearby')
    return (near.length === 1 && near[0]) || (checkoutAround(place.cwd)?.root ?? place.cwd);
  const found = near.length > 0 ? near : obsidianVaults(place.env).map(({ path }) => path);
  if (found.length === 1 && found[0]) return found[0];
  const standIn = checkoutAround(place.cwd)?.root ?? (isOptional === 'repo' ? null : place.cwd);
  if (isOptional && near.length === 0 && standIn !== null) return standIn;
  const hint = 'Pass --vault FOLDER, or set OBSIDIAN_VAULT_PATH.';
  if (found.length > 1)
    throw new GuardError('VaultNotFound', `there are several vaults: ${someOf(found)}`, hint);
  throw new GuardError(
    'VaultNotFound',
    `no vault was found: no .obsidian, .obsx or Backlog folder in or above ${place.cwd}`,
    `${hint} To make this repo a vault, run obsx init.`,
  );
}

/** The vault's real, absolute path. Where one `isOptional`, the current repo or folder stands in for it.
 * With `nearby`, it does so unless there is exactly one vault in or around the current repo. */
export function findVault(flag: string | undefined, place: Place, isOptional: VaultNeed = false): string {
  const fromEnv = place.env.OBSIDIAN_VAULT_PATH;
  if (flag !== undefined) return realPath(resolveVault(flag, '--vault', place));
  return realPath(
    fromEnv ? resolveVault(fromEnv, 'OBSIDIAN_VAULT_PATH', place) : discover(place, isOptional),
  );
}
