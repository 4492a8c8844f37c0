import { GuardError, messageOf } from '../../shared/base/errors';
import { oneLine } from '../../shared/base/text';
import type { Io } from '../io';

/** The JSON object that a host writes to a hook's stdin. It is read without zod, which would slow every tool call. */
export type Payload = Readonly<Record<string, unknown>>;

export function badPayload(problem: string): GuardError {
  const hint = "A hook reads its host's JSON payload on stdin; see docs/agents.md.";
  return new GuardError('UsageError', `its input ${problem}`, hint);
}

export function isObject(value: unknown): value is Payload {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The first of these keys that holds some text. Hosts send null or an empty text for a value that they lack. */
export function textAt(payload: Payload, ...keys: string[]): string | undefined {
  for (const key of keys) {
    const value = payload[key] ?? '';
    if (typeof value !== 'string') throw badPayload(`has no valid ${key}`);
    if (value !== '') return value;
  }
  return undefined;
}

/** No input at all counts as an empty payload, so that a hook can be tried by hand. */
export async function readPayload({ stdin }: Io): Promise<Payload> {
  let text = '';
  if (!stdin.isTTY) for await (const chunk of stdin.setEncoding('utf8')) text += chunk as string;
  let value: unknown;
  try {
    // Trimming also removes the byte order marks that PowerShell puts in front.
    value = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw badPayload(`is not JSON (${oneLine(messageOf(error), 120)})`);
  }
  if (!isObject(value)) throw badPayload('is not a JSON object');
  return value;
}
