import { LRUCache } from 'lru-cache';
import { Cache, CacheTable } from '../../base/cache';
import type { CacheStore, Recall } from '../../base/cache';
import { getOrAdd } from '../../base/collections';
import type { BlobMemory } from '../../repo/git/git';

/** Room for the answers about the last few drafts, in characters of JSON. */
const MAX_DRAFT_ANSWERS = 4_000_000;
/** Room for the code of a large repo, and for the earlier versions of the open documents. */
const MAX_BLOB_BYTES = 64 * 1024 * 1024;

/** Reads the answers of a lasting table, and puts new ones in a place where later ones soon push them out. */
class DraftTable<Answer> extends CacheTable<Answer> {
  constructor(
    private readonly lasting: CacheTable<Answer>,
    private readonly drafts: LRUCache<string, string>,
    private readonly prefix: string,
  ) {
    super(null);
  }

  override has(key: string): boolean {
    return this.lasting.has(key) || this.drafts.get(this.prefix + key) !== undefined;
  }

  override get(key: string): Answer | undefined {
    const json = this.drafts.get(this.prefix + key);
    return json === undefined ? this.lasting.get(key) : (JSON.parse(json) as Answer);
  }

  override set(key: string, answer: Answer): Answer {
    this.drafts.set(this.prefix + key, JSON.stringify(answer));
    return answer;
  }

  override setShared(key: string, answer: Answer): Answer {
    return this.lasting.set(key, answer);
  }
}

/**
 * The cache of a project. A draft is a text that is being typed. Its check differs in two ways: its answers are
 * outdated by the next keystroke, so they are not stored; and the next check will read the same blobs, so those are kept.
 */
export class ProjectMemory extends Cache {
  private lastParts = new Map<string, unknown>();
  private readonly draftAnswers = new LRUCache<string, string>({
    maxSize: MAX_DRAFT_ANSWERS,
    sizeCalculation: (json, key) => json.length + key.length,
  });
  private readonly draftBlobs = new LRUCache<string, Buffer>({
    maxSize: MAX_BLOB_BYTES,
    sizeCalculation: (bytes, id) => bytes.length + id.length,
  });

  constructor(
    store: CacheStore | undefined,
    private readonly savesLater = false,
  ) {
    super(store);
  }

  override save(): void {
    if (!this.savesLater) super.save();
  }

  readonly blobs: BlobMemory = {
    get: (id) => this.draftBlobs.get(id),
    offer: (id, bytes) => {
      if (this.isDrafting) this.draftBlobs.set(id, Buffer.from(bytes));
    },
  };

  async whileDrafting<T>(work: () => Promise<T>): Promise<T> {
    this.isDrafting = true;
    try {
      return await work();
    } finally {
      this.isDrafting = false;
    }
  }

  /** The parts of the last draft alone are kept. They are copies, since a piece of a text keeps all of it in memory. */
  override recallParts(): Recall | undefined {
    if (!this.isDrafting) return undefined;
    const earlier = this.lastParts;
    const parts = (this.lastParts = new Map<string, unknown>());
    return <Answer>(key: string, workOut: () => Answer): Answer =>
      getOrAdd(parts, key, () => earlier.get(key) ?? structuredClone(workOut())) as Answer;
  }

  override table<Answer>(kind: string, folder: string): CacheTable<Answer> {
    const lasting = super.table<Answer>(kind, folder);
    return this.isDrafting ? new DraftTable(lasting, this.draftAnswers, `${kind} ${folder} `) : lasting;
  }
}
