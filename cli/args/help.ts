import { Help } from 'commander';
import type { Command, HelpConfiguration } from 'commander';

/** The commands that `obsx --help` leads with, and describes. */
const DAILY = ['check', 'repair', 'review', 'audit', 'backlog'];

/** The others are only named, on a line for each purpose. */
const PURPOSES: Readonly<Record<string, readonly string[]>> = {
  'Set up': ['init', 'install', 'uninstall', 'doctor'],
  'Settle a warning': ['explain', 'verify', 'acknowledge', 'find-evidence'],
  'Tidy a backlog': ['status', 'can-complete', 'triage', 'reap'],
  'Follow the code': ['affected', 'check-stale', 'hash-sources', 'staleness-gate'],
  'Agents, editors': ['context-pack', 'sync', 'mcp', 'hook', 'lsp'],
};

export const HELP_FOOTER = `
Run obsx COMMAND --help for what a command does, with its flags and examples.
Commands on notes also have a long form, such as obsx creation freshness-audit.`;

/** Help that names each command in its short form, and that for `obsx` itself lists the commands before the flags. */
export const HELP_STYLE: HelpConfiguration = {
  commandUsage(this: Help, command) {
    const usage = Help.prototype.commandUsage.call(this, command);
    return command.name() === 'creation' ? usage : usage.replace(' creation ', ' ').replace(/\|[\w-]+/, '');
  },

  formatHelp(command, help) {
    if (command.parent) return Help.prototype.formatHelp.call(help, command, help);
    const width = help.longestOptionTermLength(command, help);
    const list = (heading: string, rows: readonly (readonly [string, string])[]): string[] =>
      help.formatItemList(
        heading,
        rows.map(([term, text]) => help.formatItem(term, width, text, help)),
        help,
      );
    const summaryOf = (name: string): string =>
      command.commands.find((one: Command) => one.name() === name)?.description() ?? '';
    return [
      `Usage: ${help.commandUsage(command)}\n`,
      `${help.boxWrap(command.description(), help.helpWidth ?? 80)}\n`,
      ...list(
        'Every day:',
        DAILY.map((name) => [name, summaryOf(name)]),
      ),
      ...list(
        'Other commands:',
        Object.entries(PURPOSES).map(([purpose, names]) => [purpose, names.join(', ')]),
      ),
      ...list(
        'Global options:',
        help.visibleOptions(command).map(({ flags, description }) => [flags, description]),
      ),
    ].join('\n');
  },
};
