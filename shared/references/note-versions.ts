import { unique } from '../base/collections';
import type { ChangeLog, LoggedChange } from '../repo/git/change-log';
import type { Renames } from '../repo/git/renames';

const INSTRUCTIONS = /(?:^|\/)(?:(?:AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md|\.cursorrules)$/;

/**
 * The earlier changes to the instructions that a new file took over. When CLAUDE.md becomes AGENTS.md, the old file
 * usually stays as a symlink or a pointer, so git sees no rename.
 */
function takenOverBy({ path, commit }: LoggedChange, log: ChangeLog): LoggedChange[] {
  if (!INSTRUCTIONS.test(path)) return [];
  const earlier = log.ancestorsOf(commit);
  return commit.changes
    .filter((other) => other.before.length > 0 && INSTRUCTIONS.test(other.path))
    .flatMap((other) => log.changesTo(other.path))
    .filter((change) => change.commit !== commit && earlier.has(change.commit));
}

/** For each note, the committed changes that made its versions, oldest first, followed through renames. */
export async function readNoteVersions(
  log: ChangeLog,
  renames: Renames,
  paths: readonly string[],
): Promise<Map<string, LoggedChange[]>> {
  const found = new Map(paths.map((path) => [path, new Set<LoggedChange>()]));
  let trails = [...found].map(([path, all]) => ({ all, changes: log.changesTo(path) }));
  while (trails.length > 0) {
    const additions = trails.flatMap(({ all, changes }) => {
      const unseen = changes.filter((change) => change.after !== null && !all.has(change));
      for (const change of unseen) all.add(change);
      return unseen.filter(({ before }) => before.length === 0).map((change) => ({ all, change }));
    });
    const origins = await renames.originsOf(unique(additions.map(({ change }) => change)));
    trails = additions.flatMap(({ all, change }) => {
      const origin = origins.get(change);
      if (origin === undefined) return { all, changes: takenOverBy(change, log) };
      // Another note may have taken the old path since.
      const earlier = log.ancestorsOf(change.commit);
      const isEarlier = ({ commit }: LoggedChange): boolean => earlier.has(commit);
      const changes = log.changesTo(origin);
      const isReused = changes.some((one) => one.before.length === 0 && !isEarlier(one));
      return { all, changes: isReused ? changes.filter(isEarlier) : changes };
    });
  }
  const oldestFirst = (all: Set<LoggedChange>): LoggedChange[] =>
    [...all].filter(({ commit }) => commit.sha !== null).sort((a, b) => b.commit.index - a.commit.index);
  return new Map([...found].map(([path, all]) => [path, oldestFirst(all)]));
}
