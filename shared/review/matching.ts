import { getOrAdd, groupBy } from '../base/collections';
import { compareText } from '../base/text';
import type { TextBlock } from './blocks';
import { likenessTo, wordHashes } from './likeness';
import type { Outline } from './outline';
import type { JudgedBlock, Judgement, VerdictWord } from './verdict';

/** What the store knows of one block of today's text. */
export interface Match {
  /** The verdict that counts. */
  readonly judgement: Judgement;
  /** All the verdicts on it that did not see each other, that one among them. */
  readonly rivals: readonly Judgement[];
  /** The verdict was about an earlier wording of the block. */
  readonly isEdited: boolean;
}

/** Gives the outline of a reviewed file by its path in the store, or null when it is gone or is only a link to `other`. */
export type OutlineReader = (path: string, other: string) => Promise<Outline | null>;

const STRONGEST_FIRST: readonly VerdictWord[] = ['false', 'holds', 'cannot_tell', 'no_claim'];
/** How alike a block and its edit must be, where it stands beside none, one or both of its old neighbours. */
const LEAST_LIKENESS = [0.4, 0.15, 0];

function matchOf(rivals: readonly Judgement[], isEdited: boolean): Match {
  const rank = ({ stored, isDisputed }: Judgement): number =>
    stored.verdict === 'false' ? 0 : isDisputed ? 1 : 2 + STRONGEST_FIRST.indexOf(stored.verdict);
  const [judgement] = rivals.toSorted(
    (a, b) =>
      rank(a) - rank(b) || compareText(b.stored.at, a.stored.at) || compareText(a.block.id, b.block.id),
  );
  return { judgement: judgement as Judgement, rivals, isEdited };
}

/** Whether a false verdict is newer than another, which a repair on another branch carried over to new words. */
function refutes({ block, stored }: Judgement, other: Judgement): boolean {
  const isOfOneBlock = !!block.replaces?.some((id) => other.block.replaces?.includes(id));
  return stored.verdict === 'false' && isOfOneBlock && stored.at >= other.stored.at;
}

/** The block that has the judged words. Of several, it is the one under the same heading, in the same order. */
function blockWithWords(outline: Outline, { words, twin, neighbours }: JudgedBlock): TextBlock | undefined {
  const alike = outline.byWords.get(words) ?? [];
  const isSameCount = alike.length === twin.inText[1];
  if (alike.length === 0 || (isSameCount && alike.length === 1)) return alike[0];
  const underHeading = outline.twinsUnder(words, twin.heading);
  if (underHeading.length === twin.order[1]) return underHeading[twin.order[0]];
  if (isSameCount && underHeading.length === 0) return alike[twin.inText[0]];
  const inPlace = underHeading.filter((block) => outline.neighboursOf(block)[0] === neighbours[0]);
  return inPlace.length === 1 ? inPlace[0] : undefined;
}

/** Pairs verdicts whose words are gone with the unjudged blocks that those words were edited or copied into. */
function findEdits(
  outline: Outline,
  lost: readonly Judgement[],
  unjudged: readonly TextBlock[],
): Map<TextBlock, Judgement[]> {
  const candidates = unjudged.map((block) => ({
    block,
    neighbours: outline.neighboursOf(block),
    hashes: wordHashes(outline.textOf(block)),
  }));
  const edits = new Map<TextBlock, Judgement[]>();
  for (const judgement of lost) {
    const { sample = '', rival = 0, neighbours: before, words, twin } = judgement.block;
    // Where its words stand more often than they did, it is one of those blocks. Otherwise they are its twins.
    const isCopied = (outline.byWords.get(words)?.length ?? 0) > twin.inText[1];
    const likeness = likenessTo(sample);
    let best: { block: TextBlock; score: number } | undefined;
    for (const { block, neighbours, hashes } of candidates) {
      if ((block.words === words) !== isCopied || before.includes(block.words.slice(0, 6))) continue;
      const sides = Number(neighbours[0] === before[0]) + Number(neighbours[1] === before[1]);
      const share = likeness(hashes);
      // Away from its place, a block that is no more like it than another was may just be that other one.
      if (!isCopied && (share < (LEAST_LIKENESS[sides] ?? 0) || (sides === 0 && share <= rival))) continue;
      const score = share + sides / 2;
      if (!best || score > best.score) best = { block, score };
    }
    if (best) getOrAdd(edits, best.block, () => []).push(judgement);
  }
  return edits;
}

/** Finds the blocks of today's texts that the verdicts of one store are about. It needs no history. */
export class Matcher {
  private readonly byPath: ReadonlyMap<string, readonly Judgement[]>;
  private readonly byWords: ReadonlyMap<string, readonly Judgement[]>;
  /** The verdicts that a later one has seen, whether or not the words were the same. */
  private readonly seen = new Set<string>();

  constructor(
    judgements: readonly Judgement[],
    private readonly readOutline: OutlineReader,
  ) {
    const superseded = new Set<string>();
    for (const { block } of judgements)
      for (const id of block.replaces ?? []) {
        this.seen.add(id);
        superseded.add(id + block.words);
      }
    // A verdict on other words supersedes nothing for good: when a false sentence comes back, it is false again.
    const current = judgements.filter(({ block }) => !superseded.has(block.id + block.words));
    this.byPath = groupBy(current, ({ stored }) => stored.path);
    this.byWords = groupBy(current, ({ block }) => block.words);
  }

  /** The paths at which files were reviewed. */
  get paths(): string[] {
    return [...this.byPath.keys()];
  }

  hasPath(path: string): boolean {
    return this.byPath.has(path.normalize());
  }

  sharesWordsWith({ blocks }: Outline): boolean {
    return blocks.some(({ words }) => this.byWords.has(words));
  }

  async match(path: string, outline: Outline): Promise<Map<TextBlock, Match>> {
    const own = this.byPath.get(path) ?? [];
    const found = new Map<TextBlock, Judgement[]>();
    const lost: Judgement[] = [];
    for (const judgement of [...own, ...(await this.movedInto(path, outline))]) {
      const block = blockWithWords(outline, judgement.block);
      if (block) getOrAdd(found, block, () => []).push(judgement);
      else if (judgement.stored.evidence.length > 0 && !this.seen.has(judgement.block.id))
        lost.push(judgement);
    }
    const matches = new Map([...found].map(([block, rivals]) => [block, matchOf(rivals, false)]));
    if (lost.length === 0) return matches;
    const unplaced = new Set(lost);
    for (const [block, rivals] of found) {
      const refutals = lost.filter((one) => rivals.every((rival) => refutes(one, rival)));
      for (const one of refutals) unplaced.delete(one);
      if (refutals.length > 0) matches.set(block, matchOf([...refutals, ...rivals], true));
    }
    const unjudged = outline.blocks.filter((block) => !found.has(block));
    for (const [block, rivals] of findEdits(outline, [...unplaced], unjudged))
      matches.set(block, matchOf(rivals, true));
    return matches;
  }

  /** The verdicts that were given in other files, on words which have left those files and stand in this one. */
  private async movedInto(path: string, outline: Outline): Promise<Judgement[]> {
    const elsewhere = new Set<string>();
    for (const words of outline.byWords.keys()) {
      const judgements = this.byWords.get(words) ?? [];
      const isOnlyShared = ({ stored, block }: Judgement): boolean =>
        !!block.isCommon && stored.path === path;
      if (judgements.some(isOnlyShared)) continue;
      for (const { stored } of judgements) if (stored.path !== path) elsewhere.add(stored.path);
    }
    const moved: Judgement[] = [];
    for (const other of elsewhere) {
      const there = await this.readOutline(other, path);
      const all = this.byPath.get(other) ?? [];
      const left = all.filter(({ block }) => !there?.byWords.has(block.words));
      const arrived = left.filter(({ block }) => outline.byWords.has(block.words));
      const isRenamed = arrived.length * 2 >= all.length;
      moved.push(...(isRenamed ? left : arrived.filter(({ block }) => !block.isCommon)));
    }
    return moved;
  }
}
