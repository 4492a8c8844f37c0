import { posix } from 'node:path';
import { getOrAdd, groupBy } from '../../base/collections';
import type { LoggedChange } from './change-log';
import { overlap, overlapFinder, partOf } from './similarity';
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
/** A file was split when a second one took over this much of it, and consists largely of that. */
const SPLIT_OFF = 0.25;
/** A second file whose score comes this close is as likely to be the one. */
const CLOSE_SCORE = 0.05;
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

/** The path, each shorter end of it, and last the empty end that all paths have. */
function endsOf(path: string): string[] {
  const parts = path.split('/');
  return [...parts.map((_part, index) => parts.slice(index).join('/')), ''];
}

/** Of several files with the same content, a file became the one whose path ends most like its own. */
export function exactRenames({ removed, added }: Exchange): Rename[] {
  const byEnd = new Map<string, string[]>();
  for (const { path, after } of added)
    for (const end of endsOf(path)) getOrAdd(byEnd, `${after} ${end}`, () => []).push(path);
  return removed.flatMap(({ path: from, before: [id] }) => {
    const [to, rival] =
      endsOf(from)
        .map((end) => byEnd.get(`${id} ${end}`))
        .find((paths) => paths) ?? [];
    return to === undefined ? [] : { from, to, isCertain: rival === undefined };
  });
}

/** Whether a new file took over a good part of an old one, and it is a part that the old one's heir lacks. */
export function isSplitOff(old: LineProfile, heir: LineProfile, other: LineProfile): boolean {
  const lost = partOf(old, (line) => !heir.lines.has(line));
  const taken = overlap(lost, other);
  return taken > 0 && taken >= old.size * SPLIT_OFF && taken >= other.size * SAME_FILE_AND_NAME;
}

/** Pairs the files that have most of their lines in common. The profiles are by path. */
export function editedRenames(
  removed: ReadonlyMap<string, LineProfile>,
  added: ReadonlyMap<string, LineProfile>,
): Rename[] {
  const overlapsOf = overlapFinder(added);
  const pairs: { from: string; to: string; score: number; old: LineProfile; next: LineProfile }[] = [];
  for (const [from, old] of removed) {
    for (const [to, shared] of overlapsOf(old)) {
      const next = added.get(to);
      // Most pairs share only a line or two, which is too little for any of the rules below.
      if (!next || shared < old.size * SPLIT_OFF) continue;
      const bonus = keepsName({ from, to }) ? SAME_FILE - SAME_FILE_AND_NAME : 0;
      pairs.push({ from, to, score: shared / Math.max(old.size, next.size) + bonus, old, next });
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
    const isInDoubt = parts
      .get(from)
      ?.some((other) => isRivalled(other) || isSplitOff(old, next, other.next));
    return { from, to, isCertain: score >= SAME_FILE && !isInDoubt && keepsLanguage(from, to) };
  });
}
