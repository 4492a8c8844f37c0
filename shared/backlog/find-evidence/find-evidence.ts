import { compareText, oneLine, shortSha } from '../../base/text';
import type { Assessment } from '../audit/assessment';
import { judgeNotes } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import { BECAUSE_KEY } from '../evidence/keys';
import { searchHistory } from '../evidence/matches';
import type { SearchResult } from '../evidence/matches';
import type { How, Match } from '../evidence/search';
import { suggestFromSearch } from '../evidence/suggestions';
import type { Suggestion } from '../evidence/suggestions';
import { isContainedIn } from '../../repo/git/containment';
import type { Note } from '../../document/notes/note';
import { mergedPullRequest, subjectOf } from '../../repo/git/messages';
import type { Patch } from '../../document/notes/edit';
import { isSameCommit, parseCommit } from '../../document/notes/identifiers';
import type { Change } from '../../vault/vault';
import { findNotes } from '../../engine/notes/find';
import { tryEdit } from '../writing/note-change';
import { commitPatch } from '../writing/provenance';
import { changeOf } from '../../engine/writable';

export interface Found {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly source_repo: string;
  readonly source_commit: string;
  readonly source_pr: string | null;
  readonly how: How;
  readonly subject: string;
  /** The `source_commit` that the gate did not accept. The note keeps it as `replaced_commit`. */
  readonly replaces: string | null;
}

export interface NotFound {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly reason: string;
  /** Commits that may have done the work. They are never written. */
  readonly suggestions: readonly Suggestion[];
}

export interface EvidenceReport {
  readonly found: Found[];
  readonly not_found: NotFound[];
  readonly warnings: string[];
}

/** Why a note that was asked for by name needs no evidence; null when it does. */
function whyNotSought({ finding, verdict }: Assessment): string | null {
  if (!verdict)
    return `it is ${finding.state === 'fresh' || finding.state === 'stale' ? 'not done' : finding.state}`;
  return verdict.evidence === 'verified' && verdict.allowed ? 'its evidence is verified already' : null;
}

/** The best match that the gate will call verified, or why there is none. */
async function choose({ note, facts, verdict }: Assessment, searched: SearchResult): Promise<Match | string> {
  // That commit may well be the work, and another would hide that it has not landed.
  if (verdict?.evidence === 'unmerged') return `${verdict.reason}; merge it, or run git fetch`;
  const baseline = parseCommit(note.fields.baselineCommit ?? '');
  const usable = searched.matches.filter(
    ({ commit, isLanded }) => isLanded && !(baseline && isSameCommit(commit.sha, baseline)),
  );
  const { commit: trace } = facts.proof;
  if (trace?.kind === 'reverted' && facts.placement.repo) {
    const history = await facts.placement.repo.history({ since: -Infinity });
    const revert = history.commits.get(trace.by);
    const redone = usable.find(({ commit }) => revert && isContainedIn(history, revert, commit.sha));
    return redone ?? `${verdict?.reason}, and no later commit does the work again`;
  }
  const [best] = usable;
  if (best) return best;
  if (searched.obstacle) return `${searched.obstacle.message}. ${searched.obstacle.hint}`;
  const unlanded = searched.matches.find(({ isLanded }) => !isLanded);
  return unlanded
    ? `commit ${shortSha(unlanded.commit.sha)} matches, but has not landed`
    : 'no landed commit that changes code names it or turned it done';
}

function describe({ note }: Assessment, { repo, commit, how }: Match): Found {
  return {
    id: note.id,
    path: note.path,
    title: note.title,
    source_repo: repo.name,
    source_commit: commit.sha,
    source_pr: mergedPullRequest(commit.message)?.toString() ?? null,
    how,
    subject: subjectOf(commit.message),
    replaces: note.fields.commit,
  };
}

function patchFor({ note }: Assessment, { repo }: Match, found: Found): Patch {
  const isOnlyBaseline = found.replaces === note.fields.baselineCommit;
  return {
    ...commitPatch(note, repo, found.source_commit),
    source_pr: note.fields.pr === null ? (found.source_pr ?? undefined) : undefined,
    [BECAUSE_KEY]: note.properties.has(BECAUSE_KEY) ? null : undefined,
    replaced_commit: isOnlyBaseline ? undefined : (found.replaces ?? undefined),
  };
}

/** Without names, for every done note that the gate would refuse. */
export async function planEvidence(
  workspace: Workspace,
  names: readonly string[],
  now: Date,
): Promise<{ data: EvidenceReport; plan: Change[] }> {
  const named = names.length > 0 ? await findNotes(workspace, names) : null;
  const subjects =
    named ?? (await workspace.notes.all(workspace.scope)).filter(({ stage }) => stage === 'done');
  const { assessments } = await judgeNotes(workspace, now, subjects);
  const sought = assessments
    .filter((one) => (named ? whyNotSought(one) === null : one.verdict?.allowed === false))
    .sort((a, b) => compareText(a.note.id, b.note.id));
  const warnings = (named ? assessments : []).flatMap((one) => {
    const cause = whyNotSought(one);
    return cause === null ? [] : `${oneLine(one.note.id)} was left alone: ${cause}`;
  });
  const search = await searchHistory(
    workspace,
    sought.map(({ note }) => note),
  );

  const found: Found[] = [];
  const missed = new Map<Note, string>();
  const plan: Change[] = [];
  for (const assessment of sought) {
    const { note } = assessment;
    const match = await choose(assessment, search.resultFor(note));
    if (typeof match === 'string') {
      missed.set(note, match);
      continue;
    }
    const described = describe(assessment, match);
    const edited = tryEdit(assessment, patchFor(assessment, match, described));
    if (typeof edited !== 'string') missed.set(note, edited.message);
    else {
      found.push(described);
      plan.push(...changeOf(note, edited));
    }
  }
  const suggestions = await suggestFromSearch(workspace, [...missed.keys()], search);
  const notFound = [...missed].map(([note, reason]) => {
    const { id, path, title } = note;
    return { id, path, title, reason, suggestions: suggestions.get(note) ?? [] };
  });
  return { data: { found, not_found: notFound, warnings }, plan };
}
