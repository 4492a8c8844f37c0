import { shellQuote } from '../../base/shell';
import type { Note } from '../../document/notes/note';
import type { Fix } from '../state/fixes';
import type { NoteGraph } from '../../engine/notes/graph';
import type { Workspace } from '../../engine/workspace';

/** The id where that finds the note again without further flags, and otherwise the path. */
export function nameInCommand({ host }: Workspace, { index }: NoteGraph, note: Note): string {
  const isFindable =
    !host.include?.length && index.withId(note.id).length === 1 && /^\w[ -~]*$/.test(note.id);
  return shellQuote(isFindable ? note.id : note.path.replace(/^-/, './-'));
}

/** The end of a command that writes, with the flags that make it find the same vault and repos. */
export function writingFlags({ host }: Workspace): string {
  return `--allow-write ${host.commandFlags ?? ''}`.trimEnd();
}

/** Gives a function that spells a fix as the `fix` of a finding: a command line that can be run as it is, or a sentence. */
export function fixSpeller(
  workspace: Workspace,
  graph: NoteGraph,
  strict: boolean,
): (note: Note, fix: Fix) => string {
  return (note, fix) => {
    if ('manual' in fix) return fix.manual;
    const needsStrict = strict && !workspace.settings.strict && fix.operation === 'verify';
    const flags = Object.entries({ ...fix.input, ...(needsStrict && { strict: true }) }).map(
      ([key, value]) => `--${key.replaceAll('_', '-')}${value === true ? '' : ` ${value}`}`,
    );
    return [
      'obsx creation',
      fix.operation,
      nameInCommand(workspace, graph, note),
      ...flags,
      writingFlags(workspace),
    ].join(' ');
  };
}
