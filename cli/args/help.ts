import { Help } from 'commander';
import type { Command, HelpConfiguration } from 'commander';

/** The headings of `obsx --help`, with their commands in order. */
const SECTIONS: Readonly<Record<string, readonly string[]>> = {
  'Start here:': ['check', 'review', 'init', 'audit', 'repair'],
  'Settle a warning:': ['explain', 'verify', 'acknowledge', 'find-evidence'],
  'Keep a backlog:': ['status', 'backlog', 'can-complete', 'triage', 'reap'],
  'Follow changes to the code:': ['affected', 'check-stale', 'hash-sources', 'staleness-gate'],
  'Work with agents:': ['context-pack', 'sync', 'mcp', 'hook'],
  'Set up:': ['install', 'uninstall', 'doctor'],
};

export const HELP_FOOTER = `
Run obsx COMMAND --help for the flags of a command, with examples.
Commands on notes also have a long form, such as obsx creation verify.
That of obsx audit is obsx creation freshness-audit.`;

/** The commands of `obsx` under their headings. One that has no heading yet is still listed, at the end. */
function sectionsOf({ commands }: Command): [heading: string, commands: Command[]][] {
  const placed = ['creation', ...Object.values(SECTIONS).flat()];
  const named = (name: string): Command[] => commands.filter((command) => command.name() === name);
  return [
    ...Object.entries(SECTIONS).map(([heading, names]): [string, Command[]] => [
      heading,
      names.flatMap(named),
    ]),
    ['Commands:', commands.filter((command) => !placed.includes(command.name()))],
  ];
}

/** Help that names each command in its short form, and that for `obsx` itself lists the commands before the flags. */
export const HELP_STYLE: HelpConfiguration = {
  commandUsage(this: Help, command) {
    const usage = Help.prototype.commandUsage.call(this, command);
    return command.name() === 'creation' ? usage : usage.replace(' creation ', ' ').replace(/\|[\w-]+/, '');
  },

  formatHelp(command, help) {
    if (command.parent) return Help.prototype.formatHelp.call(help, command, help);
    const width = help.longestOptionTermLength(command, help);
    const item = (term: string, text: string): string => help.formatItem(term, width, text, help);
    const flags = help.visibleOptions(command).map(({ flags, description }) => item(flags, description));
    return [
      `Usage: ${help.commandUsage(command)}\n`,
      `${help.boxWrap(command.description(), help.helpWidth ?? 80)}\n`,
      ...sectionsOf(command).flatMap(([heading, commands]) =>
        help.formatItemList(
          heading,
          commands.map((one) => item(one.name(), one.description())),
          help,
        ),
      ),
      ...help.formatItemList('Global options:', flags, help),
    ].join('\n');
  },
};
