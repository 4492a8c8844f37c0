import { unique } from '../base/collections';
import { eachPaced } from '../base/pace';
import type { Baseline } from '../repo/code/baselines';
import type { DeclarationChange } from '../repo/code/declaration-history';
import { findDeclarations, MAX_FILES_FOR_NAME } from '../repo/code/find-names';
import type { CommitSet } from '../repo/git/ancestry';
import type { ChangedName } from '../references/drift';
import type { RepoView } from '../references/repo-view';
import type { ReadSubject } from '../references/subject';

/** A task, with the names that it quotes and the files that it names. */
export interface Quoting {
  readonly subject: ReadSubject;
  readonly baseline: Baseline;
  /** The commit that brought the note's date. What was committed together with it is no news to the note. */
  readonly datedIn: string | undefined;
  readonly names: readonly string[];
  readonly files: readonly string[];
}

/**
 * The quoted names whose signature or value differs from the baseline. An uncommitted change counts only when
 * asked for, because `verify` could not clear it: a baseline is a commit.
 */
export async function findChangedNames(
  view: RepoView,
  tasks: readonly Quoting[],
  countsUncommitted: boolean,
): Promise<Map<ReadSubject, ChangedName[]>> {
  const changed = new Map<ReadSubject, ChangedName[]>();
  const behind = tasks.filter(
    ({ names, baseline: { sha, position } }) =>
      names.length > 0 && sha !== null && (countsUncommitted || position.behind > 0),
  );
  if (behind.length === 0) return changed;
  const { pace, cache } = view.surroundings;
  const { baseline: oldest } = behind.reduce((a, b) =>
    a.baseline.position.lineIndex > b.baseline.position.lineIndex ? a : b,
  );
  const [past, { revision }, filesWithName] = await Promise.all([
    view.declarationsSince(unique(behind.flatMap(({ baseline }) => baseline.sha ?? [])), oldest.joinsAt),
    view.present(),
    view.filesWithName(),
  ]);
  const seenBy = new Map<Quoting, CommitSet>();
  await eachPaced(behind, 'Reading history', pace, (task) => {
    const commit = past.log.find(task.baseline.sha ?? '');
    if (commit) seenBy.set(task, past.log.ancestorsOf(commit));
  });
  await past.declarations.load(
    [...seenBy].flatMap(([{ names }, seen]) => names.map((name) => ({ name, seen }))),
  );

  const suspects: { task: Quoting; changes: DeclarationChange[] }[] = [];
  await eachPaced([...seenBy], 'Comparing declarations', pace, ([task, seen]) => {
    const counts = ({ commit, form, after }: DeclarationChange): boolean =>
      after !== null &&
      (form === 'function' || form === 'constant') &&
      !seen.has(commit) &&
      commit.sha !== task.datedIn &&
      (countsUncommitted || commit.sha !== null);
    for (const name of task.names) {
      const changes = past.declarations.changesTo(name).filter(counts);
      if (changes.length > 0) suspects.push({ task, changes });
    }
  });
  const names = unique(suspects.flatMap(({ changes }) => changes[0]?.name ?? []));
  const declarations = await findDeclarations(
    view.repo,
    revision,
    new Map(names.map((name) => [name, filesWithName.get(name) ?? []])),
    cache,
  );
  await eachPaced(suspects, 'Comparing declarations', pace, ({ task, changes }) => {
    const name = changes[0]?.name ?? '';
    const all = (declarations.get(name) ?? []).filter(({ form }) => form === changes[0]?.form);
    // Where several files declare the name, only one that the task names can be the one that it means.
    const isUnique =
      unique(all.map(({ path }) => path)).length === 1 &&
      (filesWithName.get(name)?.length ?? 0) < MAX_FILES_FOR_NAME;
    const first = changes.findLast(({ path }) => isUnique || task.files.includes(path));
    const now = all.filter(({ path }) => isUnique || path === first?.path);
    if (!first || !now[0] || now.some(({ text }) => text === first.before)) return;
    changed.set(task.subject, [
      ...(changed.get(task.subject) ?? []),
      { name, path: now[0].path, before: first.before, after: now[0].text },
    ]);
  });
  return changed;
}
