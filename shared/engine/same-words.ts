import type { Steps } from '../base/pace';
import { bodyStartOf } from '../document/notes/frontmatter';
import { extractInSteps } from './extract';

const GUARD_COMMENT = /<!--\s*obsx-(?:keep|ignore)\b.{0,600}?-->/gi;
const REFERENCE = '\0';
const WORD = /[A-Za-z\d]+/g;
/** Fences, indented lines, lines with code, and runs of characters with a mark that a path, a link or a label has. */
const MAY_BE_REFERENCE =
  /^[ \t>]*(`{3,}|~{3,})[^]*?(?:\1|$(?![^]))|^(?: {4}|\t|.*`).*|(?<!\S)\S*?(?:[/\\#@*]|\.\w|\]\()\S*/gm;

/** A formatter may change any mark, so only letters and digits count. */
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}\0]+/gu, '');

/** Two texts without the lines that both start and end with. */
function differingLines(one: string, other: string): [string, string] {
  const [ours, theirs] = [one.split('\n'), other.split('\n')];
  const most = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && ours[start] === theirs[start]) start++;
  while (start + end < most && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const middleOf = (lines: readonly string[]): string => lines.slice(start, lines.length - end).join('\n');
  return [middleOf(ours), middleOf(theirs)];
}

function haveSameLetters(one: string, other: string): boolean {
  const [ours, theirs] = differingLines(one, other);
  // Most texts differ in their first words already.
  const [ourStart, theirStart] = [lettersOf(ours.slice(0, 200)), lettersOf(theirs.slice(0, 200))];
  const startAlike = ourStart.startsWith(theirStart) || theirStart.startsWith(ourStart);
  return startAlike && lettersOf(ours) === lettersOf(theirs);
}

/** A text with one mark for each run of characters that holds a reference, such as a link with its label. */
function* withoutReferences(text: string): Steps<string> {
  const { references } = yield* extractInSteps(text, bodyStartOf(text), 'markdown');
  let [marked, reached] = ['', 0];
  for (const { start, end } of references) {
    if (end <= Math.max(start, reached)) continue;
    marked += text.slice(reached, start) + REFERENCE;
    reached = end;
  }
  return (marked + text.slice(reached))
    .replace(/\[[^\s[\]]{1,400}\](?=\(<?\0)/g, (label) => (/[./#]/.test(label) ? '' : label))
    .replace(/\0+/g, REFERENCE);
}

/** Whether a text has a word more often where no reference can stand than another text has it anywhere. */
function losesPlainWord(text: string, other: string): boolean {
  const counts = new Map<string, number>();
  for (const word of other.match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return (text.replace(MAY_BE_REFERENCE, ' ').match(WORD) ?? []).some((word) => {
    const count = counts.get(word) ?? 0;
    counts.set(word, count - 1);
    return count === 0;
  });
}

/**
 * Whether an edit of a note only repaired or kept references, or changed its layout. Nobody need have read the note
 * for that, so such an edit does not renew it.
 */
export function* sayTheSame(before: string, after: string): Steps<boolean> {
  const [old = '', next = ''] = [before, after].map((text) => text.replace(GUARD_COMMENT, ''));
  if (haveSameLetters(old, next)) return true;
  // This saves parsing most notes that were really edited.
  if (losesPlainWord(old, next) || losesPlainWord(next, old)) return false;
  return haveSameLetters(yield* withoutReferences(old), yield* withoutReferences(next));
}
