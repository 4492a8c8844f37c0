export interface Check {
  readonly name: string;
  /** `absent` is for a part that is optional and was not set up. */
  readonly status: 'ok' | 'absent' | 'warning' | 'fault';
  readonly message: string;
  readonly remedy: string | null;
}

export type Result = Omit<Check, 'name'>;
