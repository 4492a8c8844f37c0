import * as z from 'zod/mini';
import { canonical, matchWord } from '../document/notes/vocabulary';

// The error of each schema completes the sentence "--flag must be …".

export type Optional<Output, Input = Output> = z.ZodMiniOptional<z.ZodMiniType<Output, Input>>;

function optional<Output, Input>(
  schema: z.ZodMiniType<Output, Input>,
  description: string,
): Optional<Output, Input> {
  return z.optional(schema).check(z.describe(description));
}

export function requiredText(description: string): z.ZodMiniString<string> {
  const error = 'a text that is not blank';
  return z.string({ error }).check(z.regex(/\S/, { error }), z.describe(description));
}

export function text(description: string): Optional<string> {
  return optional(z.string({ error: 'a text' }), description);
}

export function texts(description: string): Optional<string[]> {
  const error = 'a list of texts';
  return optional(z.array(z.string({ error }), { error }), description);
}

/** A list whose items may also be given as one, with commas between them. */
export function commaList(description: string): Optional<string[]> {
  const split = (items: string[]): string[] =>
    items
      .flatMap((item) => item.split(','))
      .map((item) => item.trim())
      .filter(Boolean);
  return texts(description).check(z.overwrite((items) => items && split(items)));
}

export function flag(description: string): Optional<boolean> {
  return optional(z.boolean({ error: 'true or false' }), description);
}

export function number(min: number, max: number, description: string): Optional<number> {
  const error = `a number from ${min} to ${max}`;
  return optional(z.number({ error }).check(z.gte(min, { error }), z.lte(max, { error })), description);
}

/** One of some words, typed in any letter case. */
export function word(words: readonly string[], description: string): Optional<string> {
  const error = `one of ${words.join(', ')}`;
  const isKnown = z.refine<string>((typed) => matchWord(typed, words) !== null, { error });
  return optional(
    z.string({ error }).check(
      isKnown,
      z.overwrite((typed) => matchWord(typed, words) ?? typed),
    ),
    `${description}: ${words.join(', ')}`,
  );
}

/** Several of some words, with commas between them. */
export function words(choices: readonly string[], description: string): Optional<string[]> {
  return commaList(`${description}: ${choices.join(', ')}`).check(
    z.overwrite((items) => items?.map(canonical)),
    z.refine((items) => !items || (items.length > 0 && items.every((item) => choices.includes(item))), {
      error: `one or more of ${choices.join(', ')}`,
    }),
  );
}

export const NOTE = { key: 'id', label: 'NOTE' } as const;
export const NOTES = { key: 'ids', label: 'NOTE' } as const;
export const noteInput = (): z.ZodMiniString<string> => requiredText('A note, by id or path');
export const notesInput = (): Optional<string[]> => texts('Notes, by id or path');
export const sinceInput = (): Optional<string> => text('Only what is new since HEAD left this revision');
export const CI_FORMATS = ['github', 'sarif', 'gitlab'] as const;

export const formatInput = (): Optional<string> =>
  word(['text', ...CI_FORMATS], 'Print text, or a report for CI');
