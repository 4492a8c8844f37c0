import { getOrAdd } from '../../base/collections';
import { readInlines } from '../../document/markdown/inline';
import type { Block } from '../../document/markdown/parse';
import type { Span } from '../../document/markdown/span';
import type { Kind } from '../../base/kinds';
import { blockFinder } from '../../document/markdown/block-at';

export type TextEdit = Span & { readonly text: string };

/** A new text for a reference, whose span this is. */
export interface Replacement extends Span {
  readonly kind: Kind;
  readonly next: string;
  /** The path that it meant, and where that is now. */
  readonly from: string;
  readonly to: string | undefined;
  /** What the numbered heading that it leads to says now. */
  readonly heading?: string;
}

const isLink = ({ kind }: Replacement): boolean => kind === 'link' || kind === 'anchor';

/** Finds the label of the link whose target starts at an offset. Each block is read once. */
function labelFinder(text: string): (offset: number) => Span | null {
  const blockAt = blockFinder(text);
  const labels = new Map<Block, Map<number, Span | null>>();
  return (offset) => {
    const block = blockAt(offset);
    if (!block) return null;
    const read = (): Map<number, Span | null> =>
      new Map(readInlines(text, block).links.map(({ start, label }) => [start, label]));
    return getOrAdd(labels, block, read).get(offset) ?? null;
  };
}

const NUMBER = /\d+(?:\.\d+)*/;
const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** A label such as "5. Release" or "see step 5" follows a heading that got another number, or lost it. */
function renumbered(words: string, anchor: string, heading: string): string {
  const [old] = NUMBER.exec(words) ?? [];
  const digits = digitsOf(anchor.replace(/%[\da-f]{2}/gi, ''));
  if (old === undefined || !digits.startsWith(digitsOf(old))) return words;
  // The anchor does not show where the number ended, but the digits after it must be as they were.
  const rest = digits.slice(digitsOf(old).length);
  const [next = ''] = NUMBER.exec(heading) ?? [];
  if (next !== '' && rest === digitsOf(heading.replace(NUMBER, ''))) return words.replace(NUMBER, next);
  return rest === digitsOf(heading) ? words.replace(/^[\d.]+[):]? +(?=\S)/, '') : words;
}

/** What some words of a label become if they repeat the link's target, or the end of it. */
function repeated(words: string, typed: string, { next, from, to }: Replacement): string {
  if (words === typed) return next;
  if (to === undefined || !/[./]/.test(words)) return words;
  const slash = words.endsWith('/') ? '/' : '';
  if (words === from + slash) return to + slash;
  const segments = words.replace(/\/$/, '').split('/').length;
  return `${from}${slash}`.endsWith(`/${words}`) ? to.split('/').slice(-segments).join('/') + slash : words;
}

/** A word with a dot or a slash in it, without the full stop of its sentence. */
const PATH_IN_WORDS = /(?<![\w./@-])(?=[\w@-]*[./])[\w./@-]*[\w/]/g;

/** A link's label often repeats its target, alone or among other words. It then has to change with the target. */
function labelEdit(text: string, label: Span, replacement: Replacement): TextEdit | null {
  const { start, end, heading } = replacement;
  const [, marks = '', words = ''] = /^([`*_]*)(.*?)[`*_]*$/s.exec(text.slice(label.start, label.end)) ?? [];
  const typed = text.slice(start, end);
  const inPlace = (some: string): string => repeated(some, typed, replacement);
  let changed = inPlace(words);
  if (heading !== undefined && words !== typed)
    changed = renumbered(words, typed.replace(/.*#/, ''), heading);
  // An image in a label is a reference of its own.
  else if (changed === words && !/\]\(|</.test(words)) changed = words.replace(PATH_IN_WORDS, inPlace);
  const at = label.start + marks.length;
  return changed === words ? null : { start: at, end: at + words.length, text: changed };
}

/**
 * The edits that make some replacements, in the order of the text. Of two that overlap, the first is made. For a link
 * whose label changes too, the label's edit comes first.
 */
export function editsFor<One extends Replacement>(
  text: string,
  replacements: readonly One[],
): Map<One, TextEdit[]> {
  const findLabel = replacements.some(isLink) ? labelFinder(text) : null;
  const edits = new Map<One, TextEdit[]>();
  let reached = 0;
  for (const replacement of replacements.toSorted((a, b) => a.start - b.start)) {
    const { start, end, next } = replacement;
    if (start < reached) continue;
    const label = isLink(replacement) ? findLabel?.(start) : null;
    // A label that is a broken reference itself has been repaired already, as it stands before its target.
    const relabel = label && label.start >= reached ? labelEdit(text, label, replacement) : null;
    edits.set(replacement, [...(relabel ? [relabel] : []), { start, end, text: next }]);
    reached = end;
  }
  return edits;
}
