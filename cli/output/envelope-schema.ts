// The command line imports only the types from here. docs/schemas holds it as JSON Schema.
import * as z from 'zod/mini';

const about = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

const head = {
  command: about(z.string(), 'The full command path, such as "creation backlog update"'),
  vault: about(z.nullable(z.string()), 'Its absolute path; null when the run ended before one was found'),
  duration_ms: z.number(),
};

const failureSchema = z.object({
  type: about(z.string(), 'The kind of error, such as CompletionRefused'),
  message: about(z.string(), 'What went wrong'),
  hint: about(z.string(), 'What to do about it'),
  exit_code: about(z.literal([1, 2]), '1: a gate said no. 2: the command could not run'),
});

export const envelopeSchema = z.union([
  z.object({ ok: z.literal(true), ...head, data: z.looseObject({}) }),
  z.object({ ok: z.literal(false), ...head, error: failureSchema }),
]);

export type Failure = z.infer<typeof failureSchema>;
export type Envelope = z.infer<typeof envelopeSchema>;
