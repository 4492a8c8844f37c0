import * as z from 'zod/mini';
import { needsEvidence, VERDICTS } from './verdict';
import type { StoredVerdict } from './verdict';

const text = z.string().check(z.maxLength(4096));
const count = z.int().check(z.gte(0));
const positive = z.int().check(z.gte(1));
const blob = z.string().check(z.regex(/^[\da-f]{40,64}$/));
const pair = z.tuple([count, positive]);
const innerPath = text.check(z.refine((path) => !/^\/|(?:^|\/)\.\.(?:\/|$)/.test(path)));

const evidence = z.union([
  z.strictObject({
    path: innerPath,
    line: positive,
    length: positive,
    hash: z.string().check(z.regex(/^[\da-f]{20}$/)),
    count: positive,
    blob,
  }),
  z.strictObject({ glob: innerPath, paths: z.array(text) }),
  z.strictObject({
    grep: text,
    in: innerPath,
    files: z.array(z.object({ path: innerPath, blob, lines: z.array(text) })),
    unread: z.optional(z.array(blob)),
  }),
]);

const judgedBlock = z.object({
  id: text,
  words: text,
  twin: z.object({ heading: text, order: pair, inText: pair }),
  neighbours: z.tuple([text, text]),
  sample: z.optional(text),
  rival: z.optional(z.number()),
  isCommon: z.optional(z.boolean()),
  settled: z.optional(z.array(text)),
  replaces: z.optional(z.array(text)),
});

const storedVerdict: z.ZodMiniType<StoredVerdict> = z
  .object({
    version: z.literal(1),
    path: innerPath,
    verdict: z.enum(VERDICTS),
    why: z.optional(text),
    at: z.iso.datetime(),
    repo: z.optional(text),
    input: z.optional(text),
    sawLabel: z.optional(z.boolean()),
    evidence: z.array(evidence),
    blocks: z.array(judgedBlock),
  })
  .check(z.refine((row) => !needsEvidence(row.verdict) || row.evidence.length > 0));

/** Why a line of the store is no verdict, or null. Anyone who can commit can have written it. */
export function faultOfLine(line: string): string | null {
  try {
    const row = JSON.parse(line) as { readonly version?: unknown };
    if (storedVerdict.safeParse(row).success) return null;
    return Number(row.version) > 1 ? 'was written by a later release of obsx' : 'is not a verdict';
  } catch {
    return 'is not a verdict';
  }
}
