import { shortSha } from '../../base/text';
import { isSameCommit, parseCommit } from '../../document/notes/identifiers';
import { isContainedIn } from '../../repo/git/containment';
import type { Assessment } from '../audit/assessment';
import type { SearchResult } from '../evidence/matches';
import type { Match } from '../evidence/search';
import { canComplete } from '../state/completion';
import type { GatePolicy } from '../state/completion';

/** The matches that the gate will call verified once they have landed, best first. */
export async function usableMatches(
  { note, facts }: Assessment,
  { matches }: SearchResult,
): Promise<Match[]> {
  const baseline = parseCommit(note.fields.baselineCommit ?? '');
  const usable = matches.filter(({ commit }) => !(baseline && isSameCommit(commit.sha, baseline)));
  const { commit: trace } = facts.proof;
  if (trace?.kind !== 'reverted' || !facts.placement.repo) return usable;
  const history = await facts.placement.repo.history({ since: -Infinity });
  const revert = history.commits.get(trace.by);
  return usable.filter(({ commit }) => revert && isContainedIn(history, revert, commit.sha));
}

/** The match to record for a done note, or why there is none. It has landed, or is on the branch that is checked out. */
export async function chooseMatch(
  assessment: Assessment,
  searched: SearchResult,
  policy: GatePolicy,
): Promise<Match | string> {
  const { note, facts, verdict } = assessment;
  // That commit may well be the work, and another would hide that it has not landed.
  if (verdict?.evidence === 'unmerged') return `${verdict.reason}; merge it, or run git fetch`;
  const passesUnmerged = ({ commit }: Match): boolean =>
    canComplete(
      { status: note.fields.status, source_commit: commit.sha },
      { commit: { kind: 'unmerged', branch: '' } },
      policy,
    ).allowed;
  const usable = await usableMatches(assessment, searched);
  const best = usable.find((match) => match.isLanded || (match.isInHead && passesUnmerged(match)));
  if (best) return best;
  if (facts.proof.commit?.kind === 'reverted')
    return `${verdict?.reason}, and no later commit does the work again`;
  if (searched.obstacle) return `${searched.obstacle.message}. ${searched.obstacle.hint}`;
  const unlanded = searched.matches.find(({ isLanded }) => !isLanded);
  return unlanded
    ? `commit ${shortSha(unlanded.commit.sha)} matches, but has not landed`
    : 'no landed commit that changes code names it or turned it done';
}
