import type { GuardError } from '../../shared/base/errors';
import type { Failure } from './envelope-schema';

export type { Envelope, Failure } from './envelope-schema';

export function failureOf({ type, message, hint, exitCode }: GuardError): Failure {
  return { type, message, hint, exit_code: exitCode };
}
