import { unique } from '../../base/collections';
import type { ChangeLog, LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import type { Code } from './code';
import type { EvidenceChange } from './watch';

/** Whether a version of a file, or its absence, is as the reader saw it. */
type Test = (blob: string | null) => Promise<boolean>;

const MAX_VERSIONS = 300;
const VERSIONS_AT_ONCE = 10;
const MAX_FILES = 20;

/** The newest change that took a file from what the reader saw to something else. */
async function findTurn(code: Code, all: readonly LoggedChange[], isAsSeen: Test): Promise<LoggedCommit[]> {
  const changes = all.slice(0, MAX_VERSIONS);
  for (const [index, { commit, before }] of changes.entries()) {
    if (index % VERSIONS_AT_ONCE === 0)
      await code.load(changes.slice(index, index + VERSIONS_AT_ONCE).flatMap((change) => change.before));
    // Where a shallow clone is cut off, a commit seems to add every file.
    if (commit.sha !== null && code.view.repo.shallowEdge.has(commit.sha)) break;
    const verdicts = await Promise.all((before.length === 0 ? [null] : before).map(isAsSeen));
    if (verdicts.every(Boolean)) return [commit];
  }
  return [];
}

/** The commit that made a file or a folder, or that removed it. */
function findComingOrGoing(code: Code, log: ChangeLog, path: string, isAdded: boolean): LoggedCommit[] {
  const files = path.endsWith('/') ? [...log.paths].filter((one) => one.startsWith(path)) : [path];
  const commits = files
    .flatMap((file) =>
      isAdded ? (log.changesTo(file).find(({ before }) => before.length === 0) ?? []) : log.removalsOf(file),
    )
    .map(({ commit }) => commit)
    .filter(({ sha }) => sha === null || !code.view.repo.shallowEdge.has(sha))
    .sort((a, b) => a.index - b.index);
  return isAdded ? commits.slice(-1) : commits.slice(0, 1);
}

async function findTurns(code: Code, log: ChangeLog, change: EvidenceChange): Promise<LoggedCommit[]> {
  if (change.kind === 'glob')
    return [
      ...change.added.slice(0, MAX_FILES).flatMap((path) => findComingOrGoing(code, log, path, true)),
      ...change.removed.slice(0, MAX_FILES).flatMap((path) => findComingOrGoing(code, log, path, false)),
    ];
  if (change.kind === 'quote') {
    const { evidence, target } = change;
    return findTurn(
      code,
      unique([target, evidence.path]).flatMap((path) => log.changesTo(path)),
      async (blob) => blob !== null && ((await code.countQuote(blob, evidence)) ?? 0) >= evidence.count,
    );
  }
  const turns = change.files.slice(0, MAX_FILES).map(({ path, before }) =>
    findTurn(code, log.changesTo(path), async (blob) => {
      const lines = blob === null ? [] : await code.searcher.linesIn(change.evidence.grep, blob);
      const hashes = lines?.map(({ hash }) => hash).sort();
      return hashes?.join() === (before?.lines ?? []).toSorted().join();
    }),
  );
  return (await Promise.all(turns)).flat();
}

/** The latest commit that changed the evidence, or the uncommitted changes. Null where history does not show it. */
export async function findCause(code: Code, change: EvidenceChange): Promise<LoggedCommit | null> {
  const turns = await findTurns(code, (await code.view.past()).log, change);
  return turns.sort((a, b) => a.index - b.index)[0] ?? null;
}
