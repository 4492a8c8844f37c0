import { compareText, oneLine } from '../../base/text';
import type { Assessment } from '../audit/assessment';
import { judgeNotes } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import { BECAUSE_KEY, BRANCH_KEY } from '../evidence/keys';
import { searchHistory } from '../evidence/matches';
import type { How, Match } from '../evidence/search';
import { suggestFromSearch } from '../evidence/suggestions';
import type { Note } from '../../document/notes/note';
import { mergedPullRequest, subjectOf } from '../../repo/git/messages';
import type { Patch } from '../../document/notes/edit';
import type { Change } from '../../vault/vault';
import { findNotes } from '../../engine/notes/find';
import { tryEdit } from '../writing/note-change';
import { commitPatch } from '../writing/provenance';
import { changeOf } from '../../engine/writable';
import { chooseMatch } from './choose';
import { planBranchRecord } from '../evidence/branch-record';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Suggestion } from '../state/suggestion';

export interface Found {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly source_repo: string;
  readonly source_commit: string;
  readonly source_pr: string | null;
  /** The branch of a commit that has not landed yet. */
  readonly source_branch: string | null;
  readonly how: How;
  readonly subject: string;
  /** The `source_commit` that the gate did not accept. The note keeps it as `replaced_commit`. */
  readonly replaces: string | null;
}

export interface NotFound {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly source_repo: string | null;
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

function describe({ note }: Assessment, { repo, commit, how, isLanded }: Match, record: Patch): Found {
  return {
    id: note.id,
    path: note.path,
    title: note.title,
    source_repo: repo.name,
    source_commit: commit.sha,
    source_pr: (isLanded ? mergedPullRequest(commit.message)?.toString() : null) ?? null,
    source_branch: isLanded ? null : String(record[BRANCH_KEY]),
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
    await workspace.pace('Choosing evidence', found.length + missed.size, sought.length);
    const { note } = assessment;
    const match = await chooseMatch(assessment, search.resultFor(note), workspace.settings);
    if (typeof match === 'string') {
      missed.set(note, match);
      continue;
    }
    // A squash or a rebase may yet replace a commit that has not landed, and the record finds it again.
    const record = match.isLanded ? {} : await orFailure(planBranchRecord(match.repo, match.commit.sha));
    if (record instanceof GitFailure) {
      missed.set(note, record.message);
      continue;
    }
    const described = describe(assessment, match, record);
    const edited = tryEdit(assessment, { ...patchFor(assessment, match, described), ...record });
    if (typeof edited !== 'string') missed.set(note, edited.message);
    else {
      found.push(described);
      plan.push(...changeOf(note, edited));
    }
  }
  const suggestions = await suggestFromSearch(workspace, [...missed.keys()], search);
  const notFound = sought.flatMap(({ note, finding: { id, path, title, source_repo } }) => {
    const reason = missed.get(note);
    return reason === undefined
      ? []
      : { id, path, title, source_repo, reason, suggestions: suggestions.get(note) ?? [] };
  });
  return { data: { found, not_found: notFound, warnings }, plan };
}
