import { placeNotes } from '../placement';
import type { Workspace } from '../workspace';
import type { Note } from '../../document/notes/note';
import { checkReferences } from '../check';
import type { Drift } from '../../references/drift';
import { inScope } from '../../vault/listing';
import { readEarlierNotes } from './earlier-notes';
import { newlyBroken } from './new-references';
import { describeSince, findStart, hidesHistory } from './start';
import type { Since, Start } from './start';
import { checkFiles } from '../check-files';
import type { CheckReport } from '../check-files';
import { checkedRepo } from '../discover';

/** What `check` would have found in some earlier notes, before the change. Those about other repos are left out. */
async function checkAtStart(
  workspace: Workspace,
  { repo, commit }: Start,
  notes: readonly Note[],
  isLive: boolean,
): Promise<Map<Note, Drift | undefined>> {
  if (commit === null) return new Map();
  const isAudited = inScope(workspace.auditScope);
  const placements = await placeNotes(workspace.repos, notes);
  const subjects = notes.flatMap((note, index) => {
    const isAboutRepo =
      placements[index]?.repo === repo ||
      (note.fields.repo === null && (!isAudited(note.path) || repo.roles.vaultFolder !== null));
    const isTask = isAudited(note.path) && workspace.kindOf(note.path) === 'task';
    return isAboutRepo ? { note, isTask, isLive, repo } : [];
  });
  const comparisons = new Map([[repo, { after: { kind: 'commit', sha: commit } as const }]]);
  const drifts = await checkReferences(workspace, subjects, { comparisons });
  return new Map(subjects.map(({ note }, index) => [note, drifts[index]]));
}

/** `check`, without what was already wrong when HEAD left a revision. */
export async function checkSince(
  workspace: Workspace,
  ref: string,
  paths: readonly string[] = [],
): Promise<CheckReport & { readonly since: Since }> {
  const start = await findStart(checkedRepo(workspace) ?? workspace.repos.require(), ref);
  const { report, files } = await checkFiles(workspace, { paths });
  const uncheckedPaths = new Set(report.unchecked.map(({ path }) => path));
  if (report.broken.length + uncheckedPaths.size === 0) return { ...report, since: describeSince(start, []) };

  const earlier = await readEarlierNotes(workspace, start);
  const faulty = files.filter(({ path, broken }) => broken.length > 0 || uncheckedPaths.has(path));
  const versions = await Promise.all(faulty.map(({ note }) => earlier.versionOf(note)));
  const existing = versions.filter((note) => note !== null);
  const drifts = await checkAtStart(earlier.workspace, start, existing, paths.length > 0);

  const fresh = new Set(
    faulty.flatMap(({ note, broken }, index) => {
      const version = versions[index];
      return newlyBroken(
        note,
        broken,
        version ? { note: version, broken: drifts.get(version)?.broken ?? null } : null,
      );
    }),
  );
  const unchecked = report.unchecked.filter(({ path, reason }) => {
    const version = versions[faulty.findIndex((file) => file.path === path)];
    const drift = version && drifts.get(version);
    // The file cannot be read, or is new, or is about another repo.
    if (!drift) return earlier.changedPaths.has(path);
    return drift.obstacle?.message !== reason || hidesHistory(drift.obstacle);
  });
  const older = [
    ...report.broken.filter((reference) => !fresh.has(reference)),
    ...report.unchecked.filter((file) => !unchecked.includes(file)),
  ];
  return {
    ...report,
    broken: report.broken.filter((reference) => fresh.has(reference)),
    unchecked,
    since: describeSince(
      start,
      older.map(({ path }) => path),
    ),
  };
}
