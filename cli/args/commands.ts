import type { Command } from 'commander';
import type { Invocation } from '../invocation';
import { addGlobals } from './global-flags';

/** Adds a command. Its flags cost start-up time, so `setUp` adds them only when it is the command being run. */
export function subcommand(
  parent: Command,
  invocation: Invocation,
  name: string,
  summary: string,
  setUp: (command: Command) => void,
): Command {
  const command = parent.command(name).description(summary).helpCommand(false);
  parent.hook('preSubcommand', (_parent, chosen) => {
    if (chosen !== command) return;
    invocation.path.push(name);
    setUp(command);
    addGlobals(command, invocation.globals);
  });
  return command;
}

export function addExamples(command: Command, lines: readonly string[]): void {
  command.addHelpText('after', `\nExamples:\n${lines.map((line) => `  ${line}`.trimEnd()).join('\n')}`);
}
