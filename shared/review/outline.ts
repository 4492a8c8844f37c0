import { contentKey } from '../base/cache';
import type { CacheTable } from '../base/cache';
import { groupBy } from '../base/collections';
import { once } from '../base/once';
import type { Note } from '../document/notes/note';
import { checkedPartOf } from '../references/size-limit';
import type { TextBlock } from './blocks';
import { shortHash } from './hash';
import type { Twin } from './verdict';

type Text = Pick<Note, 'text' | 'bodyStart' | 'textKey'>;

/** One text as a row of blocks, with the ways to name each of them. */
export class Outline {
  /** The blocks that have each hash of words, in the order of the text. */
  readonly byWords: ReadonlyMap<string, readonly TextBlock[]>;
  private readonly indexes = once(() => new Map(this.blocks.map((block, index) => [block, index])));

  constructor(
    readonly text: string,
    readonly blocks: readonly TextBlock[],
  ) {
    this.byWords = groupBy(blocks, ({ words }) => words);
  }

  /** The Markdown parser is loaded only when the cache lacks the answer. */
  static async read({ text, bodyStart, textKey }: Text, table: CacheTable<TextBlock[]>): Promise<Outline> {
    const key = textKey ?? contentKey(text);
    const blocks =
      table.get(key) ?? table.set(key, (await import('./blocks')).readBlocks(checkedPartOf(text), bodyStart));
    return new Outline(text, blocks);
  }

  textOf({ start, end }: TextBlock): string {
    return this.text.slice(start, end).replace(/\r\n?/g, '\n');
  }

  indexOf(block: TextBlock): number {
    return this.indexes().get(block) ?? -1;
  }

  at(line: number): TextBlock | undefined {
    return this.blocks.find((block) => block.line <= line && line <= block.endLine);
  }

  /** Short hashes of the blocks before and after one. At an end of the text, the hash is empty. */
  neighboursOf(block: TextBlock): [string, string] {
    const index = this.indexOf(block);
    const hashAt = (at: number): string => this.blocks[at]?.words.slice(0, 6) ?? '';
    return [hashAt(index - 1), hashAt(index + 1)];
  }

  headingOf({ section }: TextBlock): string {
    return this.blocks[section ?? -1]?.words.slice(0, 6) ?? '';
  }

  /** The blocks with some words that stand under one heading. */
  twinsUnder(words: string, heading: string): TextBlock[] {
    return (this.byWords.get(words) ?? []).filter((block) => this.headingOf(block) === heading);
  }

  /** Where a block stands among those with the same words. */
  twinOf(block: TextBlock): Twin {
    const heading = this.headingOf(block);
    const underHeading = this.twinsUnder(block.words, heading);
    return {
      heading,
      order: [underHeading.indexOf(block), underHeading.length],
      inText: [block.twin ?? 0, this.byWords.get(block.words)?.length ?? 1],
    };
  }

  /** The name by which a reader refers to a block of the file at `path`. An edit of the block gives it another. */
  idOf(block: TextBlock, path: string): string {
    const place = block.twin === undefined ? '' : JSON.stringify(this.twinOf(block));
    return shortHash(`${path}\n${block.words}\n${place}`, 10);
  }
}
