import { Option } from 'commander';
import type { Command } from 'commander';
import { GuardError } from '../../shared/base/errors';
import { DATE_FORMS, parseMoment } from '../../shared/notes/dates';
import { cannotRead } from '../../shared/notes/fields';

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

const FLAGS = [
  ['--vault <vault>', 'The vault: a folder, or a name known to Obsidian'],
  ['--repo <repo>', 'A repo: PATH, NAME=PATH or a known NAME (repeatable)'],
  ['--include <glob>', 'The notes to audit, in place of the configured ones (repeatable)'],
  ['--json', 'Print one JSON envelope on stdout'],
  ['--now <time>', 'The clock, for reproducible runs'],
  ['--allow-write', 'Write; without it, every command is a dry run'],
  ['--dry-run', 'Do not write, even with --allow-write'],
] as const;

/** Each level of the command takes them, so that text such as `--summary --json` stays text. */
export function addGlobals(command: Command, globals: Globals): void {
  for (const [flags, description] of FLAGS) {
    const option = new Option(flags, description).helpGroup('Global options:');
    const key = option.attributeName();
    command.addOption(option).on(`option:${option.name()}`, (value: string | undefined) => {
      if (key === 'repo' || key === 'include') globals[key].push(value ?? '');
      else Object.assign(globals, { [key]: value ?? true });
    });
  }
}

export function clockOf({ now }: Pick<Globals, 'now'>): Date {
  if (now === undefined) return new Date();
  const moment = parseMoment(now);
  if (moment) return new Date(moment.at);
  throw new GuardError('UsageError', cannotRead('--now', now, DATE_FORMS), 'Give an ISO time.');
}

export function mayWrite({ allowWrite, dryRun }: Globals): boolean {
  return !!allowWrite && !dryRun;
}
