import type { Obstacle } from '../repo/git/obstacle';

/**
 * Checking a note takes memory for each of its lines and references. These marks are a cheap way to count both:
 * a line end, a backtick, the middle of a link, and the dot before a file's extension.
 */
const MARK = /[\n`]|\]\(|\.[a-z]/gi;
const MAX_MARKS = 100_000;

export const TOO_LONG: Obstacle = {
  code: 'too_long',
  cause: 'too_long',
  message: 'a note has too many lines and references, so only its first part was checked',
  hint: 'Split the note, or leave it out with "exclude" in .obsx/config.json.',
};

/** The part of a note's text whose references are checked. For any note that a person wrote, that is all of it. */
export function checkedPartOf(text: string): string {
  if (text.length <= MAX_MARKS) return text;
  let count = 0;
  for (const { index } of text.matchAll(MARK))
    if (++count > MAX_MARKS) return text.slice(0, text.lastIndexOf('\n', index) + 1);
  return text;
}
