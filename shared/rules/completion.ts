import { oneLine, shortSha } from '../base/text';
import { COMMIT_FORMS, isSameCommit, parseCommit, parsePullRequest, PR_FORMS } from '../notes/identifiers';
import { statusWord } from '../notes/status-words';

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

/** What git says of a commit or a PR. */
export type Trace =
  | { readonly kind: 'landed'; readonly sha: string }
  | { readonly kind: 'unmerged'; readonly branch: string }
  | { readonly kind: 'reverted'; readonly by: string }
  | { readonly kind: 'absent'; readonly repo: string }
  | { readonly kind: 'notes_only' }
  | { readonly kind: 'empty' }
  | { readonly kind: 'no_trace' }
  | { readonly kind: 'unchecked' };

/** A field that git was not asked about counts as unchecked. */
export interface Proof {
  readonly commit?: Trace;
  readonly pr?: Trace;
}

export interface Verdict {
  readonly allowed: boolean;
  readonly reason: string;
  readonly evidence: Evidence;
}

type Weight = Omit<Verdict, 'allowed'>;

function given(value: string | null | undefined): string | null {
  const text = String(value ?? '').trim();
  return /^(?:|null|""|\[\])$/i.test(text) ? null : text;
}

function weigh(what: string, trace: Trace = { kind: 'unchecked' }): Weight {
  switch (trace.kind) {
    case 'landed':
      return {
        evidence: 'verified',
        reason: what.endsWith(shortSha(trace.sha))
          ? `${what} has landed`
          : `${what} landed as ${shortSha(trace.sha)}`,
      };
    case 'unmerged':
      return { evidence: 'unmerged', reason: `${what} has not landed in ${trace.branch}` };
    case 'reverted':
      return { evidence: 'refuted', reason: `${what} was reverted by ${shortSha(trace.by)}` };
    case 'absent':
      return { evidence: 'refuted', reason: `${what} was not found in ${trace.repo}` };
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

function weighCommit(typed: string, baseline: string | null, trace: Trace | undefined): Weight {
  const commit = parseCommit(typed);
  if (!commit)
    return {
      evidence: 'refuted',
      reason: `source_commit "${oneLine(typed, 60)}" is not a commit (${COMMIT_FORMS})`,
    };
  const what = `commit ${shortSha(commit)}`;
  const weight = weigh(what, trace);
  if (weight.evidence !== 'verified' || !isBaseline(commit, baseline)) return weight;
  return {
    evidence: 'unconfirmed',
    reason: `${what} is the baseline_commit: where the work started, and no proof of it`,
  };
}

function weighPullRequest(typed: string, trace: Trace | undefined): Weight {
  const pr = parsePullRequest(typed);
  if (pr) return weigh(`PR #${pr.number}`, trace);
  return { evidence: 'refuted', reason: `source_pr "${oneLine(typed, 60)}" is not a PR (${PR_FORMS})` };
}

/** The stronger field decides, except that only a verified PR outweighs a refuted commit. */
function decide(commit: Weight | null, pr: Weight | null): Weight {
  if (!commit || !pr) return commit ?? pr ?? { evidence: 'missing', reason: NO_EVIDENCE };
  if (commit.evidence === 'refuted' && pr.evidence !== 'verified') return commit;
  return EVIDENCE.indexOf(pr.evidence) > EVIDENCE.indexOf(commit.evidence) ? pr : commit;
}

/** The one gate behind every way of closing an item. It is pure: what git knows comes in as `proof`. */
export function canComplete(
  claim: Claim,
  proof: Proof = {},
  policy: { readonly requireVerifiedEvidence?: boolean } = {},
): Verdict {
  const [commit, pr] = [given(claim.source_commit), given(claim.source_pr)];
  const { evidence, reason } = decide(
    commit === null ? null : weighCommit(commit, given(claim.baseline_commit), proof.commit),
    pr === null ? null : weighPullRequest(pr, proof.pr),
  );
  const isWarning =
    evidence === 'unconfirmed' ||
    (evidence === 'unmerged' && statusWord(claim.status ?? null) !== 'pr_merged');
  if (isWarning && policy.requireVerifiedEvidence) {
    return { allowed: false, reason: `${reason}, and requireVerifiedEvidence is set`, evidence };
  }
  return { allowed: isWarning || evidence === 'verified', reason, evidence };
}
