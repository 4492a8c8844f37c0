import type { GuardError } from '../shared/base/errors';

interface Head {
  /** The full command path, such as `creation backlog update`. */
  readonly command: string;
  /** Null when the run ended before a vault was found. */
  readonly vault: string | null;
  readonly duration_ms: number;
}

export interface Failure {
  readonly type: string;
  readonly message: string;
  readonly hint: string;
  readonly exit_code: number;
}

export type Envelope = Head &
  ({ readonly ok: true; readonly data: object } | { readonly ok: false; readonly error: Failure });

export function failureOf({ type, message, hint, exitCode }: GuardError): Failure {
  return { type, message, hint, exit_code: exitCode };
}
