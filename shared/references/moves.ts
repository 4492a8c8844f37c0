import { posix } from 'node:path';
import { groupBy, unique } from '../base/collections';
import { isMarkdown } from '../base/paths';
import type { FileIndex } from '../repo/code/file-index';
import type { CommitSet } from '../repo/git/ancestry';
import type { LoggedChange } from '../repo/git/change-log';
import type { Rename } from '../repo/git/renames';
import type { Past, RepoView } from './repo-view';

/** This many files of a folder are followed, to see where the folder went. */
const MAX_FILES_OF_FOLDER = 200;

/** The commit that renames a folder may also add to it, up to so many times its files. */
const MAX_GROWTH = 4;

/** A file that was only put aside is no successor. */
const BACKUP = /\.(?:bak|backup|old|orig|disabled)$|(?:^|\/)(?:_old[\w-]*|[\w-]+[-_](?:old|backup))\//;
/** A file may be converted from one of these extensions to another of the same group. */
const RELATED_EXTENSIONS = [
  ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'],
  ['.yml', '.yaml'],
  ['.md', '.mdx'],
  ['.json', '.jsonc'],
  ['.css', '.scss'],
  ['.java', '.kt'],
];

/** The changes that removed a file, or the files of a folder, newest first. */
export function removalsAt({ log, former }: Past, path: string): LoggedChange[] {
  return former
    .filesAt(path)
    .flatMap((file) => log.removalsOf(file))
    .sort((a, b) => a.commit.index - b.commit.index);
}

/** Whether a file or a folder that is absent now was there after some commits. */
export function existedAfter({ log, former }: Past, path: string, commits: CommitSet): boolean {
  return former
    .filesAt(path)
    .some((file) => !!log.changesTo(file).find(({ commit }) => commits.has(commit))?.after);
}

/** A folder has moved to where most of its last files went under their own names. */
function folderMove(
  folder: string,
  files: readonly string[],
  moves: ReadonlyMap<string, Rename>,
): Rename | null {
  const places = files.flatMap((file) => {
    const [end, to] = [file.slice(folder.length), moves.get(file)?.to];
    return to?.endsWith(end) ? to.slice(0, -end.length) : [];
  });
  const [[to, votes] = ['', []], [, rivalVotes] = ['', []]] = [...groupBy(places, (place) => place)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  if (votes.length === 0) return null;
  const isCertain = votes.length * 2 >= files.length && rivalVotes.length * 4 < files.length;
  return isCertain || votes.length * 4 >= files.length ? { from: folder, to, isCertain } : null;
}

/** Whether a folder's files were poured into another with many more, so that this other is not the same folder. */
function wasPouredInto(past: Past, { from, to }: Rename, count: number): boolean {
  const arrived = (removalsAt(past, from)[0]?.commit.changes ?? []).filter(
    ({ path, before }) => before.length === 0 && path.startsWith(`${to}/`),
  );
  return posix.basename(from) !== posix.basename(to) && arrived.length > count * MAX_GROWTH;
}

/** A file that was rewritten as it moved is known again by its name: `a.js` is now `a.ts`, or in another folder. */
function moveByName(from: string, { log }: Past, files: FileIndex): Rename | null {
  const { base, ext } = posix.parse(from);
  const extensions = RELATED_EXTENSIONS.find((group) => group.includes(ext)) ?? [];
  const [converted, ...others] = extensions.flatMap(
    (other) => files.file(from.slice(0, -ext.length) + other) ?? [],
  );
  if (converted !== undefined) return { from, to: converted, isCertain: others.length === 0 };
  // A script that is ported to another language keeps its name, in that language's spelling.
  const spelled = (path: string): string => path.replace(/\.\w+$|[-_]/g, '').toLowerCase();
  const ported = (log.removalsOf(from)[0]?.commit.changes ?? []).filter(
    ({ path, before }) => before.length === 0 && files.has(path) && spelled(path) === spelled(from),
  );
  if (ported[0] && !BACKUP.test(ported[0].path))
    return { from, to: ported[0].path, isCertain: ported.length === 1 && !isMarkdown(ported[0].path) };
  const [namesake, ...rivals] = files.endingIn(base);
  if (namesake === undefined || rivals.length > 0) return null;
  const cameWithRemoval = log.changesTo(namesake).at(-1)?.commit === log.removalsOf(from)[0]?.commit;
  return cameWithRemoval ? { from, to: namesake, isCertain: false } : null;
}

/** Where each absent file or folder is now. One that was deleted is left out. */
export async function followMoves(view: RepoView, paths: Iterable<string>): Promise<Map<string, Rename>> {
  const [past, present] = await Promise.all([view.past(), view.present()]);
  const lastFiles = new Map(
    unique(paths).map((path) => {
      const removals = removalsAt(past, path);
      const last = removals.filter(({ commit }) => commit === removals[0]?.commit);
      return [path, last.slice(0, MAX_FILES_OF_FOLDER).map((removal) => removal.path)];
    }),
  );
  const moves = await past.renames.follow([...lastFiles.values()].flat());
  const fileMove = (file: string): Rename | null => {
    const move = moves.get(file);
    return move && (!BACKUP.test(move.to) || BACKUP.test(file))
      ? move
      : moveByName(file, past, present.files);
  };
  const found = new Map<string, Rename>();
  for (const [path, files] of lastFiles) {
    const file = past.former.file(path);
    const move = file === null ? folderMove(path, files, moves) : fileMove(file);
    if (!move) continue;
    found.set(
      path,
      file === null && wasPouredInto(past, move, files.length) ? { ...move, isCertain: false } : move,
    );
  }
  return found;
}
