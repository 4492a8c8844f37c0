import { Argument } from 'commander';
import type { Command } from 'commander';
import { addExamples, subcommand } from '../args/commands';
import { AGENTS } from '../hooks/events';
import type { Invocation } from '../invocation';

const TARGETS = ['plugin', 'git', ...AGENTS] as const;
export type Target = (typeof TARGETS)[number];

export interface InstallOptions {
  readonly user?: boolean;
  readonly local?: boolean;
  readonly sessions?: boolean;
}

const SUMMARIES = {
  install: 'Set up the Obsidian plugin, or the hooks of git or of a coding agent',
  uninstall: 'Remove what install set up, and nothing else',
};

export function addInstall(program: Command, invocation: Invocation): void {
  for (const [verb, summary] of Object.entries(SUMMARIES)) {
    subcommand(program, invocation, verb, summary, (command) => {
      command
        .addArgument(new Argument('<TARGET>', `What to ${verb}`).choices(TARGETS))
        .option('--user', "An agent's settings in your home folder, for every project")
        .option('--local', "claude: the project's settings.local.json, which is not shared")
        .action(async (target: Target, options: InstallOptions) => {
          invocation.path.push(target);
          await (await import('./run')).runInstall(invocation, verb === 'install', target, options);
        });
      if (verb === 'install')
        command.option('--sessions', "Record a session for each of an agent's conversations");
      addExamples(command, [`obsx ${verb} git`, `obsx ${verb} claude --allow-write`]);
    });
  }
}
