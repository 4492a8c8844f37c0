import { nameInCommand, writingFlags } from '../audit/fix-text';
import type { NoteGraph } from '../../engine/notes/graph';
import type { Workspace } from '../../engine/workspace';
import { unique } from '../../base/collections';
import { shellQuote } from '../../base/shell';
import { plural, shortSha, someOf } from '../../base/text';
import type { Note } from '../../document/notes/note';
import type { Finding } from '../state/finding';
import { isRepairable, isStatement } from '../../references/diagnostic';

/** One honest way out of a warning. */
export interface Choice {
  readonly choice: 'repair' | 'edit' | 'review' | 'keep' | 'close' | 'archive' | 'verify';
  /** When to take it. */
  readonly when: string;
  /** Null where a person has to do it. */
  readonly command: string | null;
}

/** The ways in which a stale note can be settled, the cheapest first. For one that is probably done, closing it comes first. */
export function choicesFor(
  workspace: Workspace,
  graph: NoteGraph,
  note: Note,
  { state, kind, broken, probably_done: done }: Finding,
): Choice[] {
  if (state !== 'stale' || note.stage !== 'open') return [];
  const command = (words: string, flags = ''): string =>
    ['obsx', words, nameInCommand(workspace, graph, note), flags, writingFlags(workspace)]
      .filter(Boolean)
      .join(' ');
  const repairable = broken.filter(isRepairable);
  const left = broken.filter((one) => !isRepairable(one));
  const lines = unique(left.map(({ line }) => String(line)));
  const kept = [...left, ...broken].find((one) => !isStatement(one));
  const choices: (Choice | false | undefined)[] = [
    repairable.length > 0 && {
      choice: 'repair',
      when: `History shows what took the place of ${plural(repairable.length, 'reference')}`,
      command: command('repair'),
    },
    left.length > 0 && {
      choice: 'edit',
      when: `Edit ${lines.length === 1 ? 'line' : 'lines'} ${someOf(lines, 8)} so that the note is true again`,
      command: null,
    },
    broken.some(isStatement) && {
      choice: 'review',
      when: 'You have read the false and reopened blocks, and they are true now',
      command: ['obsx review', shellQuote(note.path), '--interactive', writingFlags(workspace)].join(' '),
    },
    kept && {
      choice: 'keep',
      when: 'The mention is meant as it is',
      command: command('repair', `--keep ${shellQuote(kept.text)}`),
    },
    kind === 'task' && {
      choice: 'close',
      when: 'The work is done',
      command: command(
        'backlog update',
        `--status done --source-commit ${done ? shortSha(done.source_commit) : 'SHA'}`,
      ),
    },
    kind === 'task' && {
      choice: 'archive',
      when: 'It is no longer wanted',
      command: command('backlog update', '--status archived'),
    },
    {
      choice: 'verify',
      when:
        left.length > 0
          ? 'After that, once you have read it and it is true'
          : 'You have read it, and it is true',
      command: command('verify', repairable.length > 0 ? '--repair' : ''),
    },
  ];
  const comesLater = ({ choice }: Choice): number => Number(!!done && choice !== 'close');
  return choices.filter((choice) => !!choice).sort((a, b) => comesLater(a) - comesLater(b));
}
