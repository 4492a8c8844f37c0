import { unique } from '../../shared/base/collections';
import { pathWithin } from '../../shared/base/paths';
import { shellQuote } from '../../shared/base/shell';
import { oneLine, plural, printable } from '../../shared/base/text';
import { whatIsWrong } from '../../shared/backlog/hooks/wording';
import type { Workspace } from '../../shared/engine/workspace';
import type { Note } from '../../shared/document/notes/note';
import { refusalHint } from '../../shared/backlog/writing/completion';
import type { Ruling } from '../../shared/backlog/writing/completion';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { isCertain, isRepairable, worstFirst, isStatement } from '../../shared/references/diagnostic';

/** A hook speaks unasked, so it keeps to a few lines. */
export const MOST_LISTED = 5;
const MAX_EXCERPT_LINES = 8;
const MAX_EXCERPT_WIDTH = 160;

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
  const references = broken.filter((one) => !isStatement(one));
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
    ...(moved.length < references.length
      ? [`Edit each other line that is wrong. If the mention is meant: ${keep}`]
      : []),
    ...(references.length < broken.length
      ? [`Mend each reopened block, or record that it still holds: ${commandFor(workspace, 'review FILE')}`]
      : []),
  ];
}

/** The blocks that an agent's changes reopened, each with its words and the diff of its evidence. */
export function reopenedLines(workspace: Workspace, statements: readonly Diagnostic[]): string[] {
  const excerpt = (mark: string, text = ''): string[] =>
    text
      .split('\n', MAX_EXCERPT_LINES)
      .filter(Boolean)
      .map((line) => `  ${mark}${printable(line.slice(0, MAX_EXCERPT_WIDTH))}`);
  const lines = worstFirst(statements)
    .slice(0, MOST_LISTED)
    .flatMap((one) => [
      `- ${oneLine(pathFrom(workspace, one), 240)}:${one.line}: ${oneLine(one.message, 240)}`,
      ...excerpt('| ', one.block),
      ...excerpt('', one.diff),
    ]);
  const more = statements.length - MOST_LISTED;
  const files = unique(statements.map((one) => shellQuote(pathFrom(workspace, one).replace(/^-/, './-'))));
  return [
    ...lines,
    ...(more > 0 ? [`- and ${more} more`] : []),
    `Mend each one that is no longer true. Then record them with their evidence, as this shows: ${commandFor(workspace, `review ${files.slice(0, MOST_LISTED).join(' ')} --limit ${statements.length}`)}`,
  ];
}
