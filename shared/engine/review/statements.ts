import { contentKey } from '../../base/cache';
import { oneLine } from '../../base/text';
import type { Diagnostic } from '../../references/diagnostic';
import type { Drift } from '../../references/drift';
import type { Evidence, StoredVerdict } from '../../review/verdict';
import { storyOf } from './changes';
import { coverageOf, isStoredIn, needsReading } from './states';
import type { ReviewedBlock, ReviewedText } from './states';
import type { Obstacle } from '../../repo/git/obstacle';

/** What readers have found in one text, and what has become of their evidence. It is plain data. */
export interface ReviewFindings extends NonNullable<Drift['review']> {
  readonly statements: readonly Diagnostic[];
  /** The `likely` references that a reader let stand, each with the lines of its block. */
  readonly settled: readonly {
    readonly line: number;
    readonly endLine: number;
    readonly fingerprint: string;
  }[];
  readonly obstacle: Obstacle | null;
}

const MAX_TEXT_LENGTH = 200;
const MAX_BLOCK_LENGTH = 2000;

const placeOf = (evidence: Evidence): string =>
  'hash' in evidence ? evidence.path : 'glob' in evidence ? evidence.glob : evidence.in;

function messageOf({ state, changes }: ReviewedBlock, { why = '' }: StoredVerdict): string {
  const [first, ...others] = changes;
  if (state === 'false') return `a reader found it false: ${oneLine(why, 1000)}`;
  if (!first) return `reopened: it was edited after a reader found it false: ${oneLine(why, 1000)}`;
  return `reopened: ${first.message}${others.length > 0 ? ` (and ${others.length} more)` : ''}`;
}

/** At an earlier commit, a verdict that came later says nothing if its evidence came later too. */
async function isYetToCome(text: ReviewedText, reviewed: ReviewedBlock): Promise<boolean> {
  const { code, changes } = reviewed;
  if (changes.length === 0 || code?.view.revisionName.kind !== 'commit' || code.view.repo.isShallow)
    return false;
  return (
    !isStoredIn(code.revision.files, code.view.repo, text, reviewed) && !(await storyOf(reviewed)).isTraced
  );
}

async function statementOf(text: ReviewedText, reviewed: ReviewedBlock): Promise<Diagnostic[]> {
  const { block, state, match, changes } = reviewed;
  if (!match || (await isYetToCome(text, reviewed))) return [];
  const { stored } = match.judgement;
  const isRefuted = state === 'false';
  const story = isRefuted || changes.length === 0 ? null : await storyOf(reviewed);
  const whole = text.outline.textOf(block);
  const [line = ''] = whole.slice(0, MAX_BLOCK_LENGTH).split('\n');
  const identities = story ? changes.map(({ identity }) => identity) : [];
  const commit = story?.commit;
  return [
    {
      path: text.note.path,
      line: block.line,
      column: line.length - line.trimStart().length + 1,
      end_line: block.endLine,
      kind: 'statement',
      text: line.trim().slice(0, MAX_TEXT_LENGTH),
      status: isRefuted ? 'refuted' : 'changed',
      confidence: 'likely',
      signals: ['reviewed'],
      fingerprint: contentKey('statement', state, block.words, stored.at, ...identities).slice(0, 16),
      removed_by: commit?.sha ?? null,
      ...(commit && { removed_in: { subject: commit.subject, date: commit.date } }),
      code: isRefuted ? 'statement_refuted' : 'statement_changed',
      target: changes[0]?.target ?? stored.evidence.map(placeOf)[0] ?? '',
      message: messageOf(reviewed, stored),
      ...(stored.verdict === 'false' && { why: stored.why }),
      block: whole.slice(0, MAX_BLOCK_LENGTH),
      ...(story && { diff: story.diff }),
      file: text.file,
      line_text: line.trimEnd(),
    },
  ];
}

function verifiedAt({ blocks, obstacle }: ReviewedText): number | null {
  const isWhole = blocks.every(({ state }) => state === 'holds' || state === 'no_claim');
  if (!isWhole || obstacle || !blocks.some(({ state }) => state === 'holds')) return null;
  return blocks.reduce((last, { match }) => Math.max(last, Date.parse(match?.judgement.stored.at ?? '')), 0);
}

export async function findingsIn(text: ReviewedText): Promise<ReviewFindings> {
  const statements = await Promise.all(text.blocks.filter(needsReading).map((one) => statementOf(text, one)));
  const settled = text.blocks.flatMap(({ block: { line, endLine }, match }) => {
    const counts = match && !match.isEdited && !match.judgement.isDisputed;
    return ((counts && match.judgement.block.settled) || []).map((fingerprint) => ({
      line,
      endLine,
      fingerprint,
    }));
  });
  const at = verifiedAt(text);
  const verdicts = text.blocks.flatMap(({ match }) => match?.judgement.stored ?? []);
  return {
    statements: statements.flat(),
    settled,
    coverage: coverageOf(text.blocks),
    verifiedAt: at,
    sawLabel: verdicts.some((one) => one.sawLabel && Date.parse(one.at) === at),
    obstacle: text.obstacle,
  };
}
