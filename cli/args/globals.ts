import { GuardError } from '../../shared/base/errors';
import { DATE_FORMS, parseMoment } from '../../shared/document/notes/dates';
import { cannotRead } from '../../shared/document/notes/fields';

/** The flags that work before or after any command. */
export interface Globals {
  vault?: string;
  repo: string[];
  include: string[];
  json?: boolean;
  now?: string;
  allowWrite?: boolean;
  dryRun?: boolean;
}

/** The time that `--now` gives, or else the real one. */
export function clockOf({ now }: Pick<Globals, 'now'>): Date {
  if (now === undefined) return new Date();
  const moment = parseMoment(now);
  if (moment) return new Date(moment.at);
  throw new GuardError('UsageError', cannotRead('--now', now, DATE_FORMS), 'Give an ISO time.');
}

export function mayWrite({ allowWrite, dryRun }: Globals): boolean {
  return !!allowWrite && !dryRun;
}
