import { getOrAdd, groupBy, unique } from '../../base/collections';
import { finishPaced } from '../../base/pace';
import type { Steps } from '../../base/pace';
import { Queue } from '../../base/queue';
import { codeChanges } from '../../repo/code/declaration-history';
import type { DeclarationChange } from '../../repo/code/declaration-history';
import type { DeclarationReader } from '../../repo/code/declarations';
import type { LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import { readContents } from '../../repo/git/revision';
import type { Past, RepoView } from '../../references/repo-view';
import { versionsIn } from '../../references/entry-history';
import { isCode, isTest } from '../../repo/code/file-kinds';
import { Swaps } from './swaps';
import type { NameSuccessor } from './swaps';

export type { NameSuccessor };

/** A larger commit is a rewrite, in which lines do not come back as they were. */
const MAX_FILES = 400;

/** The changes that can show a rename: those of the project's own code and, for their call sites, of its tests. */
function changesToRead(commit: LoggedCommit): LoggedChange[] {
  const code = codeChanges(commit);
  const tests = commit.changes.filter(
    ({ path, before, after }) => before.length > 0 && after !== null && isCode(path) && isTest(path),
  );
  return code.length + tests.length <= MAX_FILES ? [...code, ...tests] : code;
}

function* vote(
  removals: readonly DeclarationChange[],
  all: readonly LoggedChange[],
  formerPaths: ReadonlyMap<string, string>,
  contents: ReadonlyMap<string, Buffer>,
  reader: DeclarationReader,
): Steps<(NameSuccessor | null)[]> {
  const wanted = new Set(removals.map(({ name }) => name));
  const bytesOf = (id: string | null | undefined): Buffer => contents.get(id ?? '') ?? Buffer.alloc(0);
  const linesOf = (id: string | null | undefined): string[] => bytesOf(id).toString().split(/\r?\n/);
  const declared = (path: string, id: string | null | undefined): string[] =>
    isTest(path) ? [] : reader.read(path, bytesOf(id)).map(({ name }) => name);
  // The new name can only stand where the old one stood, or in a file that is new.
  const changes = all.filter(
    ({ before: [id] }) => id === undefined || [...wanted].some((name) => bytesOf(id).includes(name)),
  );
  const [oldNames, laterNames] = [new Set<string>(), new Set<string>()];
  for (const { path, before, after } of changes) {
    for (const name of declared(path, before[0])) oldNames.add(name);
    yield;
    for (const name of declared(path, after)) laterNames.add(name);
    yield;
  }
  const newNames = new Set([...laterNames].filter((name) => !oldNames.has(name)));
  if (newNames.size === 0) return removals.map(() => null);
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const left = new Set(changes.map(({ path }) => formerPaths.get(path)));
  const swaps = new Swaps(wanted, newNames, reader);
  // A renamed file is one edit, and not a removal and an addition.
  for (const { path, before, after } of changes.filter((change) => !left.has(change.path))) {
    const formerPath = formerPaths.get(path);
    const [id] = byPath.get(formerPath ?? '')?.before ?? before;
    swaps.add({ path, formerPath, before: linesOf(id), after: linesOf(after) });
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

  // The commits are read in one go, and each is settled as soon as its last file has arrived.
  const waiting = new Map<string, { commit: LoggedCommit; changes: LoggedChange[]; unread: Set<string> }[]>();
  for (const commit of byCommit.keys()) {
    const changes = changesToRead(commit);
    const job = { commit, changes, unread: new Set(versionsIn(changes).map(([id]) => id)) };
    for (const id of changes.length <= MAX_FILES ? job.unread : []) getOrAdd(waiting, id, () => []).push(job);
  }
  const contents = new Map<string, Buffer>();
  const settle = async (
    commit: LoggedCommit,
    changes: LoggedChange[],
    files: typeof contents,
  ): Promise<void> => {
    const own = byCommit.get(commit) ?? [];
    const successors = await finishPaced(
      vote(own, changes, renamed.get(commit) ?? new Map(), files, reader),
      () => repo.pace('Following names', 0, 0),
    );
    for (const [index, removal] of own.entries()) {
      const successor = successors[index] ?? null;
      found.set(removal, commit.sha === null ? successor : table.set(keyOf(removal), successor));
    }
  };
  const settling = new Queue();
  const settled: Promise<unknown>[] = [];
  await readContents(repo, waiting.keys(), (id, bytes) => {
    contents.set(id, Buffer.from(bytes));
    for (const { commit, changes, unread } of waiting.get(id) ?? []) {
      if (!unread.delete(id) || unread.size > 0) continue;
      const files = new Map(contents);
      settled.push(settling.run(() => settle(commit, changes, files)));
    }
    for (const one of contents.keys())
      if (waiting.get(one)?.every(({ unread }) => unread.size === 0)) contents.delete(one);
  });
  await Promise.all(settled);
  return new Map([...found].map(([removal, successor]) => [removal, successor ?? null]));
}
