import { Command, CommanderError } from 'commander';
import { version } from '../package.json';
import { asGuardError } from '../shared/base/errors';
import { operations } from '../shared/commands';
import { addExamples, addOperations, subcommand } from './args/commands';
import { failureOf } from './output/envelope';
import { addGlobals } from './args/globals';
import { addHook, isHookRun, reportHookFailure } from './hooks/command';
import { addInstall } from './install/command';
import { Invocation } from './invocation';
import type { Io } from './io';

const FIRST_STEPS = [
  'obsx creation freshness-audit',
  'obsx creation context-pack',
  'obsx creation verify ERP-12 --allow-write',
];

function buildProgram(invocation: Invocation): Command {
  const { io } = invocation;
  const program = new Command('obsx')
    .description('Freshness Guard holds a Markdown backlog against git.')
    .version(version)
    .helpCommand(false)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: () => undefined,
    });
  addGlobals(program, invocation.globals);
  addExamples(program, FIRST_STEPS);
  subcommand(program, invocation, 'creation', 'Audit, verify and close notes; run sessions', (creation) => {
    addOperations(creation, invocation);
    addExamples(creation, FIRST_STEPS);
  });
  addInstall(program, invocation);
  subcommand(
    program,
    invocation,
    'doctor',
    'Show the vault, repos, git, settings and hooks as found',
    (doctor) => doctor.action(async () => (await import('./doctor')).runDoctor(invocation)),
  );
  addHook(program, invocation);
  subcommand(program, invocation, 'mcp', 'Serve the same operations to an agent, over stdio', (mcp) =>
    mcp.action(async () => (await import('./mcp/server')).serve(invocation.globals, io)),
  );
  return program;
}

/** For `obsx audit` or `obsx creation start`: a real command's word, typed at the wrong level or alone. */
function longerCommand({ code, message }: CommanderError): string {
  const word = code === 'commander.unknownCommand' ? /'(.+?)'/.exec(message)?.[1] : undefined;
  const meant = Object.values(operations).find(
    ({ name }) => name === word || name.split(/[ -]/).includes(word ?? ''),
  );
  return meant ? `Did you mean obsx creation ${meant.name}? ` : '';
}

function reportUsage(invocation: Invocation, error: CommanderError, args: readonly string[]): void {
  if (error.exitCode === 0) return;
  // Parsing stopped at the mistake, perhaps before it came to this flag.
  invocation.globals.json ||= args.includes('--json');
  const hint = `${longerCommand(error)}See ${['obsx', ...invocation.path].join(' ')} --help.`;
  if (error.code !== 'commander.help') {
    const message = error.message.replace(/^error: /, '').replace('\n', ' ');
    invocation.fail({ type: 'UsageError', message, hint, exit_code: 2 });
  } else if (invocation.globals.json)
    invocation.fail({ type: 'UsageError', message: 'a command is required', hint, exit_code: 1 });
  else invocation.exitCode = 1;
}

/** Runs one command line, and resolves to its exit code. It never throws. */
export async function run(args: readonly string[], io: Io): Promise<number> {
  const invocation = new Invocation(io);
  try {
    await buildProgram(invocation).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (isHookRun(invocation, args)) reportHookFailure(invocation, error, args);
    else if (error instanceof CommanderError) reportUsage(invocation, error, args);
    else invocation.fail(failureOf(asGuardError(error)));
  }
  return invocation.exitCode;
}
