import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { hasOwnRepo, placeNote } from '../../engine/placement';
import type { Workspace } from '../../engine/workspace';
import { resolveCommits } from '../../repo/git/refs';
import type { Repo } from '../../repo/git/repo';
import type { Patch } from '../../document/notes/edit';
import type { Note } from '../../document/notes/note';
import { parseCommit } from '../../document/notes/identifiers';

/** A commit or a path means nothing without its repo, so a note outside that repo is given the repo's name too. */
export function repoPatch(note: Note, repo: Repo | null): Patch {
  return repo && note.fields.repo === null && repo.roles.vaultFolder === null
    ? { source_repo: repo.name }
    : {};
}

export function commitPatch(note: Note, repo: Repo | null, sha: string): Patch {
  return { ...repoPatch(note, repo), source_commit: sha };
}

/** A commit that a person gave for a note. */
export interface GivenCommit {
  /** The full SHA. A revision that git does not know stays as it was typed. */
  readonly commit: string;
  /** The repo that has it. Null when that is not one in which the note's work can be. */
  readonly repo: Repo | null;
  /** The note's own repo, and the one that has the commit, where those differ. */
  readonly foreign?: { readonly repo: string; readonly foundIn: string };
}

/** Turns a revision such as `HEAD` into a full SHA. Where a note has a repo of its own, only that repo counts. */
export async function resolveRevision({ repos }: Workspace, note: Note, typed: string): Promise<GivenCommit> {
  const before = await placeNote(repos, note);
  const prefix = parseCommit(typed);
  if (prefix !== null) {
    const name = note.fields.repo ?? (before.repo && hasOwnRepo(before) ? before.repo.name : null);
    const fields = { ...note.fields, repo: name, commit: prefix };
    const { repo, sha, foundIn } = await placeNote(repos, { ...note, stage: 'done', fields });
    if (sha !== null) return { commit: sha, repo };
    return { commit: prefix, repo: null, ...(repo && foundIn && { foreign: { repo: repo.name, foundIn } }) };
  }
  const candidates = before.repo
    ? [before.repo]
    : note.fields.repo === null && before.obstacle?.cause !== 'repo_not_found'
      ? repos.known
      : [];
  const found: { commit: string; repo: Repo }[] = [];
  for (const repo of typed.trim() === '' ? [] : candidates) {
    const commit = (await resolveCommits(repo.git, [typed])).get(typed);
    if (commit) found.push({ commit, repo });
  }
  if (found.length <= 1) return found[0] ?? { commit: typed, repo: null };
  throw new GuardError(
    'UsageError',
    `"${oneLine(typed, 80)}" is a commit in ${found.map((one) => one.repo.name).join(' and in ')}`,
    'Say which with --repo NAME, or give the note a source_repo.',
  );
}
