import { oneLine, shortSha } from '../../base/text';
import {
  COMMIT_FORMS,
  isSameCommit,
  parseCommit,
  parsePullRequest,
  PR_FORMS,
} from '../../document/notes/identifiers';
import { statusWord } from '../../document/notes/status-words';
import type { Tie } from './tie';

/** Weakest first. */
const EVIDENCE = ['missing', 'refuted', 'unmerged', 'unconfirmed', 'verified'] as const;
export type Evidence = (typeof EVIDENCE)[number];

const NO_EVIDENCE = 'completion requires repo evidence';

/** The fields of a note that is, or would be, done. */
export interface Claim {
  readonly status?: string | null;
  readonly source_commit?: string | null;
  readonly source_pr?: string | null;
  readonly baseline_commit?: string | null;
}

/** How a commit relates to the item. Without a `tie`, the gate does not ask about that. */
interface Relation {
  readonly tie?: Tie;
  /** It neither names the item nor is attested, and is more than a day older than the item. */
  readonly predatesItem?: boolean;
}

/** What git says of a commit or a PR. */
export type Trace =
  | ({ readonly kind: 'landed'; readonly sha: string } & Relation)
  | ({ readonly kind: 'unmerged'; readonly branch: string } & Relation)
  | { readonly kind: 'reverted'; readonly by: string }
  | { readonly kind: 'absent'; readonly repo: string; readonly foundIn?: string }
  | { readonly kind: 'notes_only' }
  | { readonly kind: 'empty' }
  | { readonly kind: 'no_trace' }
  | { readonly kind: 'unchecked' };

/** A field that git was not asked about counts as unchecked. */
export interface Proof {
  readonly commit?: Trace;
  readonly pr?: Trace;
  /** The name of the repo that was asked, where there are several. */
  readonly repo?: string;
}

export interface Verdict {
  readonly allowed: boolean;
  readonly reason: string;
  readonly evidence: Evidence;
  /** What ties the landed commit to the item. It is absent when nothing has landed, or the proof gives no tie. */
  readonly tie?: Tie;
}

/** The settings that turn the gate's warnings into refusals. */
export interface GatePolicy {
  readonly requireVerifiedEvidence?: boolean;
  readonly requireTiedEvidence?: boolean;
}

/** What one field shows by itself. */
interface Weight extends Omit<Verdict, 'allowed'> {
  /** It has landed, but may be other work than this item's. */
  readonly isOtherWork?: boolean;
}

/** Whether the gate has nothing to say against the evidence. */
export function isBeyondDoubt({ evidence, tie }: Verdict): boolean {
  return evidence === 'verified' && tie !== 'none';
}

function given(value: string | null | undefined): string | null {
  const text = String(value ?? '').trim();
  return /^(?:|null|""|\[\])$/i.test(text) ? null : text;
}

function weighLanded(what: string, { sha, tie, predatesItem }: { readonly sha: string } & Relation): Weight {
  const landed = what.endsWith(shortSha(sha)) ? `${what} has landed` : `${what} landed as ${shortSha(sha)}`;
  if (predatesItem) {
    const reason = `${landed}, but it is older than the item and does not name it`;
    return { evidence: 'unconfirmed', reason, tie, isOtherWork: true };
  }
  if (tie !== 'none') return { evidence: 'verified', reason: landed, tie };
  return {
    evidence: 'verified',
    reason: `${landed}, but nothing ties it to the item`,
    tie,
    isOtherWork: true,
  };
}

export function whyAbsent(what: string, { repo, foundIn }: { repo: string; foundIn?: string }): string {
  return foundIn === undefined
    ? `${what} was not found in ${repo}`
    : `${what} is in ${foundIn}, but the item is about ${repo}`;
}

function weigh(what: string, trace: Trace = { kind: 'unchecked' }): Weight {
  switch (trace.kind) {
    case 'landed':
      return weighLanded(what, trace);
    case 'unmerged': {
      const untied = trace.tie === 'none' ? ', and nothing ties it to the item' : '';
      return { evidence: 'unmerged', reason: `${what} has not landed in ${trace.branch}${untied}` };
    }
    case 'reverted':
      return { evidence: 'refuted', reason: `${what} was reverted by ${shortSha(trace.by)}` };
    case 'absent':
      return { evidence: 'refuted', reason: whyAbsent(what, trace) };
    case 'notes_only':
      return { evidence: 'unconfirmed', reason: `${what} changes only the vault's own files` };
    case 'empty':
      return { evidence: 'unconfirmed', reason: `${what} changes no file` };
    case 'no_trace':
      return { evidence: 'unconfirmed', reason: `${what} left no trace in the history` };
    case 'unchecked':
      return { evidence: 'unconfirmed', reason: `${what} could not be checked` };
  }
}

/** Whether the commit is only where the work started from. */
export function isBaseline(commit: string | null, baseline: string | null): boolean {
  const [sha, start] = [parseCommit(commit ?? ''), parseCommit(baseline ?? '')];
  return sha !== null && start !== null && isSameCommit(sha, start);
}

function weighCommit(typed: string, baseline: string | null, { commit: trace, repo }: Proof): Weight {
  const commit = parseCommit(typed);
  if (!commit) {
    const asPr = /^\d+$/.test(typed) ? `; if it is a pull request, give it as #${typed}` : '';
    const reason = `source_commit "${oneLine(typed, 60)}" is not a commit (${COMMIT_FORMS})${asPr}`;
    return { evidence: 'refuted', reason };
  }
  const what = `${repo && trace?.kind !== 'absent' ? `${repo} ` : ''}commit ${shortSha(commit)}`;
  if (trace?.kind !== 'landed' || !isBaseline(commit, baseline)) return weigh(what, trace);
  return {
    evidence: 'unconfirmed',
    reason: `${what} is the baseline_commit: where the work started, and no proof of it`,
  };
}

function weighPullRequest(typed: string, { pr: trace, repo }: Proof): Weight {
  const pr = parsePullRequest(typed);
  if (pr) return weigh(`${repo ? `${repo} ` : ''}PR #${pr.number}`, trace);
  return { evidence: 'refuted', reason: `source_pr "${oneLine(typed, 60)}" is not a PR (${PR_FORMS})` };
}

/** Verified evidence counts for more when it is tied, and for most when a tie was found and not only attested. */
function strength({ evidence, tie }: Weight): number {
  const shortfall = evidence !== 'verified' ? 0 : tie === 'none' ? 0.5 : tie === 'attested' ? 0.25 : 0;
  return EVIDENCE.indexOf(evidence) - shortfall;
}

/** The stronger field decides, except that only a PR that has landed outweighs a refuted commit. */
function stronger(commit: Weight | null, pr: Weight | null): Weight {
  if (!commit || !pr) return commit ?? pr ?? { evidence: 'missing', reason: NO_EVIDENCE };
  if (commit.evidence === 'refuted' && pr.evidence !== 'verified' && !pr.isOtherWork) return commit;
  return strength(pr) > strength(commit) ? pr : commit;
}

/** The one gate behind every way of closing an item. It is pure: what git knows comes in as `proof`. */
export function canComplete(claim: Claim, proof: Proof = {}, policy: GatePolicy = {}): Verdict {
  const [commit, pr] = [given(claim.source_commit), given(claim.source_pr)];
  const { evidence, reason, tie, isOtherWork } = stronger(
    commit === null ? null : weighCommit(commit, given(claim.baseline_commit), proof),
    pr === null ? null : weighPullRequest(pr, proof),
  );
  const verdict = (allowed: boolean, why = reason): Verdict => ({
    allowed,
    reason: why,
    evidence,
    ...(tie && { tie }),
  });
  const isDoubtful =
    evidence === 'unconfirmed' ||
    (evidence === 'unmerged' && statusWord(claim.status ?? null) !== 'pr_merged');
  if (!isOtherWork && !isDoubtful) return verdict(evidence === 'verified');
  const setting = isOtherWork ? 'requireTiedEvidence' : 'requireVerifiedEvidence';
  return policy[setting] ? verdict(false, `${reason}, and ${setting} is set`) : verdict(true);
}
