import * as z from 'zod/mini';
import { GuardError, messageOf } from '../../shared/base/errors';
import { oneLine, plainText } from '../../shared/base/text';
import type { Io } from '../io';

const HINT = "A hook reads its host's JSON payload on stdin; see docs/agents.md.";

const payloadSchema = z.object({
  session_id: z.nullish(z.string()),
  cwd: z.nullish(z.string()),
  tool_name: z.nullish(z.string()),
  tool_input: z.optional(z.unknown()),
});

/** What Claude Code and Codex both send. */
export type Payload = z.infer<typeof payloadSchema>;

export function malformed(problem: string): GuardError {
  return new GuardError('UsageError', `its input ${problem}`, HINT);
}

export function checked<T>(schema: z.ZodMiniType<T>, value: unknown, within: readonly string[] = []): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const key = [...within, ...(result.error.issues[0]?.path ?? [])].join('.');
  throw malformed(key === '' ? 'is not a JSON object' : `has no valid ${key}`);
}

/** No input at all is an empty payload, so that a hook can be tried by hand. */
export async function readPayload({ stdin }: Io): Promise<Payload> {
  let text = '';
  if (!stdin.isTTY) for await (const chunk of stdin.setEncoding('utf8')) text += chunk as string;
  let value: unknown;
  try {
    value = JSON.parse(plainText(text).trim() || '{}');
  } catch (error) {
    throw malformed(`is not JSON (${oneLine(messageOf(error), 120)})`);
  }
  return checked(payloadSchema, value);
}
