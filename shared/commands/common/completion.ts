import { GuardError } from '../../base/errors';
import { oneLine, shortSha } from '../../base/text';
import { verdictOn } from '../../rules/state';
import { gatherFacts } from '../../audit/facts';
import type { Facts } from '../../audit/facts';
import type { Verdict } from '../../rules/completion';
import type { Workspace } from '../../audit/workspace';
import type { Note } from '../../notes/note';
import { stageOf, statusWord } from '../../notes/status-words';
import { resolveRevision } from './provenance';

/** The gate's answer on one note, with what git said. */
export interface Ruling {
  readonly note: Note;
  readonly facts: Facts;
  readonly verdict: Verdict;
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

/** Puts notes to the gate as if they were done, in one batch. They need not be stored anywhere. */
export async function ruleOn(workspace: Workspace, notes: readonly Note[]): Promise<Ruling[]> {
  const claims = notes.map((note): Note => ({ ...note, stage: 'done' }));
  const factsOf = await gatherFacts(workspace, claims);
  return claims.map((note) => ({
    note,
    facts: factsOf(note),
    verdict: verdictOn(note, factsOf(note), workspace.settings),
  }));
}

export async function ruleOnOne(workspace: Workspace, note: Note): Promise<Ruling> {
  const [ruling] = await ruleOn(workspace, [note]);
  if (!ruling) throw new Error(`the gate gave no answer on ${note.path}`);
  return ruling;
}

/** A commit that is merely recent is not offered here, as an agent would take it to get past the gate. */
async function likelyHint(workspace: Workspace, { note, facts }: Ruling): Promise<string | null> {
  const { likelyCommits } = await import('../find-evidence/likely');
  const offers = (await likelyCommits(workspace, note, 3))
    .filter(({ sha, how }) => how !== 'recent' && sha !== facts.placement.sha)
    .map(({ sha, subject }) => `${shortSha(sha)} "${oneLine(subject, 72)}"`);
  return offers.length > 0 ? `Likely commits: ${offers.join(', ')}.` : null;
}

/** The ways out of a refusal. */
export async function refusalHint(workspace: Workspace, ruling: Ruling): Promise<string> {
  const { facts, verdict } = ruling;
  const isFetchable = facts.proof.commit?.kind === 'absent' || verdict.evidence === 'unmerged';
  const ways = [
    'Give the commit that did the work (--source-commit SHA) or its PR (--source-pr N).',
    await likelyHint(workspace, ruling),
    isFetchable && 'If it has landed elsewhere, run git fetch first.',
    facts.proof.obstacle && verdict.evidence === 'unconfirmed' && facts.proof.obstacle.hint,
    'For work that has no code, use the status archived.',
  ];
  return ways.filter(Boolean).join(' ');
}

/** Throws the refusal, which no flag overrides. */
export async function passGate(workspace: Workspace, note: Note): Promise<Ruling> {
  const ruling = await ruleOnOne(workspace, note);
  if (ruling.verdict.allowed) return ruling;
  throw new GuardError('CompletionRefused', ruling.verdict.reason, await refusalHint(workspace, ruling));
}

export interface Offer {
  readonly status?: string;
  readonly source_commit?: string;
  readonly source_pr?: string;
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
      `"${offer.status}" is no done status, so the gate does not apply`,
      'Use --status done or pr_merged.',
    );
  }
  const given =
    offer.source_commit === undefined ? null : await resolveRevision(workspace, note, offer.source_commit);
  const fields = {
    ...note.fields,
    status: offer.status ?? (claimsDone(workspace, note) ? note.fields.status : 'done'),
    pr: offer.source_pr ?? note.fields.pr,
    ...(given && { commit: given.commit, baselineCommit: null }),
  };
  return ruleOnOne(workspace, { ...note, fields });
}

/** The same, with the ways out of a refusal. */
export async function askGate(
  workspace: Workspace,
  note: Note,
  offer: Offer,
): Promise<Verdict & { id: string; path: string; hint: string | null }> {
  const ruling = await ruleOnOffer(workspace, note, offer);
  const hint = ruling.verdict.allowed ? null : await refusalHint(workspace, ruling);
  return { ...ruling.verdict, id: note.id, path: note.path, hint };
}
