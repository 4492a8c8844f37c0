/** The exit code is 1 when a gate refused, and 2 when the command could not run. */
const EXIT_CODES = {
  CompletionRefused: 1,
  VerifyRefused: 1,
  UsageError: 2,
  VaultNotFound: 2,
  SettingsError: 2,
  RepoNotFound: 2,
  NoteNotFound: 2,
  NoteNotEditable: 2,
  SessionNotFound: 2,
  SourceError: 2,
  GitError: 2,
  WriteConflict: 2,
  WriteFailed: 2,
  InternalError: 2,
} as const;

export type ErrorType = keyof typeof EXIT_CODES;

/** A failure that a person can act on. The message says what went wrong, and the hint what to do about it. */
export class GuardError extends Error {
  readonly exitCode: 1 | 2;

  constructor(
    readonly type: ErrorType,
    message: string,
    readonly hint: string,
  ) {
    super(message);
    this.exitCode = EXIT_CODES[type];
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function asGuardError(error: unknown): GuardError {
  if (error instanceof GuardError) return error;
  return new GuardError('InternalError', messageOf(error), 'This is a fault in obsx. Please report it.');
}
