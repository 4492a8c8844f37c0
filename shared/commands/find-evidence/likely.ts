import { isInside } from '../../base/globs';
import type { Workspace } from '../../audit/workspace';
import { changesIn, stepOf } from '../../git/diffs';
import { GitFailure, orFailure } from '../../git/git';
import type { Commit } from '../../git/history';
import { subjectOf } from '../../git/messages';
import type { Repo } from '../../git/repo';
import { findStandingReverts } from '../../git/reverts';
import type { Note } from '../../notes/note';
import { parseEntry } from '../../code/entry';
import { mentionsOf } from '../../references/mentions';
import { mayHoldWork } from './clues';
import { findMatches, reposOf } from './matches';
import type { How } from './search';

export interface LikelyCommit {
  readonly sha: string;
  readonly subject: string;
  readonly repo: string;
  /** The last two are offers for a person to judge, and never evidence by themselves. */
  readonly how: How | 'changes_named_path' | 'recent';
}

/** Someone is waiting for the answer, so the note's file is followed only this many commits back. */
const DEPTH = 2000;
const RECENT = 50;

function offer(repo: Repo, { sha, message }: Commit, how: LikelyCommit['how']): LikelyCommit {
  return { sha, subject: subjectOf(message), repo: repo.name, how };
}

/** The latest commits that change code, those that change what the note names first. */
async function recentWork(repo: Repo, note: Note): Promise<LikelyCommit[]> {
  const history = await repo.history({});
  const commits = history.line.slice(0, RECENT).filter((commit) => mayHoldWork(history, commit));
  const [changes, reverts] = await Promise.all([
    changesIn(repo.git, commits.map(stepOf)),
    findStandingReverts(repo, history, commits),
  ]);
  const entries = [...note.fields.sources, ...note.fields.doneWhen].map((typed) => parseEntry(typed).target);
  const named = [...entries, ...mentionsOf(note).paths];
  const offers = commits.flatMap((commit, index) => {
    const code = changes[index]?.filter(({ path }) => repo.counts(path)) ?? [];
    if (code.length === 0 || reverts.has(commit)) return [];
    const isNamed =
      commit.parents.length > 0 && code.some(({ path }) => named.some((at) => isInside(path, at)));
    return offer(repo, commit, isNamed ? 'changes_named_path' : 'recent');
  });
  return offers.sort((a, b) => Number(a.how === 'recent') - Number(b.how === 'recent'));
}

/** The commits that may have done a note's work, open or done, likeliest first. Empty when git cannot say. */
export async function likelyCommits(workspace: Workspace, note: Note, limit = 5): Promise<LikelyCommit[]> {
  const { matches } = (await findMatches(workspace, [note], DEPTH))(note);
  const [repo] = reposOf(workspace, note);
  const recent = repo && matches.length < limit ? await orFailure(recentWork(repo, note)) : [];
  return [
    ...matches.map((match) => offer(match.repo, match.commit, match.how)),
    ...(recent instanceof GitFailure ? [] : recent),
  ]
    .filter(({ sha }, index, all) => all.findIndex((other) => other.sha === sha) === index)
    .slice(0, limit);
}
