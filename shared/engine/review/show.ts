import type { Code } from '../../review/evidence/code';
import { quoteToday } from '../../review/evidence/watch';
import { countLines } from '../../review/evidence/search';
import type { Evidence, VerdictWord } from '../../review/verdict';
import { oneLine, plural } from '../../base/text';
import type { CheckInput } from '../check-files';
import type { Workspace } from '../workspace';
import { storyOf } from './changes';
import type { ChangeStory } from './changes';
import { Reviews } from './reviews';
import { Watcher } from './states';
import type { BlockState, ReviewedBlock } from './states';
import { readTexts } from './texts';
import type { CheckedText } from './texts';

/** One piece of a verdict's evidence, as an editor shows it. */
export interface ShownEvidence {
  /** A file, a folder or a glob, from the root of `repo`. For a quote, `line` is where it stood when it was read. */
  readonly path: string;
  readonly line: number | null;
  readonly description: string;
  /** The words of a quote that still stands, where they were asked for. The store does not hold them. */
  readonly quote?: string;
  /** Says how it has changed. Null while it stands. */
  readonly change: string | null;
}

/** A block with all that is known of it, for an editor's hover or card. */
export interface ShownBlock {
  readonly id: string;
  /** The absolute path of its file, and the path that reports give. */
  readonly file: string;
  readonly path: string;
  readonly line: number;
  readonly endLine: number;
  readonly text: string;
  readonly state: BlockState;
  /** The last verdict on it or, where `isEdited`, on its earlier wording. */
  readonly verdict: {
    readonly word: VerdictWord;
    readonly why: string | null;
    readonly at: string;
    readonly isEdited: boolean;
  } | null;
  /** The folder of the repo that its evidence is in. */
  readonly repo: string | null;
  readonly evidence: readonly ShownEvidence[];
  /** The diff of its changed evidence, and the commit. Null unless some of it has changed. */
  readonly change: Omit<ChangeStory, 'isTraced'> | null;
}

function showEvidence(evidence: Evidence, { changes }: ReviewedBlock): ShownEvidence {
  const change = changes.find((one) => one.evidence === evidence)?.message ?? null;
  if ('hash' in evidence) {
    const { path, line } = evidence;
    return { path, line, description: `a quote from ${oneLine(path)}:${line}`, change };
  }
  const [path, description] =
    'glob' in evidence
      ? [evidence.glob, `${plural(evidence.paths.length, 'path')} in ${evidence.glob}`]
      : [
          evidence.in,
          `${plural(countLines(evidence.files), 'line')} with /${evidence.grep}/ in ${evidence.in}`,
        ];
  return { path, line: null, description: oneLine(description), change };
}

async function withQuote(
  shown: ShownEvidence,
  evidence: Evidence,
  code: Code | null,
): Promise<ShownEvidence> {
  const today = code && 'hash' in evidence && shown.change === null ? await quoteToday(code, evidence) : null;
  return today ? { ...shown, quote: today.quote } : shown;
}

/** With `quotesFrom`, the words of its quotes are looked up. */
async function show(
  text: CheckedText,
  reviewed: ReviewedBlock,
  quotesFrom: Code | null,
): Promise<ShownBlock> {
  const { block, state, match, changes, code } = reviewed;
  const stored = state === 'unreviewed' ? undefined : match?.judgement.stored;
  const { diff, commit } = await storyOf(reviewed);
  return {
    id: text.outline.idOf(block, text.path),
    file: text.file,
    path: text.path,
    line: block.line,
    endLine: block.endLine,
    text: text.outline.textOf(block),
    state,
    verdict: stored
      ? { word: stored.verdict, why: stored.why ?? null, at: stored.at, isEdited: !!match?.isEdited }
      : null,
    repo: (code?.view.repo ?? text.repo)?.root ?? null,
    evidence: await Promise.all(
      (stored?.evidence ?? []).map((one) =>
        withQuote(showEvidence(one, reviewed), one, quotesFrom && (code ?? quotesFrom)),
      ),
    ),
    change: changes.length > 0 ? { diff, commit } : null,
  };
}

/** Every block of some files, with its state, its evidence and the diff of what has changed in that. */
export async function showBlocks(
  workspace: Workspace,
  input: Pick<CheckInput, 'paths' | 'unsaved' | 'onlyLive'>,
  { withQuotes = false } = {},
): Promise<ShownBlock[]> {
  const watcher = new Watcher(new Reviews(workspace));
  const shown: ShownBlock[] = [];
  for (const text of (await readTexts(workspace, watcher, input)).texts) {
    const code = withQuotes && text.repo ? await watcher.codeOf(text.repo) : null;
    shown.push(...(await Promise.all(text.blocks.map((reviewed) => show(text, reviewed, code)))));
  }
  return shown;
}
