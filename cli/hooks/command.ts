import { Argument, CommanderError, Option } from 'commander';
import type { Command } from 'commander';
import { asGuardError } from '../../shared/base/errors';
import { printable } from '../../shared/base/text';
import { addExamples, subcommand } from '../args/commands';
import type { Invocation } from '../invocation';
import type { AgentHookOptions } from './agent';
import { AGENTS, EVENTS, isGitEvent } from './events';
import type { AgentEvent, GitEvent } from './events';

export function addHook(program: Command, invocation: Invocation): void {
  subcommand(program, invocation, 'hook', 'Answer a hook of a coding agent or of git', (command) => {
    command
      .addArgument(new Argument('<EVENT>', 'What is happening').choices(EVENTS))
      .argument('[ARG...]', 'What git passes to its hook')
      .addOption(new Option('--agent <agent>', 'The host that is calling').choices(AGENTS).default('claude'))
      .option('--plugin', "The hook is the Claude Code plugin's, and gives way to an installed one")
      .action(async (event: AgentEvent | GitEvent, args: string[], options: AgentHookOptions) => {
        if (isGitEvent(event)) await (await import('../git-hooks/run')).runGitHook(invocation, event, args);
        else await (await import('./agent')).runAgentHook(invocation, event, options);
      });
    addExamples(command, ['obsx hook session-start --agent codex < payload.json', 'obsx hook pre-commit']);
  });
}

/** The parser never reaches the word `hook` when a flag before it is wrong, so the arguments are searched too. */
export function isHookRun({ path }: Invocation, args: readonly string[]): boolean {
  return path.length > 0 ? path[0] === 'hook' : args.includes('hook');
}

/** A hook that fails exits 0, because git and the agents' hosts take other exit codes as an order to block the work. */
export function reportHookFailure(invocation: Invocation, error: unknown, args: readonly string[]): void {
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return;
  const event = args.find((arg) => EVENTS.includes(arg));
  const { message, hint } = isUsage
    ? { message: error.message.replace(/^error: /, ''), hint: 'See obsx hook --help.' }
    : asGuardError(error);
  invocation.io.stderr.write(
    printable(`obsx: the ${event ?? 'unnamed'} hook did not run: ${message}\n${hint}\n`),
  );
  invocation.exitCode = event === undefined ? 1 : 0;
}
