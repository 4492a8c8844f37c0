import { oneLine } from '../../shared/base/text';
import type { Workspace } from '../../shared/audit/workspace';
import type { Note } from '../../shared/notes/note';
import { refusalHint } from '../../shared/commands/common/completion';
import type { Ruling } from '../../shared/commands/common/completion';

/** A hook speaks unasked, so it keeps to a few lines. */
export const MOST_LISTED = 5;

export function nameOf({ id, path }: Pick<Note, 'id' | 'path'>): string {
  return oneLine(path.includes(id) ? path : `${id} (${path})`, 240);
}

export function fewOf<T>(items: readonly T[], line: (item: T) => string): string[] {
  const more = items.length - MOST_LISTED;
  return [...items.slice(0, MOST_LISTED).map(line), ...(more > 0 ? [`  and ${more} more`] : [])];
}

/** A command of the guard, with what it needs to find the same vault. */
export function commandFor({ host }: Workspace, words: string): string {
  return oneLine(`obsx ${words} ${host.commandFlags ?? ''}`, 1000);
}

/** Hints are for the first note only, as each may cost a search of the history. */
export async function refusalLines(workspace: Workspace, refused: readonly Ruling[]): Promise<string[]> {
  return [
    ...fewOf(refused, ({ note, verdict }) => `  ${nameOf(note)}: ${oneLine(verdict.reason, 300)}`),
    ...(refused[0] ? [oneLine(await refusalHint(workspace, refused[0]), 1000)] : []),
    `Set source_commit or source_pr in the note, or run: ${commandFor(workspace, 'backlog update NOTE --status done --source-commit SHA --allow-write')}`,
  ];
}

export function doubtLines(doubted: readonly Ruling[]): string[] {
  return fewOf(
    doubted,
    ({ note, verdict }) =>
      `${nameOf(note)} is closed on ${verdict.evidence} evidence: ${oneLine(verdict.reason, 300)}.`,
  );
}
