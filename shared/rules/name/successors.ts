import { getOrAdd, groupBy, unique } from '../../base/collections';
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

/**
 * For each commit, the changes in which a new name can have taken the place of a removed one: those to a piece that
 * had the old name, and new files.
 */
async function readEdits(
  repo: Repo,
  removals: readonly DeclarationChange[],
): Promise<{ byCommit: Map<LoggedCommit, Versions[]>; unread: Set<LoggedCommit> }> {
  const scanners = new Map(
    [...groupBy(removals, ({ commit }) => commit)].map(([commit, own]) => [
      commit,
      wordScanner(unique(own.map(({ name }) => name))),
    ]),
  );
  const changes = [...scanners.keys()]
    .map(changesToRead)
    .flatMap((own) => (own.length > MAX_FILES ? [] : own));
  const edits = new Map<LoggedChange, Versions>();
  const unread = await readChanges(repo, changes, (change, sides) => {
    const [before, after] = sides as [Buffer, Buffer];
    let hasName = change.before.length === 0;
    for (const run of differingPieces(before, after).lost)
      scanners.get(change.commit)?.(run, () => (hasName = true));
    if (hasName) edits.set(change, { change, before: Buffer.from(before), after: Buffer.from(after) });
  });
  return {
    byCommit: groupBy(
      changes.flatMap((change) => edits.get(change) ?? []),
      ({ change }) => change.commit,
    ),
    unread: new Set([...unread].map(({ commit }) => commit)),
  };
}

function* vote(
  removals: readonly DeclarationChange[],
  edits: readonly Versions[],
  formerPaths: ReadonlyMap<string, string>,
  reader: DeclarationReader,
): Steps<(NameSuccessor | null)[]> {
  const code = edits
    .filter(({ change }) => !isTest(change.path))
    .map(({ change: { path }, before, after }) => [sourceIn(path, before), sourceIn(path, after)] as const);
  const newNames = new Set<string>();
  for (const [before, after] of code) {
    for (const { name } of reader.readRuns(differingPieces(before, after).gained)) newNames.add(name);
    yield;
  }
  const oldCode = code.map(([before]) => before);
  for (const { name } of declarationsOf(newNames, oldCode, reader)) newNames.delete(name);
  if (newNames.size === 0) return removals.map(() => null);
  const linesOf = (bytes: Buffer): string[] => bytes.toString().split(/\r?\n/);
  const byPath = new Map(edits.map((edit) => [edit.change.path, edit]));
  const left = new Set(edits.map(({ change }) => formerPaths.get(change.path)));
  const swaps = new Swaps(new Set(removals.map(({ name }) => name)), newNames, reader);
  // A renamed file is one edit, and not a removal and an addition.
  for (const edit of edits.filter(({ change }) => !left.has(change.path))) {
    const { path } = edit.change;
    const formerPath = formerPaths.get(path);
    const { before } = byPath.get(formerPath ?? '') ?? edit;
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

  let changeCount = 0;
  const portions = groupBy(
    [...byCommit].sort(([a], [b]) => a.index - b.index),
    ([commit]) => Math.floor((changeCount += commit.changes.length) / CHANGES_AT_ONCE),
  );
  for (const portion of portions.values()) {
    const edits = await readEdits(
      repo,
      portion.flatMap(([, own]) => own),
    );
    for (const [commit, own] of portion.filter(([one]) => !edits.unread.has(one))) {
      const voting = vote(own, edits.byCommit.get(commit) ?? [], renamed.get(commit) ?? new Map(), reader);
      const successors = await finishPaced(voting, () => repo.pace('Following names', 0, 0));
      for (const [index, removal] of own.entries()) {
        const successor = successors[index] ?? null;
        found.set(removal, commit.sha === null ? successor : table.set(keyOf(removal), successor));
      }
    }
  }
  return new Map([...found].map(([removal, successor]) => [removal, successor ?? null]));
}
