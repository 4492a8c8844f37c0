import type { Command } from 'commander';
import { operations } from '../../shared/commands';
import type { Operations } from '../../shared/commands';
import { perform } from '../../shared/commands/operation';
import type { Operation } from '../../shared/commands/operation';
import { addFlags } from './flags';
import { addGlobals, clockOf, mayWrite } from './globals';
import type { Invocation } from '../invocation';
import { openWorkspace } from '../open-workspace';
import { progress } from '../output/progress';
import type { Questions } from '../programs';
import type { Style } from '../output/text/style';

const GROUPS: Readonly<Record<string, string>> = {
  backlog: 'Add, change, list and show items',
  sync: 'Start, checkpoint and end sessions',
};

/** Setting a command up costs start-up time, so that waits until the command is the one being run. */
export function subcommand(
  parent: Command,
  invocation: Invocation,
  name: string,
  summary: string,
  setUp: (command: Command) => void,
): void {
  const command = parent.command(name).description(summary).helpCommand(false);
  parent.hook('preSubcommand', (_parent, chosen) => {
    if (chosen !== command) return;
    invocation.path.push(name);
    setUp(command);
    addGlobals(command, invocation.globals);
  });
}

export function addExamples(command: Command, lines: readonly string[]): void {
  command.addHelpText('after', `\nExamples:\n${lines.map((line) => `  ${line}`.trimEnd()).join('\n')}`);
}

async function runOperation(
  invocation: Invocation,
  key: keyof Operations,
  input: Record<string, unknown>,
): Promise<void> {
  const { globals, io } = invocation;
  const operation: Operation = operations[key];
  const now = clockOf(globals);
  const { pace, done } = progress(io);
  let questions: Questions | undefined;
  const confirm = async (question: string): Promise<boolean> => {
    done();
    return (questions ??= (await import('../programs')).openQuestions(io)).confirm(question);
  };
  const workspace = await openWorkspace(invocation.findVault(operation.needsNoVault), globals, io, {
    pace,
    mayLeaveVault: true,
    runProgram: async (...args) => (await import('../programs')).runProgram(io, ...args),
    confirm: operation.asks && io.stdin.isTTY ? confirm : undefined,
  });
  const data = await perform(operation, workspace, input, { now, allowWrite: mayWrite(globals) }).finally(
    () => {
      done();
      questions?.close();
    },
  );
  const text = async (style: Style): Promise<string> =>
    (await import('../output/text')).render(key, data, { style, input, workspace });
  await invocation.succeed(data, text, operation.exitCode?.(data));
}

/** The commands under `obsx creation`, or under one of its groups: one for each operation. */
export function addOperations(parent: Command, invocation: Invocation, prefix = ''): void {
  const added = new Set<string>();
  for (const [key, operation] of Object.entries(operations) as [keyof Operations, Operation][]) {
    const [name = '', inner] = operation.name.slice(prefix.length).split(' ');
    if (!operation.name.startsWith(prefix) || added.has(name)) continue;
    added.add(name);
    if (inner !== undefined) {
      subcommand(parent, invocation, name, GROUPS[name] ?? '', (group) =>
        addOperations(group, invocation, `${name} `),
      );
      continue;
    }
    subcommand(parent, invocation, name, operation.summary, (command) => {
      const readInput = addFlags(command, operation);
      addExamples(
        command,
        operation.examples.map((example) => `obsx creation ${operation.name} ${example}`),
      );
      command.action(() => runOperation(invocation, key, readInput()));
    });
  }
}
