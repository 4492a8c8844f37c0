import { Option } from 'commander';
import type { Command } from 'commander';
import type { Globals } from './globals';

export const GLOBAL_FLAGS = [
  ['--vault <vault>', 'The vault: a folder, or a name known to Obsidian'],
  ['--repo <repo>', 'A repo: PATH, NAME=PATH or a known NAME (repeatable)'],
  ['--include <glob>', 'The notes to audit, in place of the configured ones (repeatable)'],
  ['--json', 'Print one JSON envelope on stdout'],
  ['--now <time>', 'The clock, for reproducible runs'],
  ['--allow-write', 'Write; without it, every command is a dry run'],
  ['--dry-run', 'Do not write, even with --allow-write'],
] as const;

/** Every level of the command takes these flags for itself, so that in `--summary --json` the last word stays text. */
export function addGlobals(command: Command, globals: Globals): void {
  for (const [flags, description] of GLOBAL_FLAGS) {
    const option = new Option(flags, description).helpGroup('Global options:');
    const key = option.attributeName();
    command.addOption(option).on(`option:${option.name()}`, (value: string | undefined) => {
      if (key === 'repo' || key === 'include') globals[key].push(value ?? '');
      else Object.assign(globals, { [key]: value ?? true });
    });
  }
}
