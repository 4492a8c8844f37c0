import { contentKey } from '../../base/cache';
import { stamp } from '../../document/notes/dates';
import { GitFailure, orFailure } from '../../repo/git/git';
import { listCommits } from '../../repo/git/history';
import { subjectOf } from '../../repo/git/messages';
import { isStored } from '../../repo/git/revision';
import type { Code } from '../../review/evidence/code';
import type { EvidenceChange } from '../../review/evidence/watch';
import { getOrAdd } from '../../base/collections';
import type { Watched } from './states';

/** What a person needs to know of changed evidence. */
export interface ChangeStory {
  readonly diff: string;
  /** The commit that changed it. Null for uncommitted changes, and where history does not show it. */
  readonly commit: { readonly sha: string; readonly subject: string; readonly date: string } | null;
  /** History shows the evidence as the reader saw it, and then the change. */
  readonly isTraced: boolean;
}

const subjects = new WeakMap<Code, Map<string, Promise<string>>>();

function readSubject(code: Code, sha: string): Promise<string> {
  return getOrAdd(
    getOrAdd(subjects, code, () => new Map<string, Promise<string>>()),
    sha,
    async () => subjectOf((await listCommits(code.view.repo.git, [sha], ['--no-walk']))[0]?.message ?? ''),
  );
}

async function tell(code: Code, change: EvidenceChange): Promise<ChangeStory> {
  const [{ findCause }, { diffOf }] = await Promise.all([
    import('../../review/evidence/cause'),
    import('../../review/evidence/diff'),
  ]);
  const [cause, diff] = await Promise.all([findCause(code, change), diffOf(code, change)]);
  const sha = cause?.sha ?? null;
  const commit =
    cause && sha !== null ? { sha, subject: await readSubject(code, sha), date: stamp(cause.time) } : null;
  return { diff, commit, isTraced: cause !== null };
}

/** Where git fails, a report goes without the story: that the evidence changed is known all the same. */
async function storyOfChange(code: Code, change: EvidenceChange): Promise<ChangeStory> {
  const table = code.table<ChangeStory>('review-changes');
  const key = contentKey(JSON.stringify(change), code.revision.commit ?? '');
  const story = table.get(key) ?? (await orFailure(tell(code, change)));
  if (story instanceof GitFailure) return { diff: '', commit: null, isTraced: true };
  const isLasting = !code.view.repo.isShallow && (change.kind !== 'quote' || isStored(change.blob ?? ''));
  return isLasting && !table.has(key) ? table.set(key, story) : story;
}

/** The diff of all the changed evidence of a block, with the latest commit that had a part in it. */
export async function storyOf({ code, changes }: Watched): Promise<ChangeStory> {
  const stories = code ? await Promise.all(changes.map((change) => storyOfChange(code, change))) : [];
  const traced = stories.filter(({ isTraced }) => isTraced);
  const dateOf = ({ commit }: ChangeStory): number => (commit ? Date.parse(commit.date) : Number.MAX_VALUE);
  return {
    diff: [...new Set(stories.map(({ diff }) => diff))].join('\n'),
    commit: traced.toSorted((a, b) => dateOf(b) - dateOf(a))[0]?.commit ?? null,
    isTraced: traced.length > 0,
  };
}
