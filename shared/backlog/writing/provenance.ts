import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { placeNotes } from '../../engine/placement';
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

/** Turns a revision such as `HEAD` into a full SHA in the note's repo. One that git does not know is returned as typed. */
export async function resolveRevision(
  workspace: Workspace,
  note: Note,
  typed: string,
): Promise<{ commit: string; repo: Repo | null }> {
  const prefix = parseCommit(typed);
  const asked = prefix === null ? note : { ...note, fields: { ...note.fields, commit: prefix } };
  const [placement] = await placeNotes(workspace.repos, [asked]);
  const repo = placement?.repo ?? null;
  if (prefix !== null) return { commit: placement?.sha ?? prefix, repo: placement?.sha ? repo : null };
  const candidates =
    typed.trim() === '' ? [] : repo ? [repo] : note.fields.repo === null ? workspace.repos.known : [];
  const found: { commit: string; repo: Repo }[] = [];
  for (const one of candidates) {
    const commit = (await resolveCommits(one.git, [typed])).get(typed);
    if (commit) found.push({ commit, repo: one });
  }
  if (found.length <= 1) return found[0] ?? { commit: typed, repo: null };
  throw new GuardError(
    'UsageError',
    `"${oneLine(typed, 80)}" is a commit in ${found.map((one) => one.repo.name).join(' and in ')}`,
    'Say which with --repo NAME, or give the note a source_repo.',
  );
}
