import { stamp } from '../../document/notes/dates';
import type { Note } from '../../document/notes/note';
import type { Facts } from './facts';
import type { Finding, Reason } from './finding';
import type { Diagnostic } from '../../references/diagnostic';
import { causeOfBroken, markBroken } from '../../engine/acknowledgements';
import type { Cause, CauseTest } from '../../engine/acknowledgements';
import { impactOfBroken } from './impact';

/** A note with the facts that its causes are told apart by. */
interface Subject {
  readonly note: Note;
  readonly facts: Pick<Facts, 'time'>;
  readonly finding: Finding;
}

function aboutOf(reason: Reason, { note, facts }: Subject): string | undefined {
  // A note that is verified and then grows old again has a new cause.
  if (reason.code === 'too_old') return stamp(facts.time.at ?? 0).slice(0, 10);
  if (reason.code === 'head_moved' || reason.code.startsWith('evidence_'))
    return note.fields.commit ?? note.fields.pr ?? undefined;
  if ('valid_until' in reason) return reason.valid_until;
  if ('commit' in reason) return reason.commit;
  if ('source' in reason) return reason.source;
  // Whoever knows of a changed body does not yet know of a changed signature.
  if ('what' in reason && reason.what === 'body') return `${reason.name} body`;
  if ('name' in reason) return reason.name;
  if ('field' in reason) return reason.field;
  if ('upstream' in reason) return reason.upstream;
  return 'notes' in reason ? reason.notes.toSorted().join(', ').normalize('NFC') : undefined;
}

function causeOfReason(reason: Reason, subject: Subject): Cause {
  return { cause: reason.code, about: aboutOf(reason, subject) };
}

export function isWarning({ state }: Pick<Finding, 'state'>): boolean {
  return state !== 'fresh' && state !== 'deprecated';
}

/** The broken references that a reason tells of. `reasons` has only the first few, so causes are taken from `broken`. */
function brokenBehind({ message }: Reason, { broken }: Finding): Diagnostic[] {
  return broken.filter((reference) => reference.message === message);
}

/** All the causes of a note's warning. A note that has no warning has none. */
export function listCauses(subject: Subject): Cause[] {
  const { finding } = subject;
  if (!isWarning(finding)) return [];
  const reasons = finding.reasons.filter(
    (reason) => reason.code !== 'yaml_warning' && brokenBehind(reason, finding).length === 0,
  );
  return [...finding.broken.map(causeOfBroken), ...reasons.map((reason) => causeOfReason(reason, subject))];
}

/** Marks each cause that is acknowledged, and the finding itself when all of them are. Its state never changes. */
export function markFinding(subject: Subject, isAcknowledged: CauseTest): Finding {
  const { finding } = subject;
  const causes = listCauses(subject);
  if (causes.length === 0) return finding;
  const isSettled = (reason: Reason): boolean => {
    const broken = brokenBehind(reason, finding);
    return (broken.length > 0 ? broken.map(causeOfBroken) : [causeOfReason(reason, subject)]).every(
      isAcknowledged,
    );
  };
  // The label that `audit --label` writes only repeats the other causes, so it is not a new one.
  const others = causes.filter(({ cause }) => cause !== 'marked_stale');
  return {
    ...finding,
    broken: finding.broken.map((reference) => markBroken(reference, isAcknowledged)),
    reasons: finding.reasons.map((reason) =>
      isSettled(reason) ? { ...reason, acknowledged: true } : reason,
    ),
    ...((others.length > 0 ? others : causes).every(isAcknowledged) && { acknowledged: true }),
  };
}

/**
 * Whether `--fail-on WORD` fails on a finding, where the word is a state or an impact. An urgent impact needs an
 * urgent cause that is not acknowledged: a note with a known dead path does not fail on `gone` because it grew old.
 */
export function failsOn({ state, impact, acknowledged, broken, reasons }: Finding, word: string): boolean {
  if (acknowledged) return false;
  if (word !== 'gone' && word !== 'direct') return state === word || impact === word;
  const hasNewBroken = broken.some((one) => !one.acknowledged && impactOfBroken(one) === word);
  const urgentCodes = word === 'gone' ? ['source_deleted'] : ['content_changed', 'cited_name_changed'];
  return (
    impact === word &&
    (hasNewBroken || reasons.some((one) => !one.acknowledged && urgentCodes.includes(one.code)))
  );
}
