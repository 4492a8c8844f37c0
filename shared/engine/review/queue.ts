import { isAgentFile } from '../../document/genre/paths';
import { isCertain } from '../../references/diagnostic';
import type { Coverage } from '../../references/coverage';
import type { TextBlock } from '../../review/blocks';
import type { CheckReport } from '../check-files';
import type { Workspace } from '../workspace';
import { findHints } from './hints';
import type { Place } from './hints';
import { Reviews } from './reviews';
import { coverageOf, Watcher } from './states';
import { readTexts, referencesIn } from './texts';

const WHYS = ['evidence_changed', 'false', 'doubt', 'new'] as const;
export type Why = (typeof WHYS)[number];

/** A block that waits for a reader. The keys are those of the JSON. */
export interface QueuedBlock {
  readonly id: string;
  readonly path: string;
  readonly line: number;
  readonly end_line: number;
  readonly text: string;
  readonly why: Why;
  readonly hints: readonly string[];
  /** The headings above it, and its table's header or its list's lead-in. */
  readonly context: readonly { readonly line: number; readonly text: string }[];
  /** The absolute path of its file. */
  readonly file: string;
  /** The folder of the repo in which its evidence is to be found. */
  readonly repo: string | null;
  /** Under `--since`, for a block that is only like the change: the words that they share. */
  readonly matched?: readonly string[];
}

export interface Queue {
  readonly blocks: readonly QueuedBlock[];
  readonly coverage: Coverage;
  /** How many more blocks wait behind these. */
  readonly left: number;
  readonly unchecked: CheckReport['unchecked'];
}

export interface QueueInput {
  readonly paths?: readonly string[];
  readonly since?: string;
  readonly limit?: number;
  /** Gives only the blocks that wait for one of these reasons. */
  readonly only?: readonly Why[];
  /** Gives only the first piece, which is as much as a reader should take on at once. */
  readonly isOnePiece?: boolean;
}

export interface Waiting extends Place {
  readonly why: Why;
  readonly matched?: readonly string[];
}

/** With its brief, a piece stays below the 30,000 characters at which agents' shells cut output off. */
const PIECE_LENGTH = 22_000;
const LENGTH_OF_LABEL = 40;
const LENGTH_OF_MARK = 4;
const MAX_CONTEXT_LENGTH = 300;

function whyOf({ text, reviewed: { state, block, changes } }: Place): Why | null {
  if (state === 'reopened' || (state === 'false' && changes.length > 0)) return 'evidence_changed';
  if (state === 'false') return 'false';
  const hasDoubt = referencesIn(text, block).some((one) => !isCertain(one) && !one.acknowledged);
  // A reader who could not tell would only be asked the same again.
  if (hasDoubt && state !== 'cannot_tell') return 'doubt';
  return state === 'unreviewed' ? 'new' : null;
}

function inOrder(waiting: readonly Waiting[]): Waiting[] {
  const rank = ({ why, text }: Waiting): number => WHYS.indexOf(why) * 2 + Number(!isAgentFile(text.path));
  return waiting
    .map((one) => ({ one, rank: rank(one) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ one }) => one);
}

/** False blocks stay in the queue until they are mended, so they get only a part of a piece while others wait. */
function firstPiece(waiting: readonly Waiting[]): Waiting[] {
  const isFalse = ({ reviewed }: Waiting): boolean => reviewed.state === 'false';
  let roomForFalse = waiting.every(isFalse) ? PIECE_LENGTH : PIECE_LENGTH / 5;
  let room = PIECE_LENGTH;
  const piece: Waiting[] = [];
  for (const one of waiting) {
    const { block, changes, match } = one.reviewed;
    const story = changes.length * 500 + (match?.judgement.stored.why?.length ?? 0);
    const length = block.end - block.start + LENGTH_OF_LABEL + story;
    if (isFalse(one) && (roomForFalse -= length) < 0 && piece.length > 0) continue;
    if ((room -= length) < 0 && !piece.every(isFalse)) break;
    piece.push(one);
  }
  return piece;
}

/** Hints and context are found only for the blocks of a piece, so it is cut once more when their length is known. */
function thoseThatFit(blocks: readonly QueuedBlock[]): QueuedBlock[] {
  const shown = new Set<string>();
  let room = PIECE_LENGTH;
  return blocks.filter(({ path, text, hints, context }, index) => {
    const around = [path, ...context.map((one) => one.text)].filter(
      (one) => !shown.has(one) && shown.add(one),
    );
    shown.add(text);
    const whole = [text, ...hints, ...around].join('\n');
    room -= whole.length + whole.split('\n').length * LENGTH_OF_MARK + (1 + around.length) * LENGTH_OF_LABEL;
    return room >= 0 || index === 0;
  });
}

function contextOf({ text: { outline }, reviewed: { block } }: Place): QueuedBlock['context'] {
  const above = new Set<TextBlock>();
  for (const key of ['lead', 'section'] as const)
    for (let one = outline.blocks[block[key] ?? -1]; one; one = outline.blocks[one[key] ?? -1])
      above.add(one);
  return [...above]
    .sort((a, b) => a.line - b.line)
    .map((one) => ({ line: one.line, text: outline.textOf(one).slice(0, MAX_CONTEXT_LENGTH) }));
}

/** The blocks that wait for a reader, the most pressing first. It writes nothing. */
export async function readQueue(workspace: Workspace, input: QueueInput = {}): Promise<Queue> {
  const { paths, since, limit, isOnePiece, only = WHYS } = input;
  const watcher = new Watcher(new Reviews(workspace));
  const { texts, unchecked } = await readTexts(workspace, watcher, { paths });
  const all = inOrder(
    texts.flatMap((text) =>
      text.blocks.flatMap((reviewed) => {
        const why = whyOf({ text, reviewed });
        return why && only.includes(why) ? { text, reviewed, why } : [];
      }),
    ),
  );
  const waiting =
    since === undefined
      ? all
      : await (await import('./since')).calledIntoQuestion(workspace, watcher, since, all);
  const isCut = isOnePiece && limit === undefined;
  const chosen = isCut ? firstPiece(waiting) : waiting.slice(0, limit);
  const hints = await findHints(watcher, chosen);
  workspace.cache.save();
  const described = chosen.map((one): QueuedBlock => {
    const { text, reviewed, why, matched } = one;
    const { block } = reviewed;
    const likeness = matched ? [`The change has the same words: ${matched.join(', ')}`] : [];
    return {
      id: text.outline.idOf(block, text.path),
      path: text.path,
      line: block.line,
      end_line: block.endLine,
      text: text.outline.textOf(block),
      why,
      hints: [...likeness, ...(hints.get(one) ?? [])],
      context: contextOf(one),
      file: text.file,
      repo: text.repo?.root ?? null,
      ...(matched && { matched }),
    };
  });
  const blocks = isCut ? thoseThatFit(described) : described;
  const damaged = texts.flatMap(({ path, obstacle }) =>
    obstacle ? { path, reason: obstacle.message, hint: obstacle.hint } : [],
  );
  return {
    blocks,
    coverage: coverageOf(texts.flatMap((text) => text.blocks)),
    left: waiting.length - blocks.length,
    unchecked: [...unchecked.filter(({ path }) => !damaged.some((one) => one.path === path)), ...damaged],
  };
}
