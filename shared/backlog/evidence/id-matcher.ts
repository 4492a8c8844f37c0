import { getOrAdd } from '../../base/collections';

export interface IdMention {
  /** In lower case. */
  readonly id: string;
  /** The text of its line before it, in lower case. */
  readonly lead: string;
  readonly isInSubject: boolean;
}

const RUN = /[\p{L}\p{M}\p{N}_]+/gu;
const JOINED_BEFORE = /[\p{L}\p{M}\p{N}_][-.]?$/u;
const JOINED_AFTER = /^[-.]?[\p{L}\p{M}\p{N}_]/u;
const PLAIN_WORD = /^(?:[\p{L}\p{M}]+|[\d.]+)$/u;
const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|implement(?:s|ed)?|complete[sd]?|finish(?:e[sd])?):? $/;
const MAX_LEAD = 80;

/** Whether the words before an id say that the commit does that item. */
export function isClosing(lead: string): boolean {
  return CLOSING.test(lead);
}

/** `login` and `12` turn up in any message, so such an id counts only where it stands as a label. */
function isLabel(id: string, lead: string, rest: string): boolean {
  return (
    (lead === '' && /^(?::| -)/.test(rest)) ||
    (lead.endsWith('[') && rest.startsWith(']')) ||
    (lead.endsWith('(') && rest.startsWith(')') && !/\d/.test(id)) ||
    /\b(?:task|item|ticket) #?$/.test(lead) ||
    (isClosing(lead) && /^(?:[.,)]|\r?\n|$)/.test(rest))
  );
}

function isWhole(id: string, lead: string, rest: string): boolean {
  // A branch is named for its item and then described: `feature/task-1-login`.
  const isBranch = /[/']$/.test(lead) && /\d$/.test(id) && /^-\p{L}{2}/u.test(rest);
  if (JOINED_BEFORE.test(lead) || (JOINED_AFTER.test(rest) && !isBranch)) return false;
  return !PLAIN_WORD.test(id) || isLabel(id, lead, rest);
}

/** Finds ids as whole words, in any letter case, in one pass however many ids there are. */
export class IdMatcher {
  private readonly ids = new Set<string>();
  /** By an id's first run of letters and digits: what stands before that run, and the id's length. */
  private readonly shapes = new Map<string, { offset: number; length: number }[]>();

  constructor(ids: Iterable<string>) {
    for (const typed of ids) {
      const id = typed.toLowerCase();
      const [first] = id.matchAll(RUN);
      if (!first) continue;
      this.ids.add(id);
      const shapes = getOrAdd(this.shapes, first[0], () => []);
      if (!shapes.some(({ offset, length }) => offset === first.index && length === id.length))
        shapes.push({ offset: first.index, length: id.length });
    }
    for (const shapes of this.shapes.values()) shapes.sort((a, b) => b.length - a.length);
  }

  find(message: string): IdMention[] {
    const text = message.toLowerCase();
    const subjectEnd = `${text}\n`.indexOf('\n');
    const mentions: IdMention[] = [];
    for (const run of text.matchAll(RUN)) {
      for (const { offset, length } of this.shapes.get(run[0]) ?? []) {
        const start = run.index - offset;
        const id = text.slice(start, start + length);
        if (id.length !== length || !this.ids.has(id)) continue;
        const before = text.slice(Math.max(0, start - MAX_LEAD), start);
        const lead = before.slice(before.lastIndexOf('\n') + 1);
        if (!isWhole(id, lead, text.slice(start + length, start + length + 4))) continue;
        mentions.push({ id, lead, isInSubject: start < subjectEnd });
        break;
      }
    }
    return mentions;
  }
}
