import { GuardError } from '../../base/errors';
import { oneLine, someOf } from '../../base/text';
import type { Session } from '../../document/notes/session';
import type { Change } from '../../vault/vault';

/** What a command on a session does. With a `writeError`, it can be shown in a dry run but not written. */
export interface SessionOutcome<T> {
  readonly data: T & { readonly warnings: string[] };
  readonly plan: Change[];
  readonly writeError?: GuardError;
}

/** The open session with this id, or the only open one. If there is none, the error is returned for the caller to use. */
export function findOpenSession(sessions: readonly Session[], id: string | undefined): Session | GuardError {
  const open = sessions.filter(({ isOpen }) => isOpen);
  const ids = someOf(
    open.map((session) => session.id),
    5,
  );
  const hint = open.length > 0 ? `Open sessions: ${ids}.` : 'Start one with obsx sync start --allow-write.';
  if (id === undefined) {
    if (open.length > 1)
      throw new GuardError('UsageError', 'several sessions are open, so --session-id is needed', hint);
    return open[0] ?? new GuardError('SessionNotFound', 'no session is open', hint);
  }
  const session = sessions.find((known) => known.id.toLowerCase() === id.toLowerCase());
  if (session?.isOpen) return session;
  const problem = session?.note.damage
    ? `cannot be read: ${session.note.damage.message}`
    : session
      ? 'has ended'
      : 'is unknown';
  return new GuardError('SessionNotFound', `the session ${oneLine(id, 80)} ${problem}`, hint);
}
