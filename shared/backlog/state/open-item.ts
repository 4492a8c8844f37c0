import type { Note } from '../../document/notes/note';
import { statusWord } from '../../document/notes/status-words';
import type { Drift } from '../../references/drift';
import type { TriageFacts } from './triage';
import { listProperty } from '../../document/notes/note';
import { isCertain } from '../../references/diagnostic';

const UNDER_WAY = /^(?:in_?progress|in_?review|doing)$/;

export function isUnderWay({ fields }: Note): boolean {
  return UNDER_WAY.test(statusWord(fields.status));
}

/** Whether any box is ticked. It needs no parse of the Markdown. */
export function hasTick({ text }: Note): boolean {
  return /^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)+\[x\]/im.test(text);
}

/** The ids of the items that one waits for. */
export function dependenciesOf(note: Note): string[] {
  return ['dependencies', 'depends_on', 'blocked_by'].flatMap((key) => listProperty(note, key));
}

/** The references in a note's text: what became of those that are gone with no successor, and how many others it has. */
export function referenceFacts(drift: Drift | null | undefined): TriageFacts['references'] {
  const { broken = [], referenceCount = 0, named } = drift ?? {};
  const gone = broken
    .filter(isCertain)
    .filter(({ status, guess }) => status === 'gone' && guess === undefined);
  return {
    gone: [...new Set(gone.map(({ message }) => message))],
    others: Math.max(referenceCount, broken.length) - gone.length + (named?.absent.length ?? 0),
  };
}

/** Whether all of a note's sources are gone or, if it has none, all that its text names. Triage looks closer. */
export function namesOnlyWhatIsGone(drift: Drift | null): boolean {
  if (drift?.sources.length)
    return drift.sources.every(({ status, movedTo }) => status === 'deleted' && movedTo === null);
  const { gone, others } = referenceFacts(drift);
  return gone.length > 0 && others === 0;
}
