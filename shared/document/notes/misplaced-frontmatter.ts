import { lineAt } from '../../base/text';
import { fieldOf, KEYS_THAT_COUNT, TIME_KEYS } from './vocabulary';

/** A key of YAML or TOML. The marks that were meant to open the block may have slipped onto its line. */
const KEY_LINE = /^\s*(?:[^\p{L}\d\s*_`]{2,} ?)?["']?([\p{L}_][\p{L}\d _-]{0,40}?)["']?(?::(?:\s|$)| = )/u;
const REST_OF_VALUE = /^(?:\s|- |\]|$)/;
const BORDER = /^[^\p{L}\d`|)\]}]+$/u;
/** Fenced code and comments may show frontmatter as a sample. */
const SAMPLE = /^[ \t]*(`{3,}|~{3,})[^]*?(?:\n[ \t]*\1|(?![^]))|<!--[^]*?-->|%%[^]*?%%/gm;
/** A fence that opens a file with frontmatter wraps the note itself. */
const WRAPPER = /^(?:```|~~~).*(?=\r?\n---)/;
/** So does a quote. */
const QUOTED = /^> ?---.*(?:\r?\n>.*)+/;
/** A formatter that knows no frontmatter takes it for a paragraph or a heading, and joins its lines. */
const JOINED_KEY = /(?<!\S)[a-z][\w\\]*(?=: )/g;
/** The guard reads these too, though no verdict depends on them. */
const OTHER_KEYS = ['title', 'tags', 'aliases'];
const TOP_CHARACTERS = 8000;
const TOP_LINES = 80;

/** Lines of keys and values that follow one another. Its lines count from the start of the body. */
interface Run {
  readonly keys: string[];
  readonly first: number;
  last: number;
}

function runsIn(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let open: Run | undefined;
  for (const [index, line] of lines.entries()) {
    const key = KEY_LINE.exec(line)?.[1];
    // An indented key is part of a value, or of a list's item, unless the whole block is indented.
    const isIndented = /^\s/.test(line);
    const mayStart = !isIndented || index === 0 || BORDER.test(lines[index - 1] ?? '');
    if (key && !open && mayStart) runs.push((open = { keys: [], first: index, last: index }));
    if (!key && !REST_OF_VALUE.test(line)) open = undefined;
    if (!open || line === '') continue;
    open.last = index;
    if (key && (!isIndented || /^\s/.test(lines[open.first] ?? ''))) open.keys.push(key);
  }
  return runs;
}

/** People write `Status:` and `Date:` in plain text too, so it is the spelling or the place that shows frontmatter. */
function isFrontmatter({ keys, first, last }: Run, lines: readonly string[], opensFile: boolean): boolean {
  const own = keys.filter((key) => KEYS_THAT_COUNT.has(fieldOf(key)));
  const spelledAsKeys = own.filter((key) => /^[a-z]\S*$|_/.test(key));
  const isNeverProse = (key: string): boolean =>
    key.includes('_') && !TIME_KEYS.some((time) => time === fieldOf(key));
  const isClosed = BORDER.test(lines[last + 1] ?? '');
  // A section is below the top. Its keys are a comment's author and date, or output that someone pasted.
  if (lines.slice(0, first).some((line) => line.startsWith('##')))
    return (
      (opensFile || own.some(isNeverProse)) &&
      isClosed &&
      spelledAsKeys.length > 0 &&
      BORDER.test(lines[first - 1] ?? '')
    );
  if (spelledAsKeys.length > 1 || own.some(isNeverProse)) return true;
  const isOpened = opensFile && first === 1 && BORDER.test(lines[0] ?? '');
  if (spelledAsKeys.length > 0) return isClosed || isOpened;
  // One line such as `Title: Export` above dashes is an underlined heading.
  const isAtTop = isOpened || (opensFile && first === 0 && keys.length > 1);
  return isAtTop && isClosed && (own.length > 0 || keys.some((key) => OTHER_KEYS.includes(fieldOf(key))));
}

/** The first line that has any words, if it starts with a key and has several of the guard's own. */
function indexOfJoinedKeys(lines: readonly string[]): number | null {
  const index = lines.findIndex((line) => /\p{L}/u.test(line));
  const words = lines[index]?.replace(/^\P{L}+/u, '') ?? '';
  const keys: string[] = words.match(JOINED_KEY) ?? [];
  const own = keys.filter((key) => KEYS_THAT_COUNT.has(fieldOf(key.replaceAll('\\', ''))));
  return own.length > 1 && words.startsWith(`${keys[0]}: `) ? index : null;
}

/**
 * The line on which a run of the guard's own keys starts in the top of a note's body, or null. Whatever left them
 * there, they would be ignored without a word, and an edit would write them a second time.
 */
export function lineOfMisplacedKeys(text: string, bodyStart: number): number | null {
  const body = text.slice(bodyStart, bodyStart + TOP_CHARACTERS);
  const start = body.lastIndexOf('\n', body.search(/\S/)) + 1;
  const lines = body
    .slice(start)
    .replace('\uFEFF', '')
    .replace(WRAPPER, (fence) => (bodyStart === 0 ? '' : fence))
    .replace(QUOTED, (quote) => (bodyStart === 0 ? quote.replace(/^> ?/gm, '') : quote))
    .replace(SAMPLE, (sample) => sample.replace(/.+/g, 'sample'))
    .split('\n', TOP_LINES)
    .map((line) => line.trimEnd());
  const run = runsIn(lines).find((one) => isFrontmatter(one, lines, bodyStart === 0));
  const first = run?.first ?? (bodyStart === 0 ? indexOfJoinedKeys(lines) : null);
  return first === null ? null : lineAt(text, bodyStart + start) + first;
}
