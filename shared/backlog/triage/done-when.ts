import { oneLine } from '../../base/text';
import { ABSENT, filesOf, fingerprint, UNREADABLE } from '../../repo/code/fingerprint';
import type { Source } from '../../repo/code/locate';
import type { Snapshot } from '../../repo/code/snapshot';
import type { ChangeLog, LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import type { Note } from '../../document/notes/note';
import type { Condition } from '../state/triage';
import type { DefaultBranch } from './default-branch';

/** One entry of one note's `done_when`. */
export interface Goal {
  readonly note: Note;
  readonly source: Source;
}

export interface GoalState {
  readonly condition: Condition;
  /** The commit since which it has been there. */
  readonly addedBy: LoggedCommit | null;
}

function conditionOf({ note, source }: Goal, files: Snapshot): Condition {
  const { typed, path, symbol, lines, outliner, workTree } = source;
  const unknown = (cause: string): Condition => ({ typed, state: 'unknown', cause });
  if (filesOf(source, files, workTree.pathOf(note)).length === 0) return { typed, state: 'absent' };
  if (lines) return unknown(`${oneLine(typed)} is a line range, which any text can fill`);
  if (symbol === null) return { typed, state: 'present' };
  if (!outliner) return unknown(`symbols are not read in the language of ${path}`);
  const hash = fingerprint(source, files, null);
  if (hash === UNREADABLE) return unknown(`${path} cannot be read`);
  return { typed, state: hash === ABSENT ? 'absent' : 'present' };
}

/** For a folder or a glob, it is the commit that added the first of its files. */
function addingCommit({ note, source }: Goal, files: Snapshot, log: ChangeLog): LoggedCommit | null {
  const { symbol, outliner, workTree } = source;
  const hasEntry = (path: string, blob: string): boolean =>
    symbol === null || !outliner || !!workTree.blob(path, blob)?.outline(outliner)?.find(symbol);
  const adds = ({ path, before, after }: LoggedChange): boolean =>
    after !== null && hasEntry(path, after) && !before.some((blob) => hasEntry(path, blob));
  const commits = filesOf(source, files, workTree.pathOf(note)).flatMap(
    (path) => log.changesTo(path).find(adds)?.commit ?? [],
  );
  return commits.sort((a, b) => b.index - a.index)[0] ?? null;
}

/** Looks for some entries in the default branch of their repo, in one batch. */
export async function checkGoals(
  { view }: DefaultBranch,
  goals: readonly Goal[],
): Promise<Map<Goal, GoalState>> {
  const [first] = goals;
  if (!first) return new Map();
  const { blobs } = view.repo;
  const { files: tree } = (await view.present()).revision;
  const files = first.source.workTree.tree(tree);
  const symbolPaths = (some: readonly Goal[]): string[] =>
    some.flatMap(({ source }) => (source.symbol === null ? [] : source.path));
  await blobs.load(symbolPaths(goals).flatMap((path) => tree.get(path) ?? []));
  const conditions = new Map(goals.map((goal) => [goal, conditionOf(goal, files)]));

  const reached = new Set(goals.filter((goal) => conditions.get(goal)?.state === 'present'));
  const log = reached.size > 0 ? (await view.past()).log : null;
  const versions = symbolPaths([...reached]).flatMap((path) => log?.changesTo(path) ?? []);
  await blobs.load(versions.flatMap(({ before, after }) => [...before, after ?? []].flat()));
  return new Map(
    [...conditions].map(([goal, condition]) => [
      goal,
      { condition, addedBy: log && reached.has(goal) ? addingCommit(goal, files, log) : null },
    ]),
  );
}
