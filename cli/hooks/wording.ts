import { unique } from '../../shared/base/collections';
import { pathWithin } from '../../shared/base/paths';
import { shellQuote } from '../../shared/base/shell';
import { oneLine, plural } from '../../shared/base/text';
import { whatIsWrong } from '../../shared/backlog/hooks/wording';
import type { Workspace } from '../../shared/engine/workspace';
import type { Note } from '../../shared/document/notes/note';
import { refusalHint } from '../../shared/backlog/writing/completion';
import type { Ruling } from '../../shared/backlog/writing/completion';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { isCertain, isRepairable, worstFirst } from '../../shared/references/diagnostic';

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
  return fewOf(doubted, ({ note, verdict: { evidence, reason } }) => {
    const kind = evidence === 'verified' ? 'untied' : evidence;
    return `${nameOf(note)} is closed on ${kind} evidence: ${oneLine(reason, 300)}.`;
  });
}

/** A file as the agent or the committer can open it from their folder. */
function pathFrom({ host }: Workspace, { file }: Diagnostic): string {
  return pathWithin(host.cwd ?? '', file) ?? file;
}

/** As in "broke 2 references (and likely 1 more)". */
export function whatItBroke(broken: readonly Diagnostic[], verb: 'broke' | 'breaks'): string {
  const certain = broken.filter(isCertain).length;
  const likely = broken.length - certain;
  if (certain === 0) return `likely ${verb} ${plural(likely, 'reference')}`;
  return `${verb} ${plural(certain, 'reference')}${likely > 0 ? ` (and likely ${likely} more)` : ''}`;
}

/** One line for each broken reference, up to `limit`. Agents act on their own instructions, so those come first. */
export function brokenLines(workspace: Workspace, broken: readonly Diagnostic[], limit: number): string[] {
  const lines = worstFirst(broken)
    .slice(0, limit)
    .map((one) => `- ${oneLine(pathFrom(workspace, one), 240)}:${one.line}: ${whatIsWrong(one)}`);
  return broken.length > limit
    ? [...lines, `- and ${broken.length - limit} more: ${commandFor(workspace, 'check')}`]
    : lines;
}

/** How to mend these references. The command names their files, so that it leaves other files' old debt alone. */
export function remedyLines(workspace: Workspace, broken: readonly Diagnostic[]): string[] {
  const moved = broken.filter(isRepairable);
  const files = unique(moved.map((one) => shellQuote(pathFrom(workspace, one).replace(/^-/, './-')))).join(
    ' ',
  );
  const repair = commandFor(
    workspace,
    files.length <= 600 ? `repair ${files} --allow-write` : 'repair --allow-write',
  );
  const keep = commandFor(workspace, 'repair FILE --keep TEXT --allow-write');
  return [
    ...(moved.length > 0 ? [`This rewrites what moved: ${repair}`] : []),
    ...(moved.length < broken.length
      ? [`Edit each other line that is wrong. If the mention is meant: ${keep}`]
      : []),
  ];
}
