import { getOrAdd, NONE, unique } from '../../base/collections';
import { isInside, tidyPath } from '../../base/globs';
import type { Assessment } from '../../rules/state';
import type { Finding, Reason, ReasonCode, Touch } from '../../rules/finding';
import { judgeNote } from '../../audit/judge';
import type { Workspace } from '../../audit/workspace';
import { subjectOf } from '../../git/messages';
import { stamp } from '../../notes/dates';
import { lineOfField } from '../../notes/note';
import type { Note } from '../../notes/note';
import { sentenceAt, sentenceWith } from '../../notes/sentences';
import type { Sentence } from '../../notes/sentences';
import { Blame } from './blame';
import type { Blamed, Suspect } from './blame';
import { covers } from '../../code/source-check';
import type { Hunk } from './hunks';
import type { WorkTree } from '../../code/snapshot';
import { findNote } from '../common/find-note';

export type { Hunk, Sentence };

/** One reason, with what shows it. */
export interface Cause {
  readonly code: ReasonCode;
  readonly message: string;
  /** Null for a reason that is not about a file. */
  readonly impact: Touch['impact'] | null;
  /** The identifiers or the symbol to look for in the sentence and the hunks. */
  readonly names: readonly string[];
  readonly sentence: Sentence | null;
  /** Newest first. `commit_count` and `hunk_count` include those that were left out. */
  readonly commits: readonly { readonly sha: string; readonly date: string; readonly subject: string }[];
  readonly commit_count: number;
  /** Some of the change is not committed yet. */
  readonly uncommitted: boolean;
  /** From the baseline to the work tree. */
  readonly hunks: readonly Hunk[];
  readonly hunk_count: number;
}

export interface Explanation {
  readonly finding: Finding;
  /** The commit of its own repo that it was compared with. */
  readonly baseline: string | null;
  /** One for each reason, then one for each further file in `finding.touched`, under the code of the first reason. */
  readonly reasons: readonly Cause[];
}

/** What to look into for one cause. */
interface Lead extends Pick<Cause, 'code' | 'message' | 'impact' | 'sentence'> {
  readonly workTree?: WorkTree;
  readonly suspect?: Suspect;
}

const MAX_COMMITS = 10;
const MAX_HUNKS = 8;
/** Each reason takes a search of the note and a git process. Those past this many are only listed. */
const MAX_TRACED = 40;
const NOTHING: Blamed = { commits: NONE, hunks: NONE, isUncommitted: false };

const FIELDS: Partial<Record<ReasonCode, readonly string[]>> = {
  marked_deprecated: ['authority_level'],
  marked_conflicting: ['authority_level'],
  marked_stale: ['authority_level'],
  dropped: ['status'],
  no_evidence: ['status'],
  superseded: ['superseded_by'],
  duplicate_id: ['id'],
  conflicts_with: ['conflicts_with'],
  evidence_refuted: ['source_commit', 'source_pr'],
  evidence_unmerged: ['source_commit', 'source_pr'],
  evidence_unconfirmed: ['source_commit', 'source_pr'],
  expired: ['valid_until'],
  head_moved: ['source_commit'],
  commit_not_found: ['source_commit'],
  shallow_clone: ['source_commit'],
  repo_unavailable: ['source_repo'],
};

function fieldSentence(note: Note, reason: Reason): Sentence | null {
  if ('line' in reason) return sentenceAt(note, reason.line);
  if (reason.code === 'upstream_stale') return sentenceWith(note, [reason.upstream]);
  const fields = reason.code === 'too_old' ? [note.fields.timeKey ?? ''] : (FIELDS[reason.code] ?? NONE);
  return sentenceAt(note, fields.map((field) => lineOfField(note, field)).find(Boolean) ?? null);
}

/** A note may call a file by its name alone. */
function sentenceAbout(note: Note, names: readonly string[], path: string): Sentence | null {
  const lastParts = names.map((name) => name.split(/\.|::|#/).at(-1) ?? '');
  return sentenceWith(note, [...names, ...lastParts, path, path.slice(path.lastIndexOf('/') + 1)]);
}

function leadsOf({ note, finding, facts: { drift, placement } }: Assessment): Lead[] {
  const sources = drift?.sources.map(({ source }) => source) ?? NONE;
  const own = [...(drift?.views.keys() ?? NONE)].find(({ repo }) => repo === placement.repo);
  const untold = new Set(finding.touched);
  const aboutFile = (
    reason: Pick<Reason, 'code' | 'message'>,
    path: string,
    more: Partial<Suspect>,
  ): Lead => {
    const { source } = more;
    const test = (file: string): boolean => (source ? covers(source, file) : isInside(file, path));
    const isPart = !!source && (source.symbol ?? source.lines) !== null;
    const touches = finding.touched.filter((touch) =>
      isPart ? touch.message === reason.message : test(tidyPath(touch.path)),
    );
    for (const touch of touches) untold.delete(touch);
    const names =
      more.names ?? (source?.symbol ? [source.symbol] : unique(touches.flatMap((one) => one.names)));
    const isGone = reason.code === 'source_deleted' || reason.code === 'cited_path_gone';
    return {
      code: reason.code,
      message: reason.message,
      impact: isGone ? 'gone' : (touches[0]?.impact ?? (isPart ? 'direct' : 'nearby')),
      sentence: sentenceAbout(note, names, source?.target ?? path),
      workTree: (source ?? sources.find((one) => covers(one, path)))?.workTree ?? own,
      suspect: { test, ...more, names },
    };
  };

  const leads = finding.reasons.map((reason, index): Lead => {
    const { code, message } = reason;
    if (index >= MAX_TRACED) return { code, message, impact: null, sentence: null };
    if (code === 'content_changed' || code === 'source_deleted' || code === 'cited_path_gone') {
      const source = 'source' in reason ? sources.find(({ typed }) => typed === reason.source) : undefined;
      const to = 'moved_to' in reason ? reason.moved_to : undefined;
      return aboutFile(reason, reason.path, { source, move: to ? { from: reason.path, to } : undefined });
    }
    const lead = { code, message, impact: null, sentence: fieldSentence(note, reason) };
    return code === 'head_moved' ? { ...lead, workTree: own } : lead;
  });
  const { code = 'head_moved' } = leads.find(({ impact }) => impact === null) ?? leads[0] ?? {};
  for (const { message, path, names, impact } of [...untold])
    leads.push({ ...aboutFile({ code, message }, tidyPath(path), { names }), impact });
  return leads;
}

function causeOf({ code, message, impact, sentence, suspect }: Lead, blamed: Blamed): Cause {
  return {
    code,
    message,
    impact,
    names: suspect?.names ?? NONE,
    sentence,
    commits: blamed.commits
      .slice(0, MAX_COMMITS)
      .map(({ sha, time, message: text }) => ({ sha, date: stamp(time), subject: subjectOf(text) })),
    commit_count: blamed.commits.length,
    uncommitted: blamed.isUncommitted,
    hunks: blamed.hunks.slice(0, MAX_HUNKS),
    hunk_count: blamed.hunks.length,
  };
}

export async function explain(workspace: Workspace, name: string, now: Date): Promise<Explanation> {
  const assessment = await judgeNote(workspace, now, await findNote(workspace, name));
  const { finding, facts } = assessment;
  const views = facts.drift?.views;
  const blames = new Map<WorkTree, Promise<Blame>>();
  const trace = async ({ workTree, suspect }: Lead): Promise<Blamed> => {
    const { baseline, pairs = NONE } = (workTree && views?.get(workTree)) ?? {};
    const repo = workTree?.repo;
    if (!repo || !baseline) return NOTHING;
    const blame = await getOrAdd(blames, workTree, () => Blame.load(workTree, repo, baseline));
    if (suspect)
      return blame.trace(
        suspect,
        pairs.map(({ path }) => path),
      );
    // Only where the note names nothing is the whole change the best that there is to show.
    if (finding.impact === 'unclear') return blame.trace({ test: repo.counts, names: NONE }, NONE);
    return { ...NOTHING, commits: blame.commitsTo(repo.counts) };
  };
  const reasons: Cause[] = [];
  for (const lead of leadsOf(assessment)) reasons.push(causeOf(lead, await trace(lead)));
  return { finding, baseline: facts.drift?.baseline ?? null, reasons };
}
