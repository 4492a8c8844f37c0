import type { Code } from '../../review/evidence/code';
import { editsOfQuote } from '../../review/evidence/diff';
import { rowsFromValues } from '../../review/rows';
import type { Evidence, GivenEvidence, QuoteEvidence } from '../../review/verdict';
import type { Change } from '../../vault/vault';
import type { Workspace } from '../workspace';
import { planRecording } from './record';
import type { Recording } from './record';
import { Reviews } from './reviews';
import { Watcher } from './states';
import type { ReviewedBlock } from './states';
import { readTexts } from './texts';
import { withoutSpace } from '../../review/evidence/quotes';
import { pathToday, quoteToday, rangeToday } from '../../review/evidence/watch';

import type { ShownBlock } from './show';

/** The same quote where it still stands, or else the lines that took its place. */
async function renewQuote(
  code: Code,
  evidence: QuoteEvidence,
  reviewed: ReviewedBlock,
): Promise<GivenEvidence[]> {
  const standing = await quoteToday(code, evidence);
  if (standing) return [standing];
  const change = reviewed.changes.find((one) => one.evidence === evidence);
  const path = await pathToday(code, evidence);
  if (path === null) return [];
  const [edit = []] = (change?.kind === 'quote' && (await editsOfQuote(code, change))) || [];
  const added = edit.filter(({ mark, text }) => mark === '+' && withoutSpace(text) !== '');
  const run = added.filter(({ after }, index) => after - (added[0]?.after ?? 0) === index);
  return run.length > 0 ? [{ path, quote: run.map(({ text }) => text).join('\n') }] : [];
}

async function renew(code: Code, evidence: Evidence, reviewed: ReviewedBlock): Promise<GivenEvidence[]> {
  if ('hash' in evidence) return renewQuote(code, evidence, reviewed);
  return [
    'glob' in evidence
      ? { glob: evidence.glob }
      : { grep: evidence.grep, in: await rangeToday(code, evidence) },
  ];
}

/**
 * Plans to record that a person has looked at a block again, and that it holds. Its evidence is taken anew: a glob or
 * a search as it is, and a changed quote as the lines that replaced it. Where a quote is simply gone, the row is
 * rejected, since what is left might no longer cover the block.
 */
export async function planStillTrue(
  workspace: Workspace,
  { file, id }: Pick<ShownBlock, 'file' | 'id'>,
  now: Date,
): Promise<{ data: Recording; plan: Change[] }> {
  const watcher = new Watcher(new Reviews(workspace));
  const [text] = (await readTexts(workspace, watcher, { paths: [file] })).texts;
  const refuse = (reason: string): { data: Recording; plan: Change[] } => ({
    data: { recorded: [], rejected: [{ row: 1, id, reason }] },
    plan: [],
  });
  const reviewed = text?.blocks.find(({ block }) => text.outline.idOf(block, text.path) === id);
  if (!text || !reviewed) return refuse('the block has been edited since it was shown; look at it again');
  const code = reviewed.code ?? (text.repo && (await watcher.codeOf(text.repo)));
  const earlier = reviewed.match?.judgement.stored.evidence ?? [];
  const renewed = code ? await Promise.all(earlier.map((one) => renew(code, one, reviewed))) : [];
  if (renewed.length === 0 || renewed.some(({ length }) => length === 0))
    return refuse('its evidence is gone, and nothing took its place; record the block with new evidence');
  return planRecording(
    workspace,
    rowsFromValues([{ path: file, id, verdict: 'holds', evidence: renewed.flat() }]),
    { now },
  );
}
