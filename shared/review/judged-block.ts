import { unique } from '../base/collections';
import type { TextBlock } from './blocks';
import { shortHash } from './hash';
import { likenessTo, sampleOf, wordHashes } from './likeness';
import type { Match } from './matching';
import type { Outline } from './outline';
import type { JudgedBlock, StoredVerdict } from './verdict';

/** Earlier verdicts are named this far back, for a branch that brings one along after it was cleared. */
const MAX_REPLACED = 8;
/** Only blocks this near are compared with one, so that a very long text takes no quadratic time. */
const RIVAL_REACH = 300;

const hashesOfOutline = new WeakMap<Outline, string[][]>();

function likenessOf(outline: Outline, block: TextBlock): Pick<JudgedBlock, 'sample' | 'rival'> {
  const all = hashesOfOutline.get(outline) ?? outline.blocks.map((one) => wordHashes(outline.textOf(one)));
  hashesOfOutline.set(outline, all);
  const index = outline.indexOf(block);
  const sample = sampleOf(all[index] ?? []);
  const others = [
    ...all.slice(Math.max(0, index - RIVAL_REACH), index),
    ...all.slice(index + 1, index + RIVAL_REACH),
  ];
  return { sample, rival: Math.max(0, ...others.map(likenessTo(sample))) };
}

/** All that the store keeps of one block, so that the verdict finds it again after a move or an edit. */
export function describeBlock(
  verdict: Omit<StoredVerdict, 'blocks'>,
  outline: Outline,
  block: TextBlock,
  { match, settled, isCommon }: { match: Match | undefined; settled: readonly string[]; isCommon: boolean },
): JudgedBlock {
  const seen = (match?.rivals ?? []).map((rival) => rival.block);
  const earlier = seen.flatMap((one) => one.replaces ?? []).slice(0, MAX_REPLACED);
  const replaces = unique([...seen.map(({ id }) => id), ...earlier]);
  const described = {
    words: block.words,
    twin: outline.twinOf(block),
    neighbours: outline.neighboursOf(block),
    // Only a verdict with evidence can outlast an edit.
    ...(verdict.evidence.length > 0 && likenessOf(outline, block)),
    ...(isCommon && { isCommon }),
    ...(settled.length > 0 && { settled }),
    ...(replaces.length > 0 && { replaces }),
  };
  return { id: shortHash(JSON.stringify([verdict, described])), ...described };
}
