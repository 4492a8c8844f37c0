import type { Assessment } from './assessment';
import type { Repo } from '../../repo/git/repo';
import type { Drift, SourceResult } from '../../references/drift';
import type { Finding, Reason, ReasonCode, State } from '../state/finding';
import { touchesOf } from '../state/impact';
import { brokenReasons } from '../state/staleness';
import { newlyBroken } from '../../engine/since/new-references';
import { mayHideNews } from '../../engine/since/start';

/** The change that a note's warnings are compared across. */
export interface Change {
  readonly repo: Repo;
  readonly commits: ReadonlySet<string>;
}

/** Time passes and HEAD moves whatever a change holds, so these are never its fault. Untidy YAML is no warning. */
const NEVER_NEW: readonly ReasonCode[] = ['too_old', 'expired', 'head_moved', 'yaml_warning'];
const CONFLICTS = /^(?:merge_markers|sync_conflict|duplicate_id|conflicts_with|marked_conflicting)$/;
const EVIDENCE = /^(?:no_evidence|evidence_\w+)$/;
const STALENESS = /^(?:content_changed|source_deleted|commit_not_found|cited_name_changed|\w+_stale)$/;

/** Says which cause a reason is, leaving out what a harmless edit can alter, such as the number of a line. */
function keyOf({ note: { fields }, finding }: Assessment, reason: Reason): string {
  const { code } = reason;
  if (EVIDENCE.test(code)) return `${code} ${fields.commit} ${fields.pr}`;
  if ('field' in reason) return `${code} ${reason.field === 'sources' ? reason.message : reason.field}`;
  if ('source' in reason) return `${code} ${reason.source}`;
  if ('name' in reason) return `${code} ${reason.name}`;
  if ('upstream' in reason) return `${code} ${reason.upstream} ${reason.upstream_state === 'missing'}`;
  if ('commit' in reason) return `${code} ${reason.commit}`;
  return code === 'conflicts_with'
    ? `${code} ${fields.conflictsWith.join()}`
    : `${code} ${finding.state === 'deprecated'}`;
}

/** The part of a note's drift that the change caused. */
function newDrift(drift: Drift, present: Assessment, earlier: Assessment | null, repo: Repo): Drift {
  const before = earlier?.facts.drift;
  const isAboutRepo = present.facts.placement.repo === repo;
  const isNewSource = ({ root, typed, status }: SourceResult): boolean =>
    root === repo.root
      ? !before?.sources.some((source) => source.typed === typed && source.status === status)
      : !earlier?.note.fields.sources.includes(typed);
  return {
    ...drift,
    broken: newlyBroken(present.finding.broken, earlier?.finding.broken ?? []),
    sources: drift.sources.filter(isNewSource),
    changedNames: drift.changedNames.filter(
      ({ name, what }) =>
        (isAboutRepo || !earlier) &&
        !before?.changedNames.some((old) => old.name === name && old.what === what),
    ),
    changedPaths: [],
  };
}

function stateFor({ state }: Finding, reasons: readonly Reason[], hasBroken: boolean): State {
  const has = (codes: RegExp): boolean => reasons.some(({ code }) => codes.test(code));
  if (state === 'invalid' || state === 'deprecated') return state;
  if (has(CONFLICTS)) return 'conflicting';
  if (state === 'unproven' && has(EVIDENCE)) return state;
  return hasBroken || has(STALENESS) ? 'stale' : 'unknown';
}

/**
 * A note's finding with only the causes that it did not have before the change, and the state and impact that those
 * give it. Null when it has none. `earlier` is null for a note that the change adds.
 */
export function newFinding(present: Assessment, earlier: Assessment | null, change: Change): Finding | null {
  const { finding, facts, obstacles } = present;
  const drift = facts.drift && newDrift(facts.drift, present, earlier, change.repo);
  const known = new Set(earlier?.finding.reasons.map((reason) => keyOf(earlier, reason)));
  // Evidence is traced in today's history for both, so a revert shows in the earlier finding as well.
  const isReverted = [facts.proof.commit, facts.proof.pr].some(
    (trace) => trace?.kind === 'reverted' && change.commits.has(trace.by),
  );
  const isNew = (reason: Reason): boolean => {
    const { code } = reason;
    if (NEVER_NEW.includes(code) || finding.broken.some((reference) => reference.code === code)) return false;
    if ('source' in reason) return !!drift?.sources.some(({ typed }) => typed === reason.source);
    if (code === 'cited_name_changed') return !!drift?.changedNames.some(({ name }) => name === reason.name);
    // A new note may derive from one that is only old.
    if (code === 'upstream_stale' && reason.upstream_state === 'stale' && !earlier) return false;
    const obstacle = obstacles.find((one) => one.code === code);
    if (obstacle && mayHideNews(obstacle)) return true;
    if (obstacle && earlier && facts.placement.repo !== change.repo)
      return earlier.note.text !== present.note.text;
    return (code === 'evidence_refuted' && isReverted) || !known.has(keyOf(present, reason));
  };

  const broken = drift?.broken ?? [];
  const otherReasons = finding.reasons.filter(isNew);
  const reasons = [...brokenReasons(broken), ...otherReasons];
  if (reasons.length === 0) return null;
  const state = stateFor(finding, reasons, broken.length > 0);
  const touched = state === 'stale' && drift ? touchesOf(drift) : [];
  const impact = state === 'stale' ? (touched[0]?.impact ?? 'unclear') : null;
  const isAcknowledged = [...broken, ...otherReasons].every((cause) => 'acknowledged' in cause);
  return {
    ...finding,
    state,
    impact,
    touched,
    broken,
    reasons,
    ...(isAcknowledged && { acknowledged: true }),
  };
}
