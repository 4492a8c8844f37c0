import { distance } from 'fastest-levenshtein';
import { plainText } from '../../shared/base/text';

/** A tool's order to put one text in the place of another. */
export interface Replacement {
  readonly oldText: string;
  readonly newText: string;
  readonly everywhere: boolean;
}

function straightenQuotes(text: string): string {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** Like Claude Code, this takes straight quotes for curly ones. */
function findExactly(whole: string, wanted: string): string | null {
  if (whole.includes(wanted)) return wanted;
  const start = straightenQuotes(whole).indexOf(straightenQuotes(wanted));
  return start === -1 ? null : whole.slice(start, start + wanted.length);
}

function findWithOtherSpacing(whole: string, wanted: string): string | null {
  const pieces = (wanted.match(/\w+|\S/g) ?? []).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/, '\\$&'));
  return new RegExp(pieces.join('\\s*')).exec(whole)?.[0] || null;
}

/** The run of as many lines that differs least from the wanted text. */
function findNearest(whole: string, wanted: string): string | null {
  const [lines, count] = [whole.split('\n'), wanted.split('\n').length];
  // A run that differs in more than half of its characters is another text.
  let nearest = { run: null as string | null, cost: wanted.length / 2 };
  for (const index of lines.keys()) {
    const run = lines.slice(index, index + count).join('\n');
    if (Math.abs(run.length - wanted.length) >= nearest.cost) continue;
    const cost = distance(run, wanted);
    if (cost < nearest.cost) nearest = { run, cost };
  }
  return nearest.run;
}

/** The replacement without the slips that a host forgives: escapes that were written out, and a wrong indentation. */
function withoutSlips({ oldText, newText, everywhere }: Replacement): Replacement {
  const indentation = new RegExp(`^${/^\n*([ \t]*)/.exec(oldText)?.[1]}`, 'gm');
  const tidy = (text: string): string =>
    text
      .replace(/\\+n/g, '\n')
      .replace(/\\+(?=["'`])/g, '')
      .replace(indentation, '')
      .trim();
  return { oldText: tidy(oldText), newText: tidy(newText), everywhere };
}

function put(whole: string, found: string, { newText, everywhere }: Replacement): string {
  return everywhere ? whole.replaceAll(found, () => newText) : whole.replace(found, () => newText);
}

/**
 * A file's text after a replacement, whatever its line ends are, or null if the tool will fail. Some hosts go on
 * to place an old text that does not quite match, at last by asking a model. For those, the nearest place is taken.
 */
export function replaceIn(text: string | null, given: Replacement, matchesLoosely: boolean): string | null {
  const exact = { ...given, oldText: plainText(given.oldText), newText: plainText(given.newText) };
  if (exact.oldText === '') return text?.trim() ? null : exact.newText;
  if (text === null) return null;
  const whole = plainText(text);
  const found = findExactly(whole, exact.oldText);
  if (found !== null) return put(whole, found, exact);
  if (!matchesLoosely) return null;
  const loose = withoutSlips(exact);
  const near = findWithOtherSpacing(whole, loose.oldText) ?? findNearest(whole, loose.oldText);
  return near === null ? null : put(whole, near, loose);
}
