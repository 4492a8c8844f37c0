import type { WorkTree } from '../../repo/code/snapshot';
import { changesIn, stepOf } from '../../repo/git/diffs';
import { listCommits } from '../../repo/git/history';
import type { Repo } from '../../repo/git/repo';
import { unique } from '../../base/collections';
import type { Blamed } from './blame';
import { hunksBetween } from './hunks';
import type { Diagnostic } from '../../references/diagnostic';

export function namesOf({ kind, text }: Diagnostic): string[] {
  return kind === 'name' || kind === 'value' ? [text] : kind === 'command' ? (text.match(/\w+$/) ?? []) : [];
}

/** For each broken reference, the commit that broke it, and the change from just before that commit until now. */
export async function traceBroken(
  repo: Repo,
  workTree: WorkTree,
  broken: readonly Diagnostic[],
): Promise<Map<Diagnostic, Blamed>> {
  const shas = unique(broken.flatMap(({ removed_by: sha }) => sha ?? []));
  const commits = shas.length > 0 ? await listCommits(repo.git, shas, ['--no-walk']) : [];
  const [changes, headFiles] = await Promise.all([changesIn(repo, commits.map(stepOf)), repo.headTree()]);
  const sides = broken
    .filter(({ kind, diff }) => kind !== 'statement' || diff !== undefined)
    .filter(
      ({ status, removed_by: sha, target }) =>
        sha !== null || (status !== 'missing' && headFiles.has(target)),
    )
    .map((reference) => {
      const { target, moved_to: movedTo, removed_by: sha } = reference;
      const index = commits.findIndex((commit) => commit.sha === sha);
      const id =
        sha === null ? headFiles.get(target) : changes[index]?.find(({ path }) => path === target)?.before;
      return {
        reference,
        commit: commits[index],
        after: workTree.file(movedTo ?? target),
        before: workTree.blob(target, id),
      };
    });
  await repo.blobs.load(sides.flatMap(({ before }) => before?.blobId ?? []));
  return new Map(
    sides.map(({ reference, commit, before, after }) => {
      const focus = { before: null, after: null, names: namesOf(reference) };
      const hunks = before?.text ? hunksBetween(reference.target, before.text, after?.text ?? '', focus) : [];
      return [reference, { commits: commit ? [commit] : [], hunks, isUncommitted: !commit }];
    }),
  );
}
