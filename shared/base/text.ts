/** No more of a line than this is read around a place in it. */
const LONG_LINE = 1000;

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

/** Compares by code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The text with each accent and its letter as one character. Most texts are plain ASCII, which is quicker to see. */
export function composed(text: string): string {
  return /[\u0080-\uffff]/.test(text) ? text.normalize('NFC') : text;
}

/** Replaces what a terminal would obey (control and direction characters), keeping tabs and line ends. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** Makes a user's text safe to show within one line, and shortens it to a limit. */
export function oneLine(text: string, limit = 200): string {
  return exactLine(
    text
      .slice(0, limit * 4)
      .replace(/\s+/g, ' ')
      .trim(),
    limit,
  );
}

/** The same, for a text in which each space counts, such as a pattern. A line break is shown as `\n`. */
export function exactLine(text: string, limit: number): string {
  const flat = printable(text.slice(0, limit * 4)).replace(/[\n\u2028\u2029]/g, '\\n');
  return flat.length <= limit ? flat : `${flat.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A run of backticks that is longer than any in a text, and so can stand around it in Markdown. */
export function fenceFor(text: string, shortest = 1): string {
  return '`'.repeat(Math.max(shortest, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}

/** Shows a user's text within one line of Markdown, where it cannot turn into a link, an image or HTML. */
export function codeSpan(text: string): string {
  const flat = oneLine(text, 1000);
  const fence = fenceFor(flat);
  return fence.length === 1 ? `\`${flat}\`` : `${fence} ${flat} ${fence}`;
}

/** Names the first few items and counts the rest, as in "a, b and 3 more". */
export function someOf(items: readonly string[], limit = 3): string {
  const shown = items.slice(0, limit).join(', ');
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

/** Removes a byte order mark, and turns CRLF line ends into LF. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** The number of the line that holds an offset. The first line is 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** What stands before an offset on its line. Of a very long line, only the end is given. */
export function lineBefore(text: string, offset: number): string {
  const nearby = text.slice(Math.max(0, offset - LONG_LINE), offset);
  return nearby.slice(nearby.lastIndexOf('\n') + 1);
}

/** The line end that a file uses, going by its first line. */
export function lineEndOf(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/**
 * All the matches of a global pattern that never matches nothing. `matchAll` copies its pattern on each call, which
 * for a long pattern and a short text takes several times as long as the search.
 */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** The text with spaces in the place of what a global pattern matches, so that all offsets stay as they were. */
export function blanked(text: string, pattern: RegExp): string {
  return text.replace(pattern, (found) => ' '.repeat(found.length));
}

/** Whether one name has all the words of another, as `cache-pattern` and `cache` do. */
export function differsByWords(one: string, other: string): boolean {
  const [ours = [], theirs = []] = [one, other].map((name) => name.toLowerCase().split(/[-_. ]/));
  return ours.every((word) => theirs.includes(word)) || theirs.every((word) => ours.includes(word));
}
