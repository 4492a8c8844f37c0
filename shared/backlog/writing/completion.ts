import { GuardError } from '../../base/errors';
import { verdictOn } from '../state/state';
import { gatherFacts } from '../audit/facts';
import type { GatheredFacts } from '../audit/facts';
import { BECAUSE_KEY } from '../evidence/keys';
import { suggestionLine } from '../evidence/wording';
import { isSameCommit, parseCommit, parsePullRequest } from '../../document/notes/identifiers';
import { property } from '../../document/notes/note';
import { isBeyondDoubt } from '../state/completion';
import type { Verdict } from '../state/completion';
import { TIES } from '../state/tie';
import type { Tie } from '../state/tie';
import type { Workspace } from '../../engine/workspace';
import type { Note } from '../../document/notes/note';
import { stageOf, statusWord } from '../../document/notes/status-words';
import { boxWarnings, uncommittedWarnings } from './closing-warnings';
import { resolveRevision } from './provenance';
import { otherRepoHint } from '../state/fixes';
import type { Suggestion } from '../state/suggestion';

const MOST_OFFERED = 3;

/** The gate's answer on one note, with what git said. */
export interface Ruling {
  readonly note: Note;
  readonly facts: GatheredFacts;
  readonly verdict: Verdict;
  /** What an allowed completion is warned of, in sentences. It is empty when there is nothing, and for a refusal. */
  readonly warnings: readonly string[];
}

export function claimsDone({ settings }: Workspace, note: Note): boolean {
  return stageOf(note.fields.status, settings.statuses) === 'done';
}

/** Whether an edit makes a claim that the note did not make before. An old claim blocks no other edit. */
export function newlyCompletes(workspace: Workspace, before: Note | null, after: Note): boolean {
  if (!claimsDone(workspace, after)) return false;
  if (!before || !claimsDone(workspace, before)) return true;
  const isMerged = ({ fields }: Note): boolean => statusWord(fields.status) === 'pr_merged';
  const isOtherEvidence =
    before.fields.commit !== after.fields.commit || before.fields.pr !== after.fields.pr;
  const isOtherRepo =
    (after.fields.commit ?? after.fields.pr) !== null && before.fields.repo !== after.fields.repo;
  return isOtherEvidence || isOtherRepo || (isMerged(after) && !isMerged(before));
}

function warningsOn(note: Note, verdict: Verdict): string[] {
  if (!verdict.allowed) return [];
  const doubt = `the evidence is ${verdict.evidence === 'verified' ? 'untied' : verdict.evidence}: ${verdict.reason}`;
  return [...(isBeyondDoubt(verdict) ? [] : [doubt]), ...boxWarnings(note)];
}

/** Puts notes to the gate as if they were done, in one batch. They need not be stored anywhere. */
export async function ruleOn(workspace: Workspace, notes: readonly Note[]): Promise<Ruling[]> {
  const claims = notes.map((note): Note => ({ ...note, stage: 'done' }));
  const factsOf = await gatherFacts(workspace, claims);
  return claims.map((note) => {
    const verdict = verdictOn(note, factsOf(note), workspace.settings);
    return { note, facts: factsOf(note), verdict, warnings: warningsOn(note, verdict) };
  });
}

/** `isCommitGiven` says that the commit is given just now, so that the work tree tells of the same moment. */
export async function ruleOnOne(workspace: Workspace, note: Note, isCommitGiven = false): Promise<Ruling> {
  const [ruling] = await ruleOn(workspace, [note]);
  if (!ruling) throw new Error(`the gate gave no answer on ${note.path}`);
  if (!isCommitGiven || !ruling.verdict.allowed) return ruling;
  const { repo, sha } = ruling.facts.placement;
  return { ...ruling, warnings: [...ruling.warnings, ...(await uncommittedWarnings(repo, sha))] };
}

/** Whether a commit has landed, but may be other work than the item's. */
export function mayBeOtherWork(verdict: Verdict): boolean {
  return verdict.tie !== undefined && !isBeyondDoubt(verdict);
}

/** The commits that are more likely the work. One that is merely recent is not, as an agent would take it. */
export async function suggestBetter(workspace: Workspace, { note, facts }: Ruling): Promise<Suggestion[]> {
  const { suggestCommits } = await import('../evidence/suggestions');
  const suggestions = (await suggestCommits(workspace, [note], MOST_OFFERED + 1)).get(note) ?? [];
  return suggestions
    .filter(({ source_commit: sha, tie }) => tie !== 'none' && sha !== facts.placement.sha)
    .sort((a, b) => TIES.indexOf(a.tie) - TIES.indexOf(b.tie))
    .slice(0, MOST_OFFERED);
}

function wordHint({ facts, verdict }: Ruling, suggestions: readonly Suggestion[]): string {
  const { foundIn, obstacle } = facts.placement;
  if (obstacle?.cause === 'repo_not_found' && verdict.evidence === 'refuted')
    return `Its repo is missing: ${obstacle.message}. ${obstacle.hint}`;
  const isFetchable =
    (facts.proof.commit?.kind === 'absent' && foundIn === undefined) || verdict.evidence === 'unmerged';
  const ways = [
    foundIn !== undefined
      ? otherRepoHint(foundIn)
      : 'Give the commit that did the work (--source-commit SHA) or its PR (--source-pr N).',
    mayBeOtherWork(verdict) && 'If this commit is the work, say how with --because TEXT.',
    suggestions.length > 0 && `Likely commits: ${suggestions.map(suggestionLine).join(', ')}.`,
    isFetchable && 'If it has landed elsewhere, run git fetch first.',
    facts.proof.obstacle && verdict.evidence === 'unconfirmed' && facts.proof.obstacle.hint,
    'For work that has no code, use the status archived.',
  ];
  return ways.filter(Boolean).join(' ');
}

/** The ways out of a refusal, or of the warning that the commit may be other work. */
export async function refusalHint(workspace: Workspace, ruling: Ruling): Promise<string> {
  return wordHint(ruling, await suggestBetter(workspace, ruling));
}

/** Throws the refusal, which no flag overrides. */
export async function passGate(workspace: Workspace, note: Note, isCommitGiven = false): Promise<Ruling> {
  const ruling = await ruleOnOne(workspace, note, isCommitGiven);
  if (ruling.verdict.allowed) return ruling;
  throw new GuardError('CompletionRefused', ruling.verdict.reason, await refusalHint(workspace, ruling));
}

export interface Offer {
  readonly status?: string;
  readonly source_commit?: string;
  readonly source_pr?: string;
  /** The repo of that commit or PR, where it is not the item's own. */
  readonly source_repo?: string;
  /** How the commit did the work, for one that nothing else ties to the item. */
  readonly because?: string;
}

/**
 * Reads what was typed into one field for both a commit and a PR. Five or six bare digits are more often the
 * start of a SHA than a PR's number, so they go to git, and a PR needs its `#`.
 */
export function offerOf(typed: string): Offer {
  if (typed === '') return {};
  const isPr = !parseCommit(typed) && !/^\d{5,}$/.test(typed) && parsePullRequest(typed);
  return isPr ? { source_pr: typed } : { source_commit: typed };
}

/** What `--because` says holds for the evidence that it was said of, and goes when that is replaced. */
export function becauseFor(
  note: Note,
  commit: string | null,
  pr: string | null,
  said: string | undefined,
): string | null {
  if (said !== undefined) return said.trim() || null;
  const [before, after] = [note.fields.commit, commit].map((typed) => parseCommit(typed ?? '') ?? typed);
  const isSameEvidence =
    (before && after ? isSameCommit(before, after) : before === after) && pr === note.fields.pr;
  return isSameEvidence ? property(note, BECAUSE_KEY) : null;
}

/** What the gate would say if a note were closed with this offer. */
export async function ruleOnOffer(workspace: Workspace, note: Note, offer: Offer): Promise<Ruling> {
  if (note.damage) {
    throw new GuardError(
      'NoteNotEditable',
      `${note.path} cannot be read: ${note.damage.message}`,
      'Mend the note by hand first.',
    );
  }
  if (offer.status !== undefined && stageOf(offer.status, workspace.settings.statuses) !== 'done') {
    throw new GuardError(
      'UsageError',
      `"${offer.status}" is not a status that means done, so the gate does not apply`,
      'Use --status done or pr_merged.',
    );
  }
  const named = { ...note, fields: { ...note.fields, repo: offer.source_repo ?? note.fields.repo } };
  const given =
    offer.source_commit === undefined ? null : await resolveRevision(workspace, named, offer.source_commit);
  const fields = {
    ...named.fields,
    ...(given?.foreign && { repo: given.foreign.repo }),
    status: offer.status ?? (claimsDone(workspace, note) ? note.fields.status : 'done'),
    pr: offer.source_pr ?? note.fields.pr,
    ...(given && { commit: given.commit, baselineCommit: null }),
  };
  const because = becauseFor(note, fields.commit, fields.pr, offer.because);
  const properties = new Map([...note.properties, [BECAUSE_KEY, because]]);
  return ruleOnOne(workspace, { ...note, fields, properties }, given !== null);
}

export interface GateAnswer extends Omit<Verdict, 'tie'> {
  readonly tie: Tie | null;
  readonly id: string;
  readonly path: string;
  /** The repo that the evidence was looked for in. */
  readonly source_repo: string | null;
  readonly hint: string | null;
  readonly suggestions: readonly Suggestion[];
  /** What it is warned of besides the evidence, of which `reason` tells. */
  readonly warnings: readonly string[];
}

/** The gate's answer to an offer, with the ways out of a refusal or of a doubt about the commit. */
export async function askGate(workspace: Workspace, note: Note, offer: Offer): Promise<GateAnswer> {
  const ruling = await ruleOnOffer(workspace, note, offer);
  const { verdict } = ruling;
  const needsHint = !verdict.allowed || mayBeOtherWork(verdict);
  const suggestions = needsHint ? await suggestBetter(workspace, ruling) : [];
  return {
    ...verdict,
    tie: verdict.tie ?? null,
    id: note.id,
    path: note.path,
    source_repo: ruling.note.fields.repo ?? ruling.facts.placement.repo?.name ?? null,
    hint: needsHint ? wordHint(ruling, suggestions) : null,
    suggestions,
    warnings: ruling.warnings.slice(isBeyondDoubt(verdict) ? 0 : 1),
  };
}
