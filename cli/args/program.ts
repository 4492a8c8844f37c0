import { Option } from 'commander';
import type { Command, CommanderError } from 'commander';
import { shortName } from '../../shared/commands/operation';
import { addInstall } from '../install/command';
import type { Invocation } from '../invocation';
import { subcommand } from './commands';
import { addOperations, commandContaining } from './operations';

/** Adds every command but `hook`. Each operation is there twice: as `obsx NAME` and as `obsx creation NAME`. */
export function addCommands(program: Command, invocation: Invocation): void {
  addOperations(program, invocation);
  subcommand(program, invocation, 'creation', 'The long form of the commands on notes', (creation) =>
    addOperations(creation, invocation),
  );
  addInstall(program, invocation);
  subcommand(
    program,
    invocation,
    'doctor',
    'Show the vault, repos, git, settings and hooks as found',
    (doctor) => doctor.action(async () => (await import('../doctor')).runDoctor(invocation)),
  );
  subcommand(program, invocation, 'mcp', 'Serve the same operations to an agent, over stdio', (mcp) =>
    mcp.action(async () => (await import('../mcp/server')).serve(invocation.globals, invocation.io)),
  );
  subcommand(
    program,
    invocation,
    'lsp',
    'Underline the wrong lines in an editor, as a language server',
    (lsp) =>
      lsp
        // Editors add these two unasked. The protocol's library reads the second, and ends the server with the editor.
        .addOption(new Option('--stdio').hideHelp())
        .addOption(new Option('--clientProcessId <id>').hideHelp())
        .action(async () => (await import('../lsp/server')).serve(invocation.globals, invocation.io)),
  );
}

function usageHint({ path }: Invocation, { code, message }: CommanderError): string {
  const unknown = code === 'commander.unknownCommand' ? /'(.+?)'/.exec(message)?.[1] : undefined;
  const meant = unknown && commandContaining(unknown);
  const words = path.filter((word) => word !== 'creation').map(shortName);
  return `${meant ? `Did you mean obsx ${shortName(meant)}? ` : ''}See ${['obsx', ...words].join(' ')} --help.`;
}

/** Reports a mistake in the command line. Commander also throws after it has printed the help or the version. */
export function reportUsage(invocation: Invocation, error: CommanderError, args: readonly string[]): void {
  if (error.exitCode === 0) return;
  // Parsing stopped at the mistake, perhaps before it came to this flag.
  invocation.globals.json ||= args.includes('--json');
  const hint = usageHint(invocation, error);
  if (error.code !== 'commander.help') {
    const message = error.message.replace(/^error: /, '').replace('\n', ' ');
    invocation.fail({ type: 'UsageError', message, hint, exit_code: 2 });
  } else if (invocation.globals.json)
    invocation.fail({ type: 'UsageError', message: 'a command is required', hint, exit_code: 1 });
  else invocation.exitCode = 1;
}
