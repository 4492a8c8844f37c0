import { getOrAdd, groupBy } from '../../base/collections';
import { codeChanges } from '../../repo/code/declaration-history';
import type { DeclarationChange } from '../../repo/code/declaration-history';
import type { DeclarationReader } from '../../repo/code/declarations';
import type { LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import { readContents } from '../../repo/git/revision';
import { WORD } from './tokens';
import type { RepoView } from '../../references/repo-view';
import { versionsIn } from '../../references/entry-history';

/** The name that took another's place in one commit. */
export interface NameSuccessor {
  readonly name: string;
  /** It did so in most of the lines that had the old name. */
  readonly isCertain: boolean;
}

/** A larger commit is a rewrite, in which lines do not come back as they were. */
const MAX_FILES = 400;
const MAX_LINE_LENGTH = 300;
/** A line such as `async def load(`, whose parameters follow below, fits any function. */
const BARE_OPENING = /^(?:[a-z]+ )*\W\($/;

/** The line with a gap wherever it has the word, so that two lines which differ only in that word are equal. */
const withGap = (line: string, word: string): string =>
  line.replace(WORD, (one) => (one === word ? '\0' : one));

/** Whether two names have a word in common, judged by its first four letters. */
function areAlike(one: string, other: string): boolean {
  const startsOf = (name: string): string[] =>
    (name.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}/g) ?? []).map((word) => word.slice(0, 4).toLowerCase());
  return startsOf(one).some((start) => startsOf(other).includes(start));
}

function vote(
  removals: readonly DeclarationChange[],
  all: readonly LoggedChange[],
  contents: ReadonlyMap<string, Buffer>,
  reader: DeclarationReader,
): (NameSuccessor | null)[] {
  const wanted = new Set(removals.map(({ name }) => name));
  const bytesOf = (id: string | null | undefined): Buffer => contents.get(id ?? '') ?? Buffer.alloc(0);
  const linesOf = (id: string | null | undefined): Set<string> =>
    new Set(
      bytesOf(id)
        .toString()
        .split('\n')
        .map((line) => line.trim()),
    );
  const declared = (path: string, id: string | null | undefined): string[] =>
    reader.read(path, bytesOf(id)).map(({ name }) => name);
  // The new name can only stand where the old one stood, or in a file that is new.
  const changes = all.filter(
    ({ before: [id] }) => id === undefined || [...wanted].some((name) => bytesOf(id).includes(name)),
  );
  const oldNames = new Set(changes.flatMap(({ path, before }) => declared(path, before[0])));
  const newNames = new Set(
    changes.flatMap(({ path, after }) => declared(path, after)).filter((name) => !oldNames.has(name)),
  );
  const removedLines = new Map<string, string[]>();
  const fillers = new Map<string, Set<string>>();
  for (const change of newNames.size > 0 ? changes : []) {
    const [before, after] = [linesOf(change.before[0]), linesOf(change.after)];
    const wordsOf = (line: string, others: Set<string>): string[] =>
      others.has(line) || line.length > MAX_LINE_LENGTH ? [] : (line.match(WORD) ?? []);
    for (const line of before)
      for (const word of wordsOf(line, after))
        if (wanted.has(word)) getOrAdd(removedLines, word, () => []).push(withGap(line, word));
    for (const line of after)
      for (const word of wordsOf(line, before))
        if (newNames.has(word)) getOrAdd(fillers, withGap(line, word), () => new Set()).add(word);
  }
  return removals.map(({ name }) => {
    // A line that is only the name, as in a list of imports, would fit any new name.
    const lines = (removedLines.get(name) ?? []).filter((line) => /[\w(]/.test(line));
    const votes = groupBy(
      lines.flatMap((line) => [...(fillers.get(line) ?? [])]),
      (word) => word,
    );
    const [best, rival] = [...votes].sort((a, b) => b[1].length - a[1].length);
    if (!best || best[1].length === rival?.[1].length) return null;
    const isCertain =
      best[1].length * 2 > lines.length &&
      (areAlike(name, best[0]) || lines.some((line) => !BARE_OPENING.test(line)));
    // A guess that has nothing in common with the old name is nearly always wrong.
    return isCertain || areAlike(name, best[0]) ? { name: best[0], isCertain } : null;
  });
}

/** For each removal of a declaration, the new name that the commit put into the same lines, if there is one. */
export async function findNameSuccessors(
  { repo, surroundings, declarationReader: reader }: RepoView,
  removals: readonly DeclarationChange[],
): Promise<Map<DeclarationChange, NameSuccessor | null>> {
  const table = surroundings.cache.table<NameSuccessor | null>('successors', repo.checkout.commonDir);
  const keyOf = ({ commit, name }: DeclarationChange): string => `${commit.sha} ${name}`;
  const found = new Map(
    removals.map((removal) => [removal, removal.mayBeRenamed ? table.get(keyOf(removal)) : null]),
  );
  const byCommit = groupBy(found.keys(), (removal) =>
    found.get(removal) === undefined ? removal.commit : null,
  );

  // The commits are read in one go, and each is settled as soon as its last file has arrived.
  const waiting = new Map<string, { commit: LoggedCommit; changes: LoggedChange[]; unread: Set<string> }[]>();
  for (const commit of byCommit.keys()) {
    const changes = codeChanges(commit);
    const job = { commit, changes, unread: new Set(versionsIn(changes).map(([id]) => id)) };
    for (const id of changes.length <= MAX_FILES ? job.unread : []) getOrAdd(waiting, id, () => []).push(job);
  }
  const contents = new Map<string, Buffer>();
  await readContents(repo, waiting.keys(), (id, bytes) => {
    contents.set(id, Buffer.from(bytes));
    for (const { commit, changes, unread } of waiting.get(id) ?? []) {
      if (!unread.delete(id) || unread.size > 0) continue;
      const own = byCommit.get(commit) ?? [];
      vote(own, changes, contents, reader).forEach((successor, index) => {
        const removal = own[index] as DeclarationChange;
        found.set(removal, commit.sha === null ? successor : table.set(keyOf(removal), successor));
      });
    }
    for (const one of contents.keys())
      if (waiting.get(one)?.every(({ unread }) => unread.size === 0)) contents.delete(one);
  });
  return new Map([...found].map(([removal, successor]) => [removal, successor ?? null]));
}
