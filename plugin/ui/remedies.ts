import { asGuardError } from '../../shared/base/errors';
import type { ErrorType } from '../../shared/base/errors';
import { GitFailure } from '../../shared/repo/git/failure';
import type { ObstacleCause } from '../../shared/repo/git/obstacle';
import type { Finding, Report, Warning } from '../../shared/backlog/state/finding';
import { isStatement } from '../../shared/references/diagnostic';
import { sentence } from './elements';

// The core words its remedies for the command line. These are the plugin's own.

const STILL_WORKS = 'The age rules and the gate still work.';

const MERGE_OR_FETCH = 'Merge its branch. If that has been done, fetch in your git client.';

const FOR_OBSTACLE: Readonly<Record<ObstacleCause, string>> = {
  git_missing: `${STILL_WORKS} Install git, or give its path in the settings.`,
  git_too_old: 'Update git to 2.20 or later, or give the path of a newer one in the settings.',
  git_timed_out: 'Git was too slow. Check that the disk which holds the repo is reachable, then audit again.',
  git_failed: 'Open the repo in your git client, and mend what it reports. Then audit again.',
  repo_untrusted:
    'Git distrusts a repo that another user owns. Take ownership of its folder, or mark it as safe in your git client.',
  repo_unreadable: 'Check that the folder holds a whole repo, or choose another one in the settings.',
  repo_not_found: 'Give the folder of the repo in the settings.',
  which_repo: 'Give the note a `source_repo` property with the name of its repo.',
  no_repo: `${STILL_WORKS} Add the folder of your repo in the settings.`,
  shallow_clone: 'Fetch the whole history in your git client, then audit again.',
  partial_clone: 'Fetch the missing files in your git client, or clone the repo in full. Then audit again.',
  unpinned_source: 'Verify the note. That pins the source, so that a later change of it shows.',
  too_long: 'Split the note, or leave it out of the audit in the settings.',
};

const FOR_WARNING: Readonly<Partial<Record<Warning['code'], string>>> = {
  no_repo: FOR_OBSTACLE.no_repo,
  empty_include: 'Correct the notes to audit in the settings.',
};

const FOR_ERROR: Readonly<Partial<Record<ErrorType, string>>> = {
  CompletionRefused: 'Give the commit or pull request that did the work, or archive work that has no code.',
  VerifyRefused: 'Mend that first, then verify again.',
  SettingsError: 'Mend it in the settings.',
  RepoNotFound: FOR_OBSTACLE.repo_not_found,
  NoteNotFound: 'It may be hidden, moved or deleted.',
  SessionNotFound: 'It may have been ended elsewhere.',
  WriteConflict: 'Look at it again first.',
  InternalError: 'This is a fault in Freshness Guard. Please report it.',
};

const COMMAND = /\bobsx [a-z]|(?:^|\s)--[a-z]|\brun (?:git|the command)\b/i;

/** For what the core says in passing, and the tables above do not cover: leaves out each clause about a command. */
export function withoutCommands(text: string): string {
  return text
    .split(/(?<=[.;?])\s+/)
    .filter((clause) => !COMMAND.test(clause))
    .join(' ')
    .replace(/;$/, '.');
}

/** The cause on one line, and the remedy on the next. */
export function describeFailure(error: unknown): string {
  const { type, message, hint } = asGuardError(error);
  const remedy = error instanceof GitFailure ? FOR_OBSTACLE[error.cause] : FOR_ERROR[type];
  const cause = `${sentence(withoutCommands(message) || message).replace(/\.$/, '')}.`;
  return `${cause}\n${remedy ?? withoutCommands(hint)}`.trim();
}

export function remedyForWarning({ code, cause, hint }: Warning): string {
  return cause ? FOR_OBSTACLE[cause] : (FOR_WARNING[code] ?? withoutCommands(hint));
}

/** What kept a note from being checked. The report gives each obstacle once, with its cause. */
export function obstacleOf({ state, reasons }: Finding, report: Report | null): Warning | undefined {
  if (state !== 'unknown') return undefined;
  return report?.warnings.find(({ message }) => reasons.some((reason) => reason.message === message));
}

/** What a person must do about a finding. Null where a button does it. */
export function remedyOf(finding: Finding, report: Report): string | null {
  const obstacle = obstacleOf(finding, report);
  if (obstacle) return remedyForWarning(obstacle);
  const { remedy, reasons, broken } = finding;
  if (broken.some(isStatement)) return null;
  if (!remedy || !('manual' in remedy)) return null;
  return reasons[0]?.code === 'evidence_unmerged' ? MERGE_OR_FETCH : withoutCommands(remedy.manual);
}
