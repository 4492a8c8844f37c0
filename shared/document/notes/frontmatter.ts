import { lineAt } from '../../base/text';
import { canonical, fieldOf } from './vocabulary';

const MAX_FRONTMATTER_BYTES = 256 * 1024;

/** An error that says why a note cannot be judged at all. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly line: number | null,
  ) {
    super(message);
  }
}

/** Where the frontmatter lies in a note's text. From `start` to `end` is the YAML, in whole lines, without the fences. */
export interface Block {
  readonly start: number;
  readonly end: number;
  readonly bodyStart: number;
}

const OPENING = /---[ \t]*(?:([a-z]+)[ \t]*)?(\r\n|\n|\r)/iy;
const CLOSING = /\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\r?$)/g;

/** Where the body starts if a closing fence stands at an offset. It is null if something else stands there. */
export function bodyStartAfterFence(text: string, offset: number): number | null {
  CLOSING.lastIndex = offset - 1;
  return CLOSING.exec(text)?.index === offset - 1 ? CLOSING.lastIndex : null;
}

/** Blank lines and comments, such as a licence or a linter's directive, may stand above the frontmatter. */
const PREAMBLE = /^\s*(?:(?:<!--(?:(?!-->)[^])*-->|%%(?:(?!%%)[^])*%%)\s*)*/;

function startsWithKey(yaml: string): boolean {
  return /^\s*(?:#.*\s+)?["']?[\w -]+["']?:/.test(yaml);
}

/** Where the body starts. In a note whose frontmatter cannot be found, the whole text is taken for the body. */
export function bodyStartOf(text: string): number {
  try {
    return findBlock(text)?.bodyStart ?? 0;
  } catch (error) {
    if (error instanceof Unreadable) return 0;
    throw error;
  }
}

/** Finds the frontmatter, or gives null when there is none. It throws `Unreadable` for a block that cannot be read. */
export function findBlock(text: string): Block | null {
  const firstVisible = Math.max(0, text.search(/\S/));
  const first =
    firstVisible + (PREAMBLE.exec(text.slice(firstVisible, firstVisible + 4000))?.[0].length ?? 0);
  OPENING.lastIndex = first;
  const opening = OPENING.exec(text);
  if (!opening) return null;
  const start = OPENING.lastIndex;
  const hasKey = (): boolean => startsWithKey(text.slice(start, start + 400));
  // Below a comment, dashes without a key after them are a horizontal rule.
  if (first > firstVisible && !hasKey()) return null;
  const refuse = (cause: string): never => {
    throw new Unreadable(cause, lineAt(text, first));
  };
  const [, language = 'yaml', lineEnd] = opening;
  if (lineEnd === '\r') refuse('lines end in a bare carriage return; save the note with LF or CRLF');
  if (!/^(?:ya?ml|json)$/i.test(language))
    refuse(`"---${language}" frontmatter is never run or read; use YAML`);

  CLOSING.lastIndex = start - 1;
  const closing = CLOSING.exec(text);
  if (!closing) return hasKey() ? refuse('the frontmatter has no closing --- line') : null;
  const end = closing.index + 1;
  if (Buffer.byteLength(text.slice(start, end)) > MAX_FRONTMATTER_BYTES) {
    refuse('the frontmatter is over the limit of 256 KiB');
  }
  return { start, end, bodyStart: CLOSING.lastIndex };
}

/** A top-level key with the lines of its value, without the blank lines and comments that follow. */
export interface Entry {
  /** The key as it was typed, without quotes. It is null for a line that starts with something else. */
  readonly key: string | null;
  readonly start: number;
  /** The offset just after the colon. */
  readonly valueStart: number;
  readonly end: number;
  /** The key's line within the block, where the first line is 0. */
  readonly line: number;
}

const KEY = /^[ ]*(?![-*+] |\[)(?:"([^"]*)"[ \t]*|'([^']*)'[ \t]*|([^\s"'][^\n]*?)):(?=\s|$)/;
const BLOCK_SCALAR = /^[ \t]+(?:[&!]\S*[ \t]+)*[|>]/;

/** Splits by lines alone, so that one key's broken value cannot hide or absorb another key. */
export function splitEntries(yaml: string): Entry[] {
  const entries: { -readonly [K in keyof Entry]: Entry[K] }[] = [];
  let margin = -1;
  let commentsAreText = false;
  let end = 0;
  for (const [line, text] of yaml.split(/(?<=\n)/).entries()) {
    const start = end;
    end += text.length;
    const indent = text.search(/\S/);
    if (indent === -1 || (text[indent] === '#' && !(commentsAreText && indent > margin))) continue;
    if (margin === -1) margin = indent;
    const last = entries.at(-1);
    if (last && (indent > margin || /^(?:-\s|[\]}])/.test(text.slice(indent, indent + 2)))) {
      last.end = end;
      continue;
    }
    const match = KEY.exec(text);
    const keyLength = match?.[0].length ?? 0;
    const key = match?.[1] ?? match?.[2] ?? match?.[3]?.trimEnd() ?? null;
    commentsAreText = BLOCK_SCALAR.test(text.slice(keyLength));
    entries.push({ key, start, valueStart: start + keyLength, end, line });
  }
  return entries;
}

/** The entry of a field. If a note has both `created_at` and `createdAt`, the first spelling is the field. */
export function findEntry(entries: readonly Entry[], field: string): Entry | undefined {
  return (
    entries.find(({ key }) => canonical(key ?? '') === field) ??
    entries.find(({ key }) => fieldOf(key ?? '') === field)
  );
}
