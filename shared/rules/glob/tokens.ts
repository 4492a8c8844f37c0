import { blanked, matchesOf } from '../../base/text';
import type { Token } from '../rule';

/** The keys of Cursor and Windsurf, Copilot, Claude Code and Kiro, each with its value or the list below it. */
const KEY =
  /^(["']?(?:globs|applyTo|paths|fileMatchPattern)["']?[ \t]*:)(.*(?:\r?\n(?:[ \t#]|- |\r?\n).*)*)/gim;
/** A comma in braces, as in `*.{ts,tsx}`, and a bracket that closes again, as in `[id]`, are part of a pattern. */
const PATTERN =
  /(?:\{[^{}\n]*\}|\[[\w.!^-]+\]|[^\s,"'[\]{}])(?:\{[^{}\n]*\}|\[[\w.!^-]+\]|[^\n\r,"'[\]{}])*/g;
const NOT_PATTERNS = /(?<=^|\s)#.*|^[ \t]*- |^[ \t]*[>|][+-]?[ \t]*$|^[ \t]*\[(?![\w.!^-]+\]\/)/gm;

/** The patterns that say for which files a rule loads. Cursor's are no valid YAML, so they are read as text. */
export function findGlobTokens(frontmatter: string): Token[] {
  return matchesOf(frontmatter, KEY).flatMap(({ index, 1: key = '', 2: value = '' }) =>
    matchesOf(blanked(value, NOT_PATTERNS), PATTERN).flatMap((match): Token[] => {
      const [start, target] = [index + key.length + match.index, match[0].trimEnd()];
      return target.startsWith('!') ? [] : [{ start, end: start + target.length, target, isTentative: true }];
    }),
  );
}
