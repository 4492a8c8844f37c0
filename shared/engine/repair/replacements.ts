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

/** A link's label often repeats its target, or the end of it. It then has to change with the target. */
function labelEdit(
  text: string,
  label: Span,
  { start, end, next, from, to, heading }: Replacement,
): TextEdit | null {
  const [, marks = '', words = ''] = /^([`*_]*)(.*?)[`*_]*$/s.exec(text.slice(label.start, label.end)) ?? [];
  const segments = words.replace(/\/$/, '').split('/').length;
  const slash = words.endsWith('/') ? '/' : '';
  let changed = words;
  if (words === text.slice(start, end)) changed = next;
  else if (heading !== undefined)
    changed = renumbered(words, text.slice(start, end).replace(/.*#/, ''), heading);
  else if (to === undefined || !/[./]/.test(words)) return null;
  else if (words === from + slash) changed = to + slash;
  else if (`${from}${slash}`.endsWith(`/${words}`))
    changed = to.split('/').slice(-segments).join('/') + slash;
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
