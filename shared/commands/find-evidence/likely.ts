import type { Workspace } from '../../audit/workspace';
import { suggestCommits } from '../../evidence/suggestions';
import type { Note } from '../../notes/note';
import type { HOW } from './wording';

export interface LikelyCommit {
  readonly sha: string;
  readonly subject: string;
  readonly repo: string;
  readonly how: keyof typeof HOW;
}

/** `suggestCommits`, in the shape that the plugin's dialog takes. */
export async function likelyCommits(workspace: Workspace, note: Note, limit = 5): Promise<LikelyCommit[]> {
  const suggestions = (await suggestCommits(workspace, [note], limit)).get(note) ?? [];
  return suggestions.map(({ source_commit: sha, subject, source_repo: repo, tie }) => ({
    sha,
    subject,
    repo,
    how: tie === 'names_id' || tie === 'turned_done' ? tie : 'alike',
  }));
}
