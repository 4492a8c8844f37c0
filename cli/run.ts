import { Command, CommanderError } from 'commander';
import { version } from '../package.json';
import { asGuardError } from '../shared/base/errors';
import { addGlobals } from './args/global-flags';
import { HELP_FOOTER, HELP_STYLE } from './args/help';
import { addHook, isHookRun, reportHookFailure } from './hooks/command';
import { Invocation } from './invocation';
import type { Io } from './io';
import { failureOf } from './output/envelope';

function createProgram({ io, globals }: Invocation): Command {
  const program = new Command('obsx')
    .description('Freshness Guard finds the lines of your Markdown notes that the code has made untrue.')
    .version(version)
    .helpCommand(false)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp(HELP_STYLE)
    .addHelpText('after', HELP_FOOTER)
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: () => undefined,
    });
  addGlobals(program, globals);
  return program;
}

/** Runs one command line, and resolves to its exit code. It never throws. */
export async function run(args: readonly string[], io: Io): Promise<number> {
  const invocation = new Invocation(io);
  try {
    const program = createProgram(invocation);
    addHook(program, invocation);
    // A hook runs at every step of an agent and mostly has nothing to say, so it does not load the other commands.
    if (args[0] !== 'hook') (await import('./args/program')).addCommands(program, invocation);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (isHookRun(invocation, args)) reportHookFailure(invocation, error, args);
    else if (error instanceof CommanderError)
      (await import('./args/program')).reportUsage(invocation, error, args);
    else invocation.fail(failureOf(asGuardError(error)));
  }
  return invocation.exitCode;
}
