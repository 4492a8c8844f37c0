import { tidyPath } from '../../base/globs';
import { parseLink } from '../../document/notes/identifiers';

export interface Lines {
  /** Lines count from 1, and the range includes both ends. */
  readonly from: number;
  readonly to: number;
}

/** One entry of `sources` or `done_when`, such as `src/cart.ts#total`, split into its parts. */
export interface Entry {
  readonly typed: string;
  /** A file, a folder, a glob, or the name of a note. */
  readonly target: string;
  readonly isLink: boolean;
  readonly symbol: string | null;
  readonly lines: Lines | null;
}

/** Matches `:10-20`, and also GitHub's `#L10-L20` and a compiler's `:10:5`, whose second number is a column. */
const LINES = /(?::L?|#L)(\d{1,9})(?::\d{1,9}| ?[-–] ?L?(\d{1,9}))?$/;

export function parseEntry(typed: string): Entry {
  const link = parseLink(typed);
  if (link) return { typed, target: link.target, isLink: true, symbol: link.heading, lines: null };
  const plain = { typed, isLink: false, symbol: null, lines: null };
  // A `#` in a folder's name, as in `C#/Main.cs`, starts no symbol.
  const hash = typed.search(/#(?![/\\])/);
  const range = LINES.exec(typed);
  if (range && (hash <= 0 || hash === range.index)) {
    const lines = { from: Number(range[1]), to: Number(range[2] ?? range[1]) };
    return { ...plain, target: tidyPath(typed.slice(0, range.index)), lines };
  }
  if (hash <= 0) return { ...plain, target: tidyPath(typed) };
  return {
    ...plain,
    target: tidyPath(typed.slice(0, hash).trimEnd()),
    symbol: typed.slice(hash + 1).trim() || null,
  };
}

export function formatEntry({ target, isLink, symbol, lines }: Entry): string {
  const named = symbol === null ? target : `${target}#${symbol}`;
  if (isLink) return `[[${named}]]`;
  if (!lines) return named;
  return lines.from === lines.to ? `${target}:${lines.from}` : `${target}:${lines.from}-${lines.to}`;
}
