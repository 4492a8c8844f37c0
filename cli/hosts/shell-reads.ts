import { isAbsolute, join } from 'node:path';

/** The programs with which an agent prints a file, in a POSIX shell or in PowerShell. */
const PRINTS_A_FILE = /^(?:cat|sed|head|tail|nl|bat|less|more|type|gc|get-content)$/i;

/** A command ends at `;`, `&`, `|`, a bracket or a line end, unless that stands in quotes. */
const COMMAND = /(?:"[^"]*"|'[^']*'|[^;&|()\n"'])+/g;
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

/**
 * The arguments of the commands in a command line that print files, as `docs/a.md` in `sed -n 1,80p docs/a.md`.
 * Some of them are no files. The shell's variables and wildcards are not expanded.
 */
export function filesShownBy(commandLine: string): string[] {
  let folder = '';
  const fromFolder = (path: string): string => (isAbsolute(path) ? path : join(folder, path));
  // What follows `<<` is the text of a here-document, not commands.
  const [commands = ''] = commandLine.split('<<');
  return (commands.match(COMMAND) ?? []).flatMap((command) => {
    const words = command.match(WORD) ?? [];
    const [program = '', ...args] = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
    if (program === 'cd') folder = fromFolder(args[0] ?? '');
    const writes = words.some((word) => word.startsWith('>') || (program === 'sed' && word.startsWith('-i')));
    return PRINTS_A_FILE.test(program) && !writes ? args.map(fromFolder) : [];
  });
}
