import { chunksBySize, getOrAdd, groupBy, unique } from '../../base/collections';
import { finishPaced } from '../../base/pace';
import type { Steps } from '../../base/pace';
import { codeChanges } from '../../repo/code/declaration-history';
import type { DeclarationChange } from '../../repo/code/declaration-history';
import { sourceIn } from '../../repo/code/declarations';
import type { DeclarationReader } from '../../repo/code/declarations';
import type { LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import { readChanges } from '../../repo/git/read-changes';
import type { Repo } from '../../repo/git/repo';
import type { Past, RepoView } from '../../references/repo-view';
import { isCode, isTest } from '../../repo/code/file-kinds';
import { declarationsOf } from '../../repo/code/name-differences';
import { differingPieces } from '../../repo/code/pieces';
import { wordScanner } from '../../repo/code/word-search';
import { Swaps } from './swaps';
import type { NameSuccessor } from './swaps';

export type { NameSuccessor };

/** A larger commit is a rewrite, in which lines do not come back as they were. */
const MAX_FILES = 400;
/** Commits are read in portions of about this many changes, so that few files are in memory at once. */
const CHANGES_AT_ONCE = 1500;

/** The changes that can show a rename: those of the project's own code and, for their call sites, of its tests. */
function changesToRead(commit: LoggedCommit): LoggedChange[] {
  const code = codeChanges(commit);
  const tests = commit.changes.filter(
    ({ path, before, after }) => before.length > 0 && after !== null && isCode(path) && isTest(path),
  );
  return code.length + tests.length <= MAX_FILES ? [...code, ...tests] : code;
}

/** A change, with the file before it and after it. */
interface Versions {
  readonly change: LoggedChange;
  readonly before: Buffer;
  readonly after: Buffer;
}

/** What a commit shows of the names that it removed. */
interface Traces {
  /** The changes in which a new name can stand: those to a piece that had an old one, and new files. By path. */
  readonly edits: Map<string, Versions>;
  /** The pieces that it took from the rest of the code. A name that they declare has only moved. */
  readonly otherLosses: Buffer[];
}

/** A commit of which this clone lacks a file is left out. */
async function readTraces(
  repo: Repo,
  commits: readonly (readonly [LoggedCommit, readonly DeclarationChange[]])[],
): Promise<Map<LoggedCommit, Traces>> {
  const traces = new Map(
    commits.map(([commit, removals]) => {
      const scan = wordScanner(unique(removals.map(({ name }) => name)));
      return [commit, { scan, edits: new Map<string, Versions>(), otherLosses: [] as Buffer[] }];
    }),
  );
  const changes = [...traces.keys()].map(changesToRead).flatMap((own) => (own.length > MAX_FILES ? [] : own));
  const unread = await readChanges(repo, changes, (change, sides) => {
    const [before, after] = sides as [Buffer, Buffer];
    const own = traces.get(change.commit);
    const { lost } = differingPieces(before, after);
    let hasName = change.before.length === 0;
    for (const run of lost) own?.scan(run, () => (hasName = true));
    if (hasName)
      own?.edits.set(change.path, { change, before: Buffer.from(before), after: Buffer.from(after) });
    else if (!isTest(change.path)) for (const run of lost) own?.otherLosses.push(Buffer.from(run));
  });
  for (const { commit } of unread) traces.delete(commit);
  return traces;
}

function* vote(
  commit: LoggedCommit,
  removals: readonly DeclarationChange[],
  traces: Traces,
  formerPaths: ReadonlyMap<string, string>,
  reader: DeclarationReader,
): Steps<(NameSuccessor | null)[]> {
  // The files arrive in git's order, which differs with the other commits that are read.
  const edits = changesToRead(commit).flatMap((change) => traces.edits.get(change.path) ?? []);
  const code = edits
    .filter(({ change }) => !isTest(change.path))
    .map(({ change: { path }, before, after }) => [sourceIn(path, before), sourceIn(path, after)] as const);
  const newNames = new Set<string>();
  for (const [before, after] of code) {
    for (const { name } of reader.readRuns(differingPieces(before, after).gained)) newNames.add(name);
    yield;
  }
  const oldCode = code.map(([before]) => before).concat(traces.otherLosses);
  for (const { name } of declarationsOf(newNames, oldCode, reader)) newNames.delete(name);
  if (newNames.size === 0) return removals.map(() => null);
  const linesOf = (bytes: Buffer): string[] => bytes.toString().split(/\r?\n/);
  const left = new Set(edits.map(({ change }) => formerPaths.get(change.path)));
  const swaps = new Swaps(new Set(removals.map(({ name }) => name)), newNames, reader);
  // A renamed file is one edit, and not a removal and an addition.
  for (const edit of edits.filter(({ change }) => !left.has(change.path))) {
    const { path } = edit.change;
    const formerPath = formerPaths.get(path);
    const { before } = traces.edits.get(formerPath ?? '') ?? edit;
    swaps.add({ path, formerPath, before: linesOf(before), after: linesOf(edit.after) });
    yield;
  }
  return removals.map(({ name }) => swaps.successorOf(name));
}

/** Of the files whose declarations went with them, those that were renamed in that commit: the old path of each new one. */
async function findRenamedFiles(
  { log, renames }: Past,
  removals: readonly DeclarationChange[],
): Promise<Map<LoggedCommit, Map<string, string>>> {
  const lost = removals.flatMap(({ commit, path }) =>
    log.removalsOf(path).filter((one) => one.commit === commit),
  );
  const byCommit = new Map<LoggedCommit, Map<string, string>>();
  for (const [{ commit }, { from, to, isCertain }] of await renames.renamesOf(unique(lost)))
    if (isCertain) getOrAdd(byCommit, commit, () => new Map<string, string>()).set(to, from);
  return byCommit;
}

/** For each removal of a declaration, the new name that the commit put into the same lines, if there is one. */
export async function findNameSuccessors(
  { repo, surroundings, declarationReader: reader }: RepoView,
  past: Past,
  removals: readonly DeclarationChange[],
): Promise<Map<DeclarationChange, NameSuccessor | null>> {
  const table = surroundings.cache.table<NameSuccessor | null>('successors', repo.checkout.commonDir);
  const keyOf = ({ commit, name }: DeclarationChange): string => `${commit.sha} ${name}`;
  // A commit may remove several declarations of one name, and rename only one of them.
  const mayBeRenamed = ({ name, commit }: DeclarationChange): boolean =>
    past.declarations.changesTo(name).some((one) => one.commit === commit && one.mayBeRenamed);
  const found = new Map(
    removals.map((removal) => [removal, mayBeRenamed(removal) ? table.get(keyOf(removal)) : null]),
  );
  const byCommit = groupBy(found.keys(), (removal) =>
    found.get(removal) === undefined ? removal.commit : null,
  );

  const renamed = await findRenamedFiles(past, [...byCommit.values()].flat());

  const newestFirst = [...byCommit].sort(([a], [b]) => a.index - b.index);
  for (const portion of chunksBySize(newestFirst, ([commit]) => commit.changes.length, CHANGES_AT_ONCE)) {
    for (const [commit, traces] of await readTraces(repo, portion)) {
      const own = byCommit.get(commit) ?? [];
      const voting = vote(commit, own, traces, renamed.get(commit) ?? new Map(), reader);
      const successors = await finishPaced(voting, () => repo.pace('Following names', 0, 0));
      for (const [index, removal] of own.entries()) {
        const successor = successors[index] ?? null;
        found.set(removal, commit.sha === null ? successor : table.set(keyOf(removal), successor));
      }
    }
  }
  return new Map([...found].map(([removal, successor]) => [removal, successor ?? null]));
}
