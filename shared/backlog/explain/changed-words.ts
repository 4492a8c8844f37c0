import type { Version } from '../../repo/code/version';
import { WORD } from '../../rules/name/tokens';

/** Whether the lines that hold a word differ between two versions of a file. Indentation and order do not count. */
export function hasChangedLineWith(word: string, before: Version | null, after: Version | null): boolean {
  const linesWithWord = (version: Version | null): string =>
    (version?.text ?? '')
      .split('\n')
      .filter((line) => line.includes(word) && line.match(WORD)?.includes(word))
      .map((line) => line.trim())
      .sort()
      .join('\n');
  return linesWithWord(before) !== linesWithWord(after);
}
