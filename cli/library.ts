import { audit as auditWorkspace } from '../shared/backlog/audit/report';
import { check as checkOperation } from '../shared/commands/check';
import { perform } from '../shared/commands/operation';
import type { Report } from '../shared/backlog/state/finding';
import { findVault } from './disk/find-vault';
import { clockOf } from './args/globals';
import { openWorkspace } from './open-workspace';
import type { CheckData } from '../shared/engine/run-check';
import { review as reviewOperation } from '../shared/commands/review';
import type { Queue as ReviewQueue } from '../shared/engine/review/queue';
import type { Recording } from '../shared/engine/review/record';

export { GuardError } from '../shared/base/errors';
export type {
  Finding,
  Impact,
  Reason,
  ReasonCode,
  Report,
  RepoSummary,
  State,
  Touch,
  Warning,
} from '../shared/backlog/state/finding';
export type { CheckData as CheckReport };
export type { Recording, ReviewQueue };
export type { Coverage } from '../shared/references/coverage';
export type { QueuedBlock } from '../shared/engine/review/queue';
export type { PassedOver } from '../shared/engine/check-files';
export type { Since } from '../shared/engine/since/start';
export type { BrokenCode, Kind as ReferenceKind } from '../shared/base/kinds';
export type {
  BrokenStatus,
  Confidence,
  Diagnostic as BrokenLine,
  Diagnostic as BrokenReference,
} from '../shared/references/diagnostic';
export { canComplete } from '../shared/backlog/state/completion';
export type { Claim, Evidence, Proof, Trace, Verdict } from '../shared/backlog/state/completion';
export type { Tie } from '../shared/backlog/state/tie';
export type { Authority } from '../shared/document/notes/vocabulary';

/** As the flags of the same names. */
export interface AuditOptions {
  readonly vault?: string;
  readonly repo?: readonly string[];
  readonly include?: readonly string[];
  readonly now?: Date | string;
  readonly strict?: boolean;
  /** The folder that the vault and the repos are found from. Default: the current one. */
  readonly cwd?: string;
}

/** The `data` of `obsx creation freshness-audit --json`. Rejects with a `GuardError` when it cannot run. */
export async function audit(options: AuditOptions = {}): Promise<Report> {
  const { now, strict, cwd = process.cwd() } = options;
  const place = { cwd, env: process.env };
  const workspace = await openWorkspace(
    findVault(options.vault, place, !!options.include?.length),
    options,
    place,
  );
  workspace.repos.checkFlags();
  return (await auditWorkspace(workspace, now instanceof Date ? now : clockOf({ now }), { strict })).report;
}

/** As the flags of the same names. */
export interface CheckOptions extends Pick<AuditOptions, 'vault' | 'repo' | 'include' | 'cwd'> {
  /** Files or folders. Default: all live Markdown. */
  readonly paths?: readonly string[];
  readonly since?: string;
  readonly explain?: string;
}

/** The `data` of `obsx check --json`. It needs no vault. Rejects with a `GuardError` when it cannot run. */
export async function check(options: CheckOptions = {}): Promise<CheckData> {
  const { paths, since, explain, cwd = process.cwd() } = options;
  const place = { cwd, env: process.env };
  const vault = findVault(options.vault, place, checkOperation.needsNoVault);
  const workspace = await openWorkspace(vault, options, place, { mayLeaveVault: true });
  return perform(
    checkOperation,
    workspace,
    { paths: paths && [...paths], since, explain },
    { now: new Date() },
  );
}

/** As the flags of the same names. */
export interface ReviewOptions extends Omit<CheckOptions, 'explain'> {
  readonly limit?: number;
}

export interface RecordOptions extends Omit<CheckOptions, 'explain' | 'since'>, Pick<AuditOptions, 'now'> {
  /** The rows of `--record`, as objects. */
  readonly verdicts: readonly unknown[];
  /** Without this, the rows are only checked. */
  readonly allowWrite?: boolean;
}

async function runReview(options: ReviewOptions & Partial<RecordOptions>): Promise<unknown> {
  const { paths, since, limit, verdicts, now, allowWrite, cwd = process.cwd() } = options;
  const place = { cwd, env: process.env };
  const vault = findVault(options.vault, place, reviewOperation.needsNoVault);
  const workspace = await openWorkspace(vault, options, place, { mayLeaveVault: true });
  const input = { paths: paths && [...paths], since, limit, verdicts: verdicts && [...verdicts] };
  return perform(reviewOperation, workspace, input, {
    now: now instanceof Date ? now : clockOf({ now }),
    allowWrite,
  });
}

/** The `data` of `obsx review --json`: the blocks that wait for a reader. It needs no vault, and writes nothing. */
export function review(options: ReviewOptions = {}): Promise<ReviewQueue> {
  return runReview(options) as Promise<ReviewQueue>;
}

/** The `data` of `obsx review --record --json`. A row that is rejected is listed there, and is no error. */
export function recordReview(options: RecordOptions): Promise<Recording> {
  return runReview(options) as Promise<Recording>;
}
