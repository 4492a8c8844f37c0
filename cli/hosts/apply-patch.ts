import { plainText } from '../../shared/base/text';

/** One file that a tool is about to write. */
export interface FileWrite {
  readonly path: string;
  /** The file that holds its present text. That is another path when the write moves it. */
  readonly from: string;
  /** Gives the text after the write, or null when the tool itself will fail and write nothing. */
  readonly apply: (before: string | null) => string | null;
}

interface Hunk {
  /** The line after `@@`, below which the rest is looked for. */
  readonly anchor: string;
  readonly before: string[];
  readonly after: string[];
  isAtEnd: boolean;
}

/** Codex first looks for the exact lines. Then it ignores the blanks around them, and then curly quotes and dashes. */
const NORMALIZERS: readonly ((line: string) => string)[] = [
  (line) => line,
  (line) => line.trimEnd(),
  (line) => line.trim(),
  (line) =>
    line
      .trim()
      .replace(/[\p{Pd}\u2212]/gu, '-')
      .replace(/[\u2018-\u201b]/g, "'")
      .replace(/[\u201c-\u201f]/g, '"')
      .replace(/\p{Zs}/gu, ' '),
];

function findLines(
  lines: readonly string[],
  wanted: readonly string[],
  from: number,
  isAtEnd = false,
): number {
  const last = lines.length - wanted.length;
  for (const normalize of NORMALIZERS) {
    for (let at = isAtEnd ? Math.max(from, last) : from; at <= last; at++) {
      if (wanted.every((line, offset) => normalize(line) === normalize(lines[at + offset] ?? ''))) return at;
    }
  }
  return -1;
}

function hunksOf(lines: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of lines) {
    const isHeader = line.startsWith('@@');
    let hunk = hunks.at(-1);
    if (!hunk || isHeader) {
      if (line === '') continue;
      hunk = { anchor: isHeader ? line.slice(3) : '', before: [], after: [], isAtEnd: false };
      hunks.push(hunk);
    }
    if (line.trim() === '*** End of File') hunk.isAtEnd = true;
    if (/^(?:[ -]|$)/.test(line)) hunk.before.push(line.slice(1));
    if (/^(?:[ +]|$)/.test(line)) hunk.after.push(line.slice(1));
  }
  return hunks;
}

function applyHunks(text: string, hunks: readonly Hunk[]): string | null {
  const lines = text === '' ? [] : plainText(text).replace(/\n$/, '').split('\n');
  const pieces: string[][] = [];
  const appended: string[][] = [];
  let [copied, from] = [0, 0];
  for (const hunk of hunks) {
    let { before, after } = hunk;
    if (hunk.anchor !== '') from = findLines(lines, [hunk.anchor], from) + 1;
    if (hunk.anchor !== '' && from === 0) return null;
    if (before.length === 0) {
      appended.push(after);
      continue;
    }
    let at = findLines(lines, before, from, hunk.isAtEnd);
    // A blank line after a hunk may be no more than a gap in the patch.
    if (at === -1 && before.at(-1) === '') {
      [before, after] = [before.slice(0, -1), after.at(-1) === '' ? after.slice(0, -1) : after];
      at = findLines(lines, before, from, hunk.isAtEnd);
    }
    if (at === -1) return null;
    pieces.push(lines.slice(copied, at), after);
    copied = from = at + before.length;
  }
  return joinLines([...pieces, lines.slice(copied), ...appended].flat());
}

function joinLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** The files that a patch in the format of Codex's `apply_patch` adds or updates. */
export function writesOfPatch(patch: string): FileWrite[] {
  const [body = ''] = plainText(patch).split(/^[ \t]*\*\*\* End Patch\s*?$/m);
  const sections = body.split(/^[ \t]*\*\*\* (?=(?:Add|Update|Delete) File: )/m).slice(1);
  return sections.flatMap((section): FileWrite[] => {
    const [header = '', ...lines] = section.replace(/\n$/, '').split('\n');
    const from = header.slice(header.indexOf(':') + 1).trim();
    if (header.startsWith('Delete')) return [];
    if (header.startsWith('Add')) {
      const added = lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1));
      return [{ path: from, from, apply: () => joinLines(added) }];
    }
    const moved = /^\*\*\* Move to: (.+)/.exec(lines[0] ?? '')?.[1]?.trim();
    const hunks = hunksOf(lines.slice(moved === undefined ? 0 : 1));
    return [{ path: moved ?? from, from, apply: (text) => (text === null ? null : applyHunks(text, hunks)) }];
  });
}
