import { Argument, CommanderError, Option } from 'commander';
import type { Command } from 'commander';
import { asGuardError } from '../../shared/base/errors';
import { printable } from '../../shared/base/text';
import { addExamples, subcommand } from '../args/commands';
import type { Invocation } from '../invocation';
import { AGENTS, EVENTS, isGitEvent } from './events';
import type { Agent, AgentEvent, GitEvent } from './events';

export function addHook(program: Command, invocation: Invocation): void {
  subcommand(program, invocation, 'hook', 'Answer a hook of Claude Code, Codex or git', (command) => {
    command
      .addArgument(new Argument('<EVENT>', 'What is happening').choices(EVENTS))
      .argument('[ARG...]', 'What git passes to its hook')
      .addOption(new Option('--agent <agent>', 'The host that is calling').choices(AGENTS).default('claude'))
      .action(async (event: AgentEvent | GitEvent, args: string[], { agent }: { agent: Agent }) => {
        if (isGitEvent(event)) await (await import('../git-hooks/run')).runGitHook(invocation, event, args);
        else await (await import('./agent')).runAgentHook(invocation, event, agent);
      });
    addExamples(command, ['obsx hook session-start --agent codex < payload.json', 'obsx hook pre-commit']);
  });
}

/** A mistake among the flags before the command stops the parser short of it. */
export function isHookRun({ path }: Invocation, args: readonly string[]): boolean {
  return path.length > 0 ? path[0] === 'hook' : args.includes('hook');
}

/** Exit 2 would make an agent's host block the work, and any exit but 0 would make git do so. */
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
