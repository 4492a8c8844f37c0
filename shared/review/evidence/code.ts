import { contentKey } from '../../base/cache';
import type { CacheTable } from '../../base/cache';
import { getOrAdd } from '../../base/collections';
import { once } from '../../base/once';
import type { RepoView } from '../../references/repo-view';
import { blobIdOf, isStored, readContents } from '../../repo/git/revision';
import type { Revision } from '../../repo/git/revision';
import { Listing } from './listing';
import { QuotedText } from './quotes';
import type { Occurrence, QuoteKey } from './quotes';
import { Searcher } from './search';

/** One state of a repo, as evidence is taken from it and held against it. Each file is read once at most. */
export class Code {
  readonly listing = once(() => new Listing(this.revision));
  readonly searcher = new Searcher(this);
  /** By blob id. Null stands for a file that cannot be read, and a binary file has no text. */
  private readonly texts = new Map<string, string | null>();
  private readonly blobsOnDisk = new Map<string, string>();
  private readonly quoted = new Map<string, QuotedText>();
  private readonly wanted = new Set<string>();
  private reading: Promise<void> = Promise.resolve();

  private constructor(
    readonly view: RepoView,
    readonly revision: Revision,
  ) {}

  static async open(view: RepoView): Promise<Code> {
    return new Code(view, (await view.present()).revision);
  }

  table<Answer>(kind: string): CacheTable<Answer> {
    return this.view.surroundings.cache.table(kind, this.view.repo.checkout.commonDir);
  }

  /** Whoever asks while git is busy is served together by the next call, so that many quotes cost few processes. */
  async load(ids: readonly string[]): Promise<void> {
    const missing = ids.filter((id) => !this.texts.has(id));
    if (missing.length === 0) return;
    for (const id of missing) this.wanted.add(id);
    await (this.reading = this.reading.then(() => this.readWanted()));
  }

  /** The text of a blob that was loaded. */
  textOf(id: string): string | null {
    return this.texts.get(id) ?? null;
  }

  /** The blob id of each file. For one that is not committed, it is the id that git would give it. */
  async blobsOf(paths: readonly string[]): Promise<string[]> {
    const ids = paths.map((path) => this.revision.files.get(path) ?? '');
    await this.load(ids.filter((id) => !isStored(id)));
    return ids.map((id) => this.blobsOnDisk.get(id) ?? id);
  }

  /** Null for a file that cannot be read. */
  async quotedText(id: string): Promise<QuotedText | null> {
    await this.load([id]);
    const text = this.textOf(id);
    return text === null ? null : getOrAdd(this.quoted, id, () => new QuotedText(text));
  }

  async findQuote(id: string, key: QuoteKey): Promise<Occurrence[] | null> {
    return (await this.quotedText(id))?.find(key) ?? null;
  }

  async countQuote(id: string, key: QuoteKey): Promise<number | null> {
    const [table, name] = [this.table<number>('review-quotes'), contentKey(id, key.hash, `${key.length}`)];
    const count = table.get(name) ?? (await this.findQuote(id, key))?.length ?? null;
    return count === null || table.has(name) || !isStored(id) ? count : table.set(name, count);
  }

  private async readWanted(): Promise<void> {
    const ids = [...this.wanted].filter((id) => !this.texts.has(id));
    this.wanted.clear();
    const unread = await readContents(this.view.repo, ids, (id, bytes) => {
      const text = bytes.subarray(0, 8000).includes(0) ? '' : bytes.toString();
      this.texts.set(id, text);
      if (isStored(id)) return;
      const blob = blobIdOf(bytes);
      this.blobsOnDisk.set(id, blob);
      this.texts.set(blob, text);
    });
    for (const id of unread) if (!this.texts.has(id)) this.texts.set(id, null);
  }
}
