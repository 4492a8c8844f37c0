import * as z from 'zod/mini';
import { isJsonObject } from '../base/objects';
import { oneLine, plainText } from '../base/text';
import { matchWord } from '../document/notes/vocabulary';
import { needsEvidence, VERDICTS } from './verdict';
import type { GivenEvidence, VerdictWord } from './verdict';

/** A verdict as a reader gives it. It names its blocks by their ids, or else by a path and a line. */
export interface Row {
  readonly path?: string;
  readonly ids: readonly string[];
  readonly line?: number;
  readonly endLine?: number;
  readonly verdict: VerdictWord;
  readonly why?: string;
  readonly evidence: readonly GivenEvidence[];
}

/** One row of the input, by its number there, with what it says or else what is wrong with its form. */
export interface NumberedRow {
  readonly number: number;
  readonly given: unknown;
  readonly row: Row | string;
}

const MAX_WHY_LENGTH = 1000;
const MAX_EVIDENCE = 50;
const EVIDENCE_FORMS = '{"path", "quote"}, {"glob"} or {"grep", "in"}, each with texts that are not blank';

const filled = z.string().check(z.regex(/\S/));
const evidenceSchema = z.union([
  z.object({ path: filled, quote: filled }),
  z.object({ grep: z.string().check(z.minLength(1)), in: filled }),
  z.object({ glob: filled, grep: z.optional(z.never()), quote: z.optional(z.never()) }),
]);
const LINE = { error: 'a line number, from 1' };
const lineSchema = z.nullish(z.pipe(z.coerce.number(LINE), z.int(LINE).check(z.gte(1, LINE))));
const rowSchema = z.object({
  path: z.nullish(z.string({ error: "the file's path, as the queue gives it" })),
  id: z.nullish(
    z.union([z.string(), z.array(z.string())], { error: "a block's id in quotes, or a list of them" }),
  ),
  line: lineSchema,
  end_line: lineSchema,
  verdict: z.union([z.string(), z.literal(false)], { error: `one of ${VERDICTS.join(', ')}` }),
  why: z.nullish(z.string({ error: 'a text' })),
  evidence: z.optional(z.unknown()),
});

function readRow(given: unknown): Row | string {
  if (!isJsonObject(given)) return 'it is no JSON object; write one object on each line';
  const { data, error } = rowSchema.safeParse(given);
  if (!data) return `"${String(error.issues[0]?.path[0])}" must be ${error.issues[0]?.message}`;
  const verdict = matchWord(String(data.verdict).slice(0, 100), VERDICTS);
  if (!verdict)
    return `"${oneLine(String(data.verdict), 40)}" is no verdict; give one of ${VERDICTS.join(', ')}`;
  const ids = [data.id ?? []].flat().map((id) => id.trim().toLowerCase());
  if (ids.length === 0 && !(data.path && data.line))
    return 'it names no block; give "id", or "path" and "line"';
  if (data.end_line && data.end_line < (data.line ?? 0)) return '"end_line" lies before "line"; swap them';

  const why = data.why?.trim() || undefined;
  if (verdict === 'false' && why === undefined)
    return 'false needs "why": one sentence on what is true instead';
  if (why && why.length > MAX_WHY_LENGTH) return `"why" is over ${MAX_WHY_LENGTH} characters; shorten it`;
  const pieces: unknown[] = [data.evidence ?? []].flat();
  if (pieces.length > MAX_EVIDENCE)
    return `it has over ${MAX_EVIDENCE} pieces of evidence; use a glob or a search`;
  const evidence = pieces.map((piece) => evidenceSchema.safeParse(piece).data);
  if (evidence.includes(undefined))
    return `evidence ${evidence.indexOf(undefined) + 1} must be ${EVIDENCE_FORMS}`;
  if (evidence.length === 0 && needsEvidence(verdict))
    return `${verdict} needs "evidence", a list of ${EVIDENCE_FORMS}; where the repo has none, give cannot_tell`;
  return {
    path: data.path ?? undefined,
    ids,
    line: data.line ?? undefined,
    endLine: data.end_line ?? undefined,
    verdict,
    why,
    evidence: evidence.filter((one) => one !== undefined),
  };
}

function parse(text: string): { value: unknown } | null {
  try {
    return { value: JSON.parse(text) as unknown };
  } catch {
    return null;
  }
}

export function rowsFromValues(values: readonly unknown[]): NumberedRow[] {
  return values.map((given, index) => ({ number: index + 1, given, row: readRow(given) }));
}

/** Reads one JSON object from each line. A text that is one JSON list or object, however it is laid out, will do too. */
export function rowsFromText(typed: string): NumberedRow[] {
  const text = plainText(typed);
  const whole = parse(text)?.value;
  if (Array.isArray(whole) || isJsonObject(whole)) return rowsFromValues([whole].flat());
  return text.split('\n').flatMap((line, index) => {
    if (/^\s*(?:```\w*\s*)?$/.test(line)) return [];
    const parsed = parse(line.trim().replace(/,$/, ''));
    const fault =
      'it is not JSON; write one object on each line, with \\" for a quote and \\\\ for a backslash';
    return { number: index + 1, given: parsed?.value, row: parsed ? readRow(parsed.value) : fault };
  });
}
