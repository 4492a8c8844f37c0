import { lineAt } from '../base/text';

const MAX_FRONTMATTER_BYTES = 256 * 1024;

/** Why a note cannot be judged at all. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly line: number | null,
  ) {
    super(message);
  }
}

/** Offsets into a note's text: the YAML is `start` to `end`, in whole lines. */
export interface Block {
  readonly start: number;
  readonly end: number;
  readonly bodyStart: number;
}

const OPENING = /---[ \t]*(?:([a-z]+)[ \t]*)?(\r\n|\n|\r)/iy;
const CLOSING = /\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\r?$)/g;

/** Null when the note has no frontmatter. A BOM and blank lines may stand before it. */
export function findBlock(text: string): Block | null {
  const first = text.search(/\S/);
  if (first === -1) return null;
  OPENING.lastIndex = first;
  const opening = OPENING.exec(text);
  if (!opening) return null;
  const start = OPENING.lastIndex;
  const refuse = (cause: string): never => {
    throw new Unreadable(cause, lineAt(text, first));
  };
  const [, language = 'yaml', lineEnd] = opening;
  if (lineEnd === '\r') refuse('lines end in a bare carriage return; save the note with LF or CRLF');
  if (!/^(?:ya?ml|json)$/i.test(language))
    refuse(`"---${language}" frontmatter is never run or read; use YAML`);

  CLOSING.lastIndex = start - 1;
  const closing = CLOSING.exec(text);
  if (!closing) {
    const startsWithKey = /^\s*(?:#.*\s+)?["']?[\w -]+["']?:/.test(text.slice(start, start + 400));
    return startsWithKey ? refuse('the frontmatter has no closing --- line') : null;
  }
  const end = closing.index + 1;
  const mayBeTooLarge = (end - start) * 3 > MAX_FRONTMATTER_BYTES;
  if (mayBeTooLarge && Buffer.byteLength(text.slice(start, end)) > MAX_FRONTMATTER_BYTES) {
    refuse('the frontmatter is over the limit of 256 KiB');
  }
  return { start, end, bodyStart: CLOSING.lastIndex };
}

/** A top-level key with the lines of its value, without the blank lines and comments that follow. */
export interface Entry {
  /** As typed, without quotes; null for a line that starts no key. */
  readonly key: string | null;
  readonly start: number;
  /** Just after the colon. */
  readonly valueStart: number;
  readonly end: number;
  /** From 0, within the block. */
  readonly line: number;
}

const KEY = /^[ ]*(?:"([^"]*)"[ \t]*|'([^']*)'[ \t]*|([^\s"'][^\n]*?)):(?=\s|$)/;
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
