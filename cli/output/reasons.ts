import type { ReasonCode } from '../../shared/backlog/state/finding';
import { BROKEN_REASONS, reason } from '../../shared/base/kinds';
import type { ReasonText } from '../../shared/base/kinds';

/** A rule's id is the reason code that JSON reports have, so it stays the same from one release to the next. */
export type RuleId = ReasonCode | 'unchecked';

const VERIFY = 'Read the note, and verify it.';
const NOTHING = 'Nothing needs doing.';

/** What each reason code means, and what to do about it. SARIF and the manual's reference are made from this. */
export const REASONS: Readonly<Record<RuleId, ReasonText>> = {
  ...BROKEN_REASONS,
  cited_name_changed: reason('A cited declaration has changed', VERIFY),
  content_changed: reason('A source has changed', VERIFY),
  source_deleted: reason('A source is gone', 'Verifying follows a move, and drops a deleted source.'),
  head_moved: reason('The code has moved on', 'Verify with --pin, so that only its sources count.'),
  commit_not_found: reason('A commit was not found', 'Fetch it, or verify the note.'),
  too_old: reason('A note has not been verified for too long', VERIFY),
  expired: reason('A note has expired', 'Verify it, with --valid-until.'),
  marked_stale: reason('A note is labelled stale', VERIFY),
  upstream_stale: reason('A note derives from one that is not fresh', 'Verify it, with --upstream.'),
  no_evidence: reason('An item is done without evidence', 'Run obsx find-evidence, or give the commit.'),
  evidence_refuted: reason('The evidence is refuted', 'Give the right commit, or reopen the item.'),
  evidence_unmerged: reason('The evidence has not landed', 'Merge the branch, or fetch.'),
  evidence_unconfirmed: reason('The evidence is unconfirmed', 'Give the commit that did the work.'),
  evidence_untied: reason('Nothing ties the evidence to the item', 'Give another commit, or --because.'),
  duplicate_id: reason('Notes share an id', 'Change one id, or archive its note.'),
  conflicts_with: reason('Notes conflict', 'Supersede or archive one, or remove the key.'),
  sync_conflict: reason('A sync left a conflict copy', 'Merge the copy, and delete it.'),
  merge_markers: reason('A merge was left unresolved', 'Resolve it.'),
  marked_conflicting: reason('A note is labelled conflicting', 'Settle the matter, and verify it.'),
  marked_deprecated: reason('A note is labelled deprecated', NOTHING),
  superseded: reason('A note is superseded', NOTHING),
  dropped: reason('An item was dropped', NOTHING),
  unreadable: reason('A note cannot be read', 'Correct the line that the message names.'),
  bad_field: reason('A field cannot be used', 'Give it a form that the message names.'),
  yaml_warning: reason('The frontmatter is not valid YAML', 'Quote the value.'),
  repo_unavailable: reason('A repo is not available', 'Pass --repo, or set repos.'),
  git_unavailable: reason('Git could not answer', 'Follow the hint.'),
  too_long: reason('The file is too long for all its references to be checked', 'Split or exclude it.'),
  empty_note: reason('A note is empty', 'Restore, write or delete it.'),
  review_unreadable: reason('A stored verdict or its evidence cannot be read', 'Follow the hint.'),
  shallow_clone: reason('The clone is too shallow', 'Fetch the whole history.'),
  unchecked: reason('A file could not be fully checked', 'Follow the hint.'),
};
