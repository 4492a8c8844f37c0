import type { LoggedCommit } from '../repo/git/change-log';
import { fetchingHint, tooShallow } from '../repo/git/obstacle';
import type { Obstacle } from '../repo/git/obstacle';
import type { Repo } from '../repo/git/repo';
import type { Reference } from './reference';
import type { ReadSubject } from './subject';
import type { BrokenStatus } from './diagnostic';
import type { BrokenCode } from '../base/kinds';
import type { SignalId } from '../signals/table';

/** One reference of one note. */
export interface Citation {
  readonly subject: ReadSubject;
  readonly reference: Reference;
}

export interface Breakage {
  readonly status: BrokenStatus;
  readonly code: BrokenCode;
  /** The path that it meant, or of the file that had the name, the script or the heading. */
  readonly target: string;
  /** Its text could as well stand for something else, so that only a recent removal shows what was meant. */
  readonly isVague?: boolean;
  readonly message: string;
  readonly removedBy?: LoggedCommit;
  readonly successor?: string;
  readonly guess?: string;
  readonly isByHand?: boolean;
  readonly movedTo?: string;
  readonly heading?: string;
  /** What else tells it from another breakage of the same reference, such as a changed value. It goes into the fingerprint. */
  readonly identity?: string;
  /** How often it has broken since it was written. What held again and then broke again is new. */
  readonly times?: number;
  /** What history gives as cause for doubt. */
  readonly signals?: readonly SignalId[];
}

/** What became of a reference. One that is `absent` does not hold, but nothing shows that it ever should have. */
export type Outcome =
  | { readonly status: 'holds'; readonly path?: string }
  | { readonly status: 'absent'; readonly signal: SignalId }
  | { readonly status: 'unchecked'; readonly obstacle: Obstacle }
  | Breakage;

/**
 * Each kind of reference records its outcomes here as it finds them. When git then fails, those that were found
 * stand, and only the rest are unchecked.
 */
export type Outcomes = Map<Citation, Outcome>;

export const HOLDS: Outcome = { status: 'holds' };
export const ABSENT: Outcome = { status: 'absent', signal: 'never-existed' };

/** For a reference that does not hold, and that a proof other than `never-existed` excuses. */
export function excused(signal: SignalId): Outcome {
  return { status: 'absent', signal };
}

export function isBreakage(outcome: Outcome): outcome is Breakage {
  return 'code' in outcome;
}

export function withSignals(breakage: Breakage, signals: readonly SignalId[]): Breakage {
  return { ...breakage, signals: [...(breakage.signals ?? []), ...signals] };
}

function lacksHistory(repo: Repo): Obstacle {
  return {
    code: 'git_unavailable',
    cause: 'partial_clone',
    message: `${repo.name} is a partial clone, and lacks the earlier files that would show what was removed`,
    hint: fetchingHint(repo),
  };
}

/** For a reference that does not hold, in a clone whose history may not show why. */
export function uncheckedIn(repo: Repo): Outcome {
  return { status: 'unchecked', obstacle: repo.isShallow ? tooShallow(repo) : lacksHistory(repo) };
}

/** The status and the words for something that history shows to be gone, with what took its place, if anything. */
export function goneOrMoved(
  what: string,
  next: { readonly name: string; readonly text: string | null; readonly isCertain: boolean } | null,
  verb = 'moved to',
): Pick<Breakage, 'status' | 'message' | 'successor' | 'guess'> {
  if (!next) return { status: 'gone', message: `${what} is gone` };
  const { name, text, isCertain } = next;
  if (isCertain && text !== null)
    return { status: 'moved', successor: text, message: `${what} ${verb} ${name}` };
  const message = isCertain ? `${what} ${verb} ${name}` : `${what} is gone; it may have become ${name}`;
  return { status: 'gone', message, ...(text !== null && { guess: text }) };
}
