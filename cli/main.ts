import { processIo } from './io';
import { run } from './run';

const GRACE_MS = 1000;

// A reader such as `head` may close the pipe early; that is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  process.stderr.write(`error: the output could not be written: ${error.message}\n`);
  process.exit(2);
});

/** Node stays alive for as long as a child does, and a hung git may ignore the request to end. */
function exitSoonAfterOutput(): void {
  setTimeout(() => process.stdout.write('', () => process.exit()), GRACE_MS).unref();
}

const args = process.argv.slice(2);
void run(args, processIo()).then((exitCode) => {
  process.exitCode = exitCode;
  // A server has only just started at this point.
  if (!args.includes('mcp') && !args.includes('lsp')) exitSoonAfterOutput();
});
