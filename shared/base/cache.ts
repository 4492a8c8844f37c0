import crypto from 'node:crypto';
import { getOrAdd, unique } from './collections';

/** Where a host keeps the cache between runs. Neither call throws: what cannot be read is simply not there. */
export interface CacheStore {
  read(name: string): string | null;
  write(name: string, text: string): void;
}

/** A table that grows past this many characters loses the answers that were used longest ago. */
const MAX_TABLE_LENGTH = 48_000_000;

/** A short key that stands for some content. */
export function contentKey(...parts: readonly string[]): string {
  const content = parts.join('\0');
  // Node has `hash` from 20.12 on. For a short text it takes half the time.
  return crypto.hash?.('sha1', content) ?? crypto.createHash('sha1').update(content).digest('hex');
}

/**
 * Answers of one kind, as JSON. The key of an answer covers everything that the answer depends on, so that it
 * never goes out of date. An answer is parsed only when it is asked for, as most runs need few of them.
 */
export class CacheTable<Answer> {
  private readonly answers = new Map<string, string>();
  private readonly used = new Set<string>();
  /** At least as many characters as the keys and the answers have. */
  private length = 0;
  hasNewAnswers = false;

  /** The stored form is a checksum, and then a line for each answer. Text that fails the checksum is ignored. */
  constructor(stored: string | null) {
    const checksumEnd = stored?.indexOf('\n') ?? -1;
    const lines = stored?.slice(checksumEnd + 1);
    if (!lines || stored?.slice(0, checksumEnd) !== contentKey(lines)) return;
    this.length = lines.length;
    for (const line of lines.split('\n')) {
      const keyEnd = line.indexOf('\t');
      this.answers.set(line.slice(0, keyEnd), line.slice(keyEnd + 1));
    }
  }

  has(key: string): boolean {
    return this.answers.has(key);
  }

  get(key: string): Answer | undefined {
    const json = this.answers.get(key);
    if (json === undefined) return undefined;
    this.used.add(key);
    return JSON.parse(json) as Answer;
  }

  /** The key must hold no tab and no line end. */
  set(key: string, answer: Answer): Answer {
    const json = JSON.stringify(answer);
    this.answers.set(key, json);
    this.length += key.length + json.length;
    this.used.add(key);
    this.hasNewAnswers = true;
    return answer;
  }

  /** Drops the answers that do not fit. Those that were used lately come first, and so are kept. */
  trim(): void {
    if (this.length <= MAX_TABLE_LENGTH) return;
    this.length = 0;
    for (const key of this.keysByUse()) {
      this.length += key.length + (this.answers.get(key)?.length ?? 0);
      if (this.length > MAX_TABLE_LENGTH) this.answers.delete(key);
    }
  }

  toStored(): string {
    this.trim();
    const lines = this.keysByUse()
      .map((key) => `${key}\t${this.answers.get(key)}`)
      .join('\n');
    return `${contentKey(lines)}\n${lines}`;
  }

  private keysByUse(): string[] {
    return unique([...this.used, ...this.answers.keys()]).filter((key) => this.answers.has(key));
  }
}

const nameOf = (kindAndFolder: string): string =>
  `${kindAndFolder.split(' ')[0]}-${contentKey(kindAndFolder).slice(0, 16)}`;

/** Keeps answers that content and history alone decide. Without a store, they last as long as this object. */
export class Cache {
  private readonly tables = new Map<string, CacheTable<unknown>>();

  constructor(private readonly store?: CacheStore) {}

  /** False where answers last for one run only, so that an answer which is needed once is not worth keeping. */
  get isStored(): boolean {
    return !!this.store;
  }

  /** Each repo or vault, named by its folder, has tables of its own, so that a run loads only what it needs. */
  table<Answer>(kind: string, folder: string): CacheTable<Answer> {
    const open = (): CacheTable<unknown> =>
      new CacheTable(this.store?.read(nameOf(`${kind} ${folder}`)) ?? null);
    return getOrAdd(this.tables, `${kind} ${folder}`, open) as CacheTable<Answer>;
  }

  save(): void {
    for (const [key, table] of this.tables) {
      if (!table.hasNewAnswers) continue;
      table.hasNewAnswers = false;
      if (this.store) this.store.write(nameOf(key), table.toStored());
      else table.trim();
    }
  }
}
