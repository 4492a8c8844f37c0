import { fieldOf, KEYS_THAT_COUNT, TIME_KEYS } from './vocabulary';

/** What was meant as an opening `---`: `----`, `--`, a dash that an editor put in its place, or `x---`. */
const MISTYPED_FENCE = /^(?:[-–—][-–— ]*|.{1,3}---|---.{1,3})$/;
const CLOSING_FENCE = /^[-–—]{2,}\s*$/;
const KEY_LINE = /^["']?([\p{L}_][\p{L}\d _-]{0,40})["']?:(?:\s|$)/u;
const COMMON_KEYS = ['title', 'tags', 'aliases'];
const LINES_READ = 200;

export interface Misplaced {
  readonly cause: string;
  /** It starts at 1. */
  readonly line: number;
}

/** The keys in the run of YAML-like lines that starts at an index, and whether a fence ends that run. */
function keysFrom(lines: readonly string[], start: number): { keys: string[]; isClosed: boolean } {
  const keys: string[] = [];
  for (const [index, line] of lines.slice(start).entries()) {
    // Below a blank line, dashes are a horizontal rule.
    if (CLOSING_FENCE.test(line)) return { keys, isClosed: lines[start + index - 1] !== '' };
    const key = KEY_LINE.exec(line)?.[1];
    if (key) keys.push(key);
    else if (keys.length === 0 ? line !== '' : !/^(?:\s|- |\]|$)/.test(line)) break;
  }
  return { keys, isClosed: false };
}

const counts = (key: string): boolean => KEYS_THAT_COUNT.has(fieldOf(key));
const isKnown = (key: string): boolean => counts(key) || COMMON_KEYS.includes(fieldOf(key));

/** People write `Status:` and `Date:` in plain text too, but `source_commit:` only in frontmatter. */
function isOnlyForFrontmatter(key: string): boolean {
  return counts(key) && key.includes('_') && !TIME_KEYS.some((time) => time === fieldOf(key));
}

/**
 * For a note in which no frontmatter was found: says what is wrong if its author clearly meant to write some.
 * Otherwise its keys would be ignored without a word, and an edit would add a second block.
 */
export function findMisplacedFrontmatter(text: string): Misplaced | null {
  const lines = text
    .slice(0, 8000)
    .split('\n', LINES_READ)
    .map((line) => line.replace('\uFEFF', '').trimEnd());
  const first = lines.findIndex((line) => line !== '');
  const opening = lines[first] ?? '';
  const found = (cause: string, index = first): Misplaced => ({ cause, line: index + 1 });

  if (opening === '+++' && lines.includes('+++', first + 1))
    return found('frontmatter between +++ lines is TOML, which is not read; write YAML between --- lines');
  if (MISTYPED_FENCE.test(opening) && keysFrom(lines, first + 1).keys.some(isKnown) && opening !== '---')
    return found(`the frontmatter must open with a line of exactly ---, not "${opening}"`);
  if (/^--- ?[\w-]+:/.test(opening))
    return found('the opening --- of the frontmatter needs a line of its own');

  const bare = keysFrom(lines, first);
  // A single line such as `Title: Export` above dashes is an underlined heading.
  const isHeading = bare.keys.length === 1 && /^\p{Lu}/u.test(opening);
  if (bare.isClosed && !isHeading ? bare.keys.some(isKnown) : bare.keys.some(isOnlyForFrontmatter))
    return found('these keys are not read without a --- line above and below them');

  // One line, such as a title, may have slipped in above the block. Capitalised keys there are a header in prose.
  const second = lines.findIndex((line, index) => index > first && line !== '');
  const below = lines[second] === '---' ? keysFrom(lines, second + 1) : null;
  if (below?.isClosed && below.keys.some((key) => counts(key) && /^[a-z]/.test(key)))
    return found('the frontmatter must come first; move this line below it');
  return null;
}
