import { groupBy, unique } from '../../base/collections';
import { isJsonObject } from '../../base/objects';
import { oneLine } from '../../base/text';
import { rowsFromText } from '../../review/rows';
import type { NumberedRow } from '../../review/rows';
import type { Change } from '../../vault/vault';
import { lastJsonBlock, whyProgramFailed } from '../judge';
import type { Judge } from '../judge';
import type { Workspace } from '../workspace';
import { listBlocks, ROWS, RULES } from './brief';
import type { QueuedBlock } from './queue';
import { planRecording } from './record';
import type { Recording } from './record';

const PIECE_LENGTH = 12_000;

function promptFor(blocks: readonly QueuedBlock[]): string {
  return `Judge whether some blocks of a document are true of the code. Read only; change nothing.

${RULES}

${listBlocks(blocks)}

End your answer with one fenced JSON block, which has one object on each line, and a verdict for every block.
\`\`\`json
${ROWS}
\`\`\`
`;
}

/** Each piece is of one file, so that the judge reads the code for it once. */
function piecesOf(blocks: readonly QueuedBlock[]): QueuedBlock[][] {
  return [...groupBy(blocks, ({ path }) => path).values()].flatMap((group) => {
    let length = 0;
    const inOrder = group.toSorted((a, b) => a.line - b.line);
    return [
      ...groupBy(inOrder, ({ text }) => Math.floor((length += text.length + 50) / PIECE_LENGTH)).values(),
    ];
  });
}

/** A judge answers only for what it was asked. A line stands for the block that it was in then, by that block's id. */
function heldTo(piece: readonly QueuedBlock[], numbered: NumberedRow): NumberedRow {
  const { row } = numbered;
  if (typeof row === 'string') return numbered;
  const { path } = piece[0] as QueuedBlock;
  const from = piece.find(({ id }) => id === row.ids[0])?.line ?? row.line ?? 0;
  const isRun = row.ids.length === 0 || (row.ids.length === 1 && row.endLine !== undefined);
  const run = piece.filter(
    (block) => block.end_line >= from && block.line <= Math.max(from, row.endLine ?? 0),
  );
  const ids = isRun ? run.map(({ id }) => id) : row.ids;
  const isAsked = ids.length > 0 && ids.every((id) => piece.some((block) => block.id === id));
  return isAsked && (row.path ?? path) === path
    ? { ...numbered, row: { ...row, path, ids, line: undefined, endLine: undefined } }
    : { ...numbered, row: 'the judge answered for a block that it was not asked about' };
}

/** The rows that a program gives for one piece, numbered on from `after`. No answer is one rejected row. */
async function ask(judge: Judge, piece: readonly QueuedBlock[], after: number): Promise<NumberedRow[]> {
  const { path, line } = piece[0] as QueuedBlock;
  const input = promptFor(piece);
  const result = await judge.run(judge.commandLine, { input, timeoutMs: judge.timeoutSeconds * 1000 });
  const failure = whyProgramFailed(result);
  const answer = lastJsonBlock(result.stdout) ?? result.stdout.match(/^\s*[[{][^]*[\]}]\s*$/)?.[0] ?? '';
  const answers = failure === null ? rowsFromText(answer) : [];
  const reason = `the judge ${failure ?? 'gave no fenced JSON block'}, for ${oneLine(path)} from line ${line}`;
  return (answers.length > 0 ? answers : [{ number: 0, given: { line }, row: reason }]).map((one, index) => ({
    ...heldTo(piece, one),
    given: { path, ...(isJsonObject(one.given) && one.given) },
    number: after + index + 1,
  }));
}

/** The plan for one piece, with what all pieces so far have given. */
interface JudgedPart {
  readonly data: Recording;
  readonly plan: readonly Change[];
  readonly next?: () => Promise<JudgedPart>;
}

/** Sends the queue to a program, piece by piece, and plans to record each answer before the next is asked for. */
export function planJudging(
  workspace: Workspace,
  judge: Judge,
  blocks: readonly QueuedBlock[],
  now: Date,
): Promise<JudgedPart> {
  const pieces = piecesOf(blocks);
  const planFrom = async (index: number, earlier: Recording, rowCount: number): Promise<JudgedPart> => {
    const piece = pieces[index];
    if (!piece) return { data: earlier, plan: [] };
    const rows = await ask(judge, piece, rowCount);
    workspace.forgetNote();
    workspace.forgetRepos();
    const { data: latest, plan } = await planRecording(workspace, rows, { now });
    const warnings = unique([...(earlier.warnings ?? []), ...(latest.warnings ?? [])]);
    const data = {
      recorded: [...earlier.recorded, ...latest.recorded],
      rejected: [...earlier.rejected, ...latest.rejected],
      ...(warnings.length > 0 && { warnings }),
    };
    return { data, plan, next: () => planFrom(index + 1, data, rowCount + rows.length) };
  };
  return planFrom(0, { recorded: [], rejected: [] }, 0);
}
