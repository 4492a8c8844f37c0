import type { Command } from 'commander';
import { GuardError } from '../../shared/base/errors';
import { operations } from '../../shared/commands';
import type { Operations } from '../../shared/commands';
import { CI_FORMATS } from '../../shared/commands/inputs';
import { flagOf, perform, shortName } from '../../shared/commands/operation';
import type { Operation } from '../../shared/commands/operation';
import { matchWord } from '../../shared/document/notes/vocabulary';
import type { Invocation } from '../invocation';
import { openWorkspace } from '../open-workspace';
import { restrainOptimiser } from '../optimiser';
import { progress } from '../output/progress';
import type { Style } from '../output/text/style';
import type { Questions } from '../programs';
import { addExamples, subcommand } from './commands';
import { addFlags } from './flags';
import { clockOf, mayWrite } from './globals';
import type { Host } from '../../shared/engine/workspace';

/** The summaries of the commands that only hold other commands. */
const GROUPS: Readonly<Record<string, string>> = {
  backlog: 'Add, change, list and show items',
  sync: 'Start, checkpoint and end sessions',
};

async function runOperation(
  invocation: Invocation,
  key: keyof Operations,
  input: Record<string, unknown>,
): Promise<void> {
  const { globals, io } = invocation;
  const operation: Operation = operations[key];
  const now = clockOf(globals);
  const { pace, done } = progress(io);
  let readInput: Host['readInput'];
  let questions: Questions | undefined;
  const confirm = async (question: string): Promise<boolean> => {
    done();
    return (questions ??= (await import('../programs')).openQuestions(io)).confirm(question);
  };
  restrainOptimiser();
  const where = { ...globals, onlyReads: !mayWrite(globals) && !input.interactive };
  const workspace = await openWorkspace(invocation.findVault(operation.needsNoVault), where, io, {
    // A line of progress would overwrite the questions.
    pace: input.interactive ? undefined : pace,
    mayLeaveVault: true,
    isReadInPieces: !globals.json,
    readInput: async (name) => (readInput ??= (await import('../read-input')).inputReader(io))(name),
    runProgram: async (...args) => (await import('../programs')).runProgram(io, ...args),
    confirm: operation.asks && io.stdin.isTTY ? confirm : undefined,
  });
  const options = { now, allowWrite: mayWrite(globals) };
  const work: Promise<object> = !input.interactive
    ? perform(operation, workspace, input, options)
    : key === 'review'
      ? (await import('../walk-review')).walkReview(workspace, io, input, options)
      : (await import('../walk-repair')).walkRepair(workspace, io, input, options);
  const data = await work.finally(() => {
    done();
    workspace.vault.observations?.end();
    questions?.close();
  });
  const exitCode = operation.exitCode?.(data) ?? 0;
  const format = typeof input.format === 'string' ? matchWord(input.format, CI_FORMATS) : null;
  const text = async (style: Style): Promise<string> =>
    format === null
      ? (await import('../output/text')).render(key, data, { style, input, workspace })
      : (await import('../output/ci')).renderForCi(key, data, { format, exitCode, workspace, io });
  await invocation.succeed(data, text, exitCode);
}

/** `check --fix` is another name for `repair`, which takes none of the flags of `check`. */
function runRepairForCheck(
  invocation: Invocation,
  { paths, ...flags }: Record<string, unknown>,
): Promise<void> {
  const given = Object.keys(flags).find((key) => flags[key] !== undefined);
  if (given !== undefined)
    throw new GuardError('UsageError', `--fix does not go with ${flagOf(given)}`, 'See obsx repair --help.');
  invocation.path = ['creation', 'repair'];
  return runOperation(invocation, 'repair', { paths });
}

function setUpOperation(command: Command, invocation: Invocation, key: keyof Operations): void {
  const operation: Operation = operations[key];
  const readInput = addFlags(command, operation);
  addExamples(
    command,
    operation.examples.map((example) => `obsx ${shortName(operation.name)} ${example}`),
  );
  if (key === 'check')
    command.option('--fix', 'Run obsx repair on these paths; it writes with --allow-write');
  command.action(() =>
    command.getOptionValue('fix')
      ? runRepairForCheck(invocation, readInput())
      : runOperation(invocation, key, readInput()),
  );
}

/** Adds a command for each operation. Inside a group such as `backlog`, `group` holds its words. */
export function addOperations(parent: Command, invocation: Invocation, group: readonly string[] = []): void {
  const added = new Set<string>();
  for (const [key, operation] of Object.entries(operations) as [keyof Operations, Operation][]) {
    const words = operation.name.split(' ');
    const [name = '', inner] = words.slice(group.length);
    if (group.some((word, index) => words[index] !== word) || added.has(name)) continue;
    added.add(name);
    const summary = inner === undefined ? operation.summary : (GROUPS[name] ?? '');
    const command = subcommand(parent, invocation, shortName(name), summary, (chosen) => {
      // Programs read the long name in the envelope, whichever form was typed.
      invocation.path = ['creation', ...group, name];
      if (inner === undefined) setUpOperation(chosen, invocation, key);
      else addOperations(chosen, invocation, [...group, name]);
    });
    if (shortName(name) !== name) command.alias(name);
  }
}

/** For a word such as `start`, which is only a part of a command's name: that whole name. */
export function commandContaining(word: string): string | undefined {
  return Object.values(operations).find(({ name }) => name.split(/[ -]/).includes(word))?.name;
}
