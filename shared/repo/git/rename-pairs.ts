import { posix } from 'node:path';
import { getOrAdd, groupBy } from '../../base/collections';
import type { Steps } from '../../base/pace';
import { differsByWords } from '../../base/text';
import type { LoggedChange } from './change-log';
import { overlap, overlapFinder, partBeyond } from './similarity';
import type { LineProfile } from './similarity';

export interface Rename {
  readonly from: string;
  readonly to: string;
  /** False when it is only good for a guess, as after a split or a change of language. */
  readonly isCertain: boolean;
}

/** The files of one sort that one commit removed and added. */
export interface Exchange {
  readonly removed: readonly LoggedChange[];
  readonly added: readonly LoggedChange[];
}

/** As in git, a file is renamed when half of it is the same. Less will do for one that keeps its name. */
export const SAME_FILE = 0.5;
export const SAME_FILE_AND_NAME = 0.3;
const NEARLY_ALL = 0.9;
/** A file was split when others took over this much of it, and consist largely of that. */
const SPLIT_OFF = 0.25;
/** A second file whose score comes this close is as likely to be the one. */
const CLOSE_SCORE = 0.05;
/** Among more copies than this, none is taken for the file itself. */
const MAX_COPIES = 20;
/** The extensions of one group are spellings of one language. */
const DIALECTS = [
  ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'],
  ['.yml', '.yaml'],
  ['.md', '.mdx', '.mdc', '.markdown'],
  ['.json', '.jsonc', '.json5'],
  ['.css', '.scss'],
];

/** The extensions that a file may have without a change of language, its own among them. */
export function dialectsOf(path: string): readonly string[] {
  const extension = posix.extname(path).toLowerCase();
  return DIALECTS.find((group) => group.includes(extension)) ?? [extension];
}

/** A script without an extension says its language inside. */
function keepsLanguage(from: string, to: string): boolean {
  const [ours, theirs] = [dialectsOf(from)[0], dialectsOf(to)[0]];
  return ours === theirs || ours === '' || theirs === '';
}

export const keepsName = ({ from, to }: Pick<Rename, 'from' | 'to'>): boolean =>
  posix.parse(from).name === posix.parse(to).name;

/** How many folders and names two paths share at their ends. */
export function commonEnd(a: string, b: string): number {
  const [ours, theirs] = [a.split('/').reverse(), b.split('/').reverse()];
  const differs = ours.findIndex((part, index) => part !== theirs[index]);
  return differs === -1 ? ours.length : differs;
}

/** The folder that a file left and the one that it came to, without the end that its path kept. Each ends in a slash. */
export function foldersOf({ from, to }: Pick<Rename, 'from' | 'to'>): [string, string] {
  const kept = Math.max(1, commonEnd(from, to));
  const folderOf = (path: string): string => [...path.split('/').slice(0, -kept), ''].join('/');
  return [folderOf(from), folderOf(to)];
}

/** What another path may have in common with this one: each of its ends, then its folder, and last nothing. */
function marksOf(path: string): string[] {
  const parts = path.split('/');
  return [...parts.map((_part, index) => parts.slice(index).join('/')), `${posix.dirname(path)}/`, ''];
}

/**
 * Of several files with the same content, a file became the one whose path ends most like its own, or else
 * the one in its own folder. Where that leaves several, it went the way that another file of its folder did.
 */
export function exactRenames({ removed, added }: Exchange): Rename[] {
  const byMark = new Map<string, string[]>();
  for (const { path, after } of added)
    for (const mark of marksOf(path)) getOrAdd(byMark, `${after} ${mark}`, () => []).push(path);
  const choices = removed.map(({ path: from, before: [id] }) => {
    const paths = marksOf(from)
      .map((mark) => byMark.get(`${id} ${mark}`))
      .find((found) => found);
    return (paths ?? []).slice(0, MAX_COPIES).map((to) => ({ from, to }));
  });
  const wayOf = (move: Pick<Rename, 'from' | 'to'>): string => foldersOf(move).join('\0');
  const ways = new Set(choices.flatMap((moves) => (moves.length === 1 ? moves.map(wayOf) : [])));
  return choices.flatMap((moves) => {
    const along = moves.length < MAX_COPIES ? moves.filter((move) => ways.has(wayOf(move))) : [];
    const [move, rival] = along.length > 0 ? along : moves;
    return move ? { ...move, isCertain: rival === undefined } : [];
  });
}

/** Whether some new files took over a good part of an old one between them, and it is a part that its heir lacks. */
export function wasSplit(old: LineProfile, heir: LineProfile, others: readonly LineProfile[]): boolean {
  const lost = partBeyond(old, heir);
  if (lost.size < old.size * SPLIT_OFF) return false;
  const pieces = others.filter(
    (other) => other !== heir && overlap(lost, other) >= other.size * SAME_FILE_AND_NAME,
  );
  const taken = lost.size - pieces.reduce(partBeyond, lost).size;
  return taken > 0 && taken >= old.size * SPLIT_OFF;
}

/** Whether a file stayed in its folder, and its name only gained or lost words: `cache.md`, `cache-pattern.md`. */
function keepsWordsOfName({ from, to }: Pick<Rename, 'from' | 'to'>): boolean {
  const [old, next] = [posix.parse(from), posix.parse(to)];
  return old.dir === next.dir && differsByWords(old.name, next.name);
}

/** How much two files have in common, with what their names add to that. */
function scoreOf(
  paths: Pick<Rename, 'from' | 'to'>,
  shared: number,
  old: LineProfile,
  next: LineProfile,
): number {
  const share = shared / Math.max(old.size, next.size);
  const bonus = SAME_FILE - SAME_FILE_AND_NAME;
  if (!keepsName(paths)) return keepsWordsOfName(paths) ? share + bonus / 2 : share;
  // A file that keeps its name and nearly all of its lines is the same, however much it has grown.
  return Math.max(share + bonus, shared >= old.size * NEARLY_ALL ? SAME_FILE : 0);
}

/** Pairs the files that have most of their lines in common. The profiles are by path. */
export function* editedRenames(
  removed: ReadonlyMap<string, LineProfile>,
  added: ReadonlyMap<string, LineProfile>,
): Steps<Rename[]> {
  const overlapsOf = overlapFinder(added);
  const pairs: { from: string; to: string; score: number; old: LineProfile; next: LineProfile }[] = [];
  const pieces = new Map<string, LineProfile[]>();
  for (const [from, old] of removed) {
    yield;
    for (const [to, shared] of overlapsOf(old)) {
      const next = added.get(to);
      if (next && shared >= next.size * SAME_FILE_AND_NAME) getOrAdd(pieces, from, () => []).push(next);
      // Most pairs share only a line or two, which is too little for any of the rules below.
      if (!next || shared < old.size * SPLIT_OFF) continue;
      pairs.push({ from, to, score: scoreOf({ from, to }, shared, old, next), old, next });
    }
  }
  pairs.sort((a, b) => b.score - a.score || commonEnd(b.from, b.to) - commonEnd(a.from, a.to));
  const paired = new Set<string>();
  const chosen = pairs.filter(
    ({ from, to, score, old, next }) =>
      !paired.has(from) &&
      !paired.has(to) &&
      (score >= SAME_FILE || overlap(old, next) >= next.size * SAME_FILE) &&
      paired.add(from).add(to),
  );
  const parts = groupBy(pairs, ({ from }) => from);
  return chosen.map(({ from, to, score, old, next }) => {
    const isRivalled = (other: (typeof pairs)[number]): boolean =>
      !paired.has(other.to) &&
      score - other.score < CLOSE_SCORE &&
      commonEnd(from, other.to) >= commonEnd(from, to);
    const isInDoubt = !!parts.get(from)?.some(isRivalled) || wasSplit(old, next, pieces.get(from) ?? []);
    return { from, to, isCertain: score >= SAME_FILE && !isInDoubt && keepsLanguage(from, to) };
  });
}
