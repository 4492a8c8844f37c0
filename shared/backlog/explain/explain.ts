import type { Assessment } from '../audit/assessment';
import { judgeNotes } from '../audit/judge';
import { repoOfSource } from '../../engine/placement';
import type { Workspace } from '../../engine/workspace';
import { getOrAdd } from '../../base/collections';
import { Locator } from '../../repo/code/locate';
import type { Source } from '../../repo/code/locate';
import type { WorkTree } from '../../repo/code/snapshot';
import { isBad } from '../../repo/code/source-check';
import { withAskedChange } from '../evidence/asked-change';
import { suggestCommits } from '../evidence/suggestions';
import { subjectOf } from '../../repo/git/messages';
import { stamp } from '../../document/notes/dates';
import { isBeyondDoubt } from '../state/completion';
import type { Finding, ReasonCode, Touch } from '../state/finding';
import { findNote } from '../../engine/notes/find';
import { Blame } from './blame';
import type { Blamed } from './blame';
import { namesOf, traceBroken } from './breakage';
import { leadsOf } from './causes';
import type { Lead } from './causes';
import { choicesFor } from './choices';
import type { Choice } from './choices';
import type { Hunk } from './hunks';
import type { Sentence } from './sentences';
import type { Diagnostic } from '../../references/diagnostic';
import { openPlanned } from '../writing/planned';
import { planSettings } from '../../vault/settings';
import { literal } from '../init/globs';
import { markProbablyDone } from '../audit/probably-done';
import type { Suggestion } from '../state/suggestion';

export type { Hunk, Sentence };

/** One reason for a warning, with the note's sentence, the commits and the hunks that show it. */
export interface ExplainedReason {
  readonly code: ReasonCode;
  readonly message: string;
  /** It is null for a reason that is not about a file. */
  readonly impact: Touch['impact'] | null;
  /** The identifiers or the symbol to look for in the sentence and the hunks. */
  readonly names: readonly string[];
  readonly sentence: Sentence | null;
  /** The broken reference that it is about. Of several lines with the same fault, it is the first. */
  readonly reference?: Diagnostic;
  /** Newest first. `commit_count` and `hunk_count` include those that were left out. */
  readonly commits: readonly { readonly sha: string; readonly date: string; readonly subject: string }[];
  readonly commit_count: number;
  /** Some of the change is not committed yet. */
  readonly uncommitted: boolean;
  /** From the baseline, or from just before the commit that broke a reference, to the work tree. */
  readonly hunks: readonly Hunk[];
  readonly hunk_count: number;
}

export interface Explanation {
  readonly finding: Finding;
  /** The commit of its own repo that it was compared with. */
  readonly baseline: string | null;
  /** One for each reason, then one for each further file in `finding.touched`, under the code of the first reason. */
  readonly reasons: readonly ExplainedReason[];
  /** The commits that may have done the work of an open item, or of a done one whose evidence is in doubt. */
  readonly suggestions: readonly Suggestion[];
  /** The ways to settle a stale note. */
  readonly choices: readonly Choice[];
}

const MAX_COMMITS = 10;
const MAX_HUNKS = 8;
const NOTHING: Blamed = { commits: [], hunks: [], isUncommitted: false };

function causeOf(
  { code, message, impact, sentence, suspect, reference }: Lead,
  blamed: Blamed,
): ExplainedReason {
  return {
    code,
    message,
    impact,
    names: reference ? namesOf(reference) : (suspect?.names ?? []),
    sentence,
    ...(reference && { reference }),
    commits: blamed.commits
      .slice(0, MAX_COMMITS)
      .map(({ sha, time, message: text }) => ({ sha, date: stamp(time), subject: subjectOf(text) })),
    commit_count: blamed.commits.length,
    uncommitted: blamed.isUncommitted,
    hunks: blamed.hunks.slice(0, MAX_HUNKS),
    hunk_count: blamed.hunks.length,
  };
}

/** Finds the commits and the hunks behind each of a note's reasons. */
async function causesOf(
  workspace: Workspace,
  { note, finding, facts: { drift, placement } }: Assessment,
): Promise<ExplainedReason[]> {
  const locator = new Locator(workspace);
  const sources = new Map<string, Source>();
  for (const { typed } of drift?.sources ?? []) {
    const source = await locator.locate(typed, repoOfSource(placement, typed), note.path);
    if (source && !isBad(source)) sources.set(typed, source);
  }
  const leads = leadsOf(note, finding, sources);
  const own = placement.repo && locator.workTree(placement.repo);
  const broken = leads.flatMap(({ reference }) => reference ?? []);
  const breakages =
    own?.repo && broken.length > 0 && !drift?.obstacle ? await traceBroken(own.repo, own, broken) : null;

  const blames = new Map<WorkTree, Promise<Blame>>();
  const trace = async ({ code, suspect, reference }: Lead): Promise<Blamed> => {
    if (reference) return breakages?.get(reference) ?? NOTHING;
    const { source } = suspect ?? {};
    const workTree = source?.workTree ?? own;
    const baseline = source
      ? drift?.sources.find(({ typed }) => typed === source.typed)?.baseline
      : drift?.baseline;
    const repo = workTree?.repo;
    if (!repo || !baseline || (!suspect && code !== 'head_moved')) return NOTHING;
    const blame = await getOrAdd(blames, workTree, () => Blame.load(workTree, repo, baseline.sha));
    if (suspect) return blame.trace(suspect, await repo.workingFiles());
    // The whole diff is shown only for a note that names nothing, since no part of it can then be picked out.
    if (finding.impact === 'unclear') return blame.trace({ test: repo.counts, names: [] }, []);
    return { ...NOTHING, commits: blame.commitsTo(repo.counts) };
  };
  const causes: ExplainedReason[] = [];
  for (const lead of leads) causes.push(causeOf(lead, await trace(lead)));
  return causes;
}

async function suggestionsFor(workspace: Workspace, assessment: Assessment): Promise<Suggestion[]> {
  const { note, facts, finding, verdict } = assessment;
  const isOpenItem =
    finding.kind === 'task' && note.stage === 'open' && finding.state !== 'deprecated' && !note.damage;
  if (verdict ? isBeyondDoubt(verdict) : !isOpenItem) return [];
  const suggestions = withAskedChange(assessment, (await suggestCommits(workspace, [note])).get(note));
  return suggestions.filter(({ source_commit: sha }) => !verdict || sha !== facts.placement.sha);
}

/** A repo that has no backlog has only documents, though no setting says so. */
async function workspaceFor(workspace: Workspace, name: string): Promise<Workspace> {
  if ((await workspace.notes.paths(workspace.auditScope)).length > 0) return workspace;
  const { path } = await findNote(workspace, name);
  return openPlanned(workspace, await planSettings(workspace.vault, { documents: [literal(path)] }));
}

export async function explain(given: Workspace, name: string, now: Date): Promise<Explanation> {
  const workspace = await workspaceFor(given, name);
  const note = await findNote(workspace, name);
  const { graph, byNote } = await judgeNotes(workspace, now, [note]);
  const [assessment] = (await markProbablyDone(workspace, graph, [byNote.get(note) as Assessment])) as [
    Assessment,
  ];
  const { finding, facts } = assessment;
  return {
    finding,
    baseline: facts.drift?.baseline?.sha ?? null,
    reasons: await causesOf(workspace, assessment),
    suggestions: await suggestionsFor(workspace, assessment),
    choices: choicesFor(workspace, graph, note, finding),
  };
}
