import { printable } from '../shared/base/text';
import type { Envelope, Failure } from './output/envelope';
import { findVault } from './disk/find-vault';
import type { Globals } from './args/globals';
import { writeLine } from './io';
import type { Io } from './io';
import { jsonPieces } from './output/json-pieces';
import type { Style } from './output/text/style';
import type { VaultNeed } from '../shared/commands/operation';

/** One run of the command line: its flags, and the one place where its result is printed. */
export class Invocation {
  readonly globals: Globals = { repo: [], include: [] };
  /** The words of the command in its long form, as far as they have been recognised. */
  path: string[] = [];
  vault: string | null = null;
  exitCode = 0;
  private readonly started = Date.now();

  constructor(readonly io: Io) {}

  /** `--include` says where the notes are, so with it a repo needs no vault. */
  findVault(need: VaultNeed = false): string {
    const isOptional = need === 'nearby' ? need : this.globals.include.length > 0 || need;
    return (this.vault = findVault(this.globals.vault, this.io, isOptional));
  }

  /** Prints a result. `text` words it for people, and is not called under `--json`. */
  async succeed(data: object, text: (style: Style) => string | Promise<string>, exitCode = 0): Promise<void> {
    this.exitCode = exitCode;
    if (this.globals.json) return this.print({ ok: true, ...this.head(), data: { ...data } });
    const { styleFor } = await import('./output/text/style');
    const output = (await text(styleFor(this.io))).trimEnd();
    if (output !== '') this.io.stdout.write(`${output}\n`);
  }

  fail(error: Failure): void {
    this.exitCode = error.exit_code;
    if (this.globals.json) void this.print({ ok: false, ...this.head(), error });
    else this.io.stderr.write(printable(`error: ${error.message}\n${error.hint}\n`));
  }

  private head(): Pick<Envelope, 'command' | 'vault' | 'duration_ms'> {
    return { command: this.path.join(' '), vault: this.vault, duration_ms: Date.now() - this.started };
  }

  private print(envelope: Envelope): Promise<void> {
    const { stdout } = this.io;
    return writeLine(stdout, stdout.isTTY ? [JSON.stringify(envelope, null, 2)] : jsonPieces(envelope));
  }
}
