import { unique } from '../base/collections';
import { matchesOf } from '../base/text';

const NUMBER = /(?<![\w.#])\d+(?:[_,]\d{3})*(?:\.\d+)?(?![\d_]|\.\d)/g;
const QUOTED = /(?<!\w)["'“]([^"'“”\n]{1,80})["'”](?!\w)/g;
const CODE_SPAN = /`([^`"'\n]{1,80})`/g;

const plainNumber = (typed: string): string => String(Number(typed.replace(/[_,]/g, '')));
const texts = (text: string, pattern: RegExp): string[] =>
  matchesOf(text, pattern).map(([, inner = '']) => inner);
const numbers = (text: string): string[] => (text.match(NUMBER) ?? []).map(plainNumber);
const truthValues = (text: string): string[] => text.toLowerCase().match(/\b(?:true|false)\b/g) ?? [];

/** The values that a sentence gives: its numbers, `true` and `false`, and what it puts in quotes or backticks. */
export function literalsOfSentence(sentence: string): string[] {
  return unique([
    ...numbers(sentence),
    ...truthValues(sentence),
    ...texts(sentence, QUOTED),
    ...texts(sentence, CODE_SPAN),
  ]);
}

/** The literals in a declaration's value. In `30 * 60` they are 30 and 60. */
export function literalsOfValue(value: string): string[] {
  const outsideStrings = value.replace(QUOTED, ' ').replaceAll(',', ' ');
  return unique([...texts(value, QUOTED), ...numbers(outsideStrings), ...truthValues(outsideStrings)]);
}
