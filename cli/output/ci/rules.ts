import type { ReasonCode } from '../../../shared/backlog/state/finding';
import { CODE_TITLES } from '../../../shared/base/kinds';

/** A rule's id is the reason code that JSON reports have, so it stays the same from one release to the next. */
export type RuleId = ReasonCode | 'unchecked';

const TITLES: Readonly<Record<RuleId, string>> = {
  ...CODE_TITLES,
  cited_name_changed: 'A cited declaration has changed',
  content_changed: 'A source has changed',
  source_deleted: 'A source is gone',
  head_moved: 'The code has moved on',
  commit_not_found: 'A commit was not found',
  too_old: 'A note has not been verified for too long',
  expired: 'A note has expired',
  marked_stale: 'A note is labelled stale',
  upstream_stale: 'A note derives from one that is not fresh',
  no_evidence: 'An item is done without evidence',
  evidence_refuted: 'The evidence is refuted',
  evidence_unmerged: 'The evidence has not landed',
  evidence_unconfirmed: 'The evidence is unconfirmed',
  evidence_untied: 'Nothing ties the evidence to the item',
  duplicate_id: 'Notes share an id',
  conflicts_with: 'Notes conflict',
  sync_conflict: 'A sync left a conflict copy',
  merge_markers: 'A merge was left unresolved',
  marked_conflicting: 'A note is labelled conflicting',
  marked_deprecated: 'A note is labelled deprecated',
  superseded: 'A note is superseded',
  dropped: 'An item was dropped',
  unreadable: 'A note cannot be read',
  bad_field: 'A field cannot be used',
  yaml_warning: 'The frontmatter is not valid YAML',
  repo_unavailable: 'A repo is not available',
  git_unavailable: 'Git could not answer',
  too_long: 'The file is too long for all its references to be checked',
  empty_note: 'The note is empty',
  review_unreadable: 'A stored verdict cannot be read, or its evidence cannot be checked',
  shallow_clone: 'The clone is too shallow',
  unchecked: 'A file could not be fully checked',
};

export function titleOfRule(rule: RuleId): string {
  return TITLES[rule];
}
