import crypto from 'node:crypto';
import { getOrAdd, unique } from './collections';
import { finishAtOnce } from './pace';
import type { Steps } from './pace';

/** Where a host keeps the cache between runs. Neither call throws: what cannot be read is simply not there. */
export interface CacheStore {
  read(name: string): Buffer | null;
  write(name: string, bytes: Buffer): void;
}

/** Something that the cache holds in memory, and stores when it has changed. */
export interface Storable {
  hasNewAnswers: boolean;
  toStored(): Buffer;
  /** Lets go of what no longer fits. */
  trim?(): void;
}

/** Gives the answer that is known for a key, or else works it out. An answer must be plain data, and stay as it is. */
export type Recall = <Answer>(key: string, workOut: () => Answer) => Answer;

/** A table that grows past this many characters loses the answers that were used longest ago. */
const MAX_TABLE_LENGTH = 48_000_000;
const LONG_ANSWER = 4096;
const CHECKSUM_BYTES = 20;

/** A short key that stands for some content. */
export function contentKey(...parts: readonly string[]): string {
  return keyOfBytes(parts.join('\0'));
}

export function keyOfBytes(content: string | Buffer): string {
  // Node has `hash` from 20.12 on. For a short text it takes half the time.
  return crypto.hash?.('sha1', content) ?? crypto.createHash('sha1').update(content).digest('hex');
}

/**
 * Answers of one kind, as JSON. The key of an answer covers everything that the answer depends on, so that it
 * never goes out of date. An answer is parsed only when it is asked for, as most runs need few of them.
 */
export class CacheTable<Answer> implements Storable {
  /** Each is JSON, or the number of an answer in what was stored. */
  private readonly answers = new Map<string, string | Buffer | number>();
  private readonly used = new Set<string>();
  /** Where each stored answer starts, and last where they end. */
  private readonly offsets: number[] = [];
  /** At least as many characters as the keys and the answers have. */
  private length = 0;
  hasNewAnswers = false;

  /** The stored form has a line with the keys and the length of each answer, and then the answers. */
  constructor(private readonly stored: Buffer | null) {
    if (!stored) return;
    this.length = stored.length;
    let offset = stored.indexOf('\n') + 1;
    const [keys, lengths] = JSON.parse(stored.toString('utf8', 0, offset)) as [string[], number[]];
    this.offsets = [offset].concat(lengths.map((length) => (offset += length)));
    keys.forEach((key, number) => this.answers.set(key, number));
  }

  has(key: string): boolean {
    return this.answers.has(key);
  }

  get(key: string): Answer | undefined {
    const json = this.jsonOf(key);
    if (json === undefined) return undefined;
    this.used.add(key);
    return JSON.parse(json.toString()) as Answer;
  }

  set(key: string, answer: Answer): Answer {
    const json = JSON.stringify(answer);
    // As bytes, a long answer is half the size, and nothing that the collector has to move.
    this.answers.set(key, json.length > LONG_ANSWER ? Buffer.from(json) : json);
    this.length += key.length + json.length;
    this.used.add(key);
    this.hasNewAnswers = true;
    return answer;
  }

  /** The same for an answer that others rest on, so that it must not be kept apart from any of them. */
  setShared(key: string, answer: Answer): Answer {
    return this.set(key, answer);
  }

  /** Drops the answers that do not fit. Those that were used lately come first, and so are kept. */
  trim(): void {
    if (this.length <= MAX_TABLE_LENGTH) return;
    this.length = 0;
    for (const key of this.keysByUse()) {
      this.length += key.length + (this.jsonOf(key)?.length ?? 0);
      if (this.length > MAX_TABLE_LENGTH) this.answers.delete(key);
    }
  }

  toStored(): Buffer {
    const keys = this.keysByUse();
    const answers = keys
      .map((key) => this.jsonOf(key) ?? '')
      .map((json) => (typeof json === 'string' ? Buffer.from(json) : json));
    return Buffer.concat([
      Buffer.from(`${JSON.stringify([keys, answers.map(({ length }) => length)])}\n`),
      ...answers,
    ]);
  }

  private jsonOf(key: string): string | Buffer | undefined {
    const answer = this.answers.get(key);
    return typeof answer === 'number'
      ? this.stored?.subarray(this.offsets[answer], this.offsets[answer + 1])
      : answer;
  }

  private keysByUse(): string[] {
    return unique([...this.used, ...this.answers.keys()]).filter((key) => this.answers.has(key));
  }
}

const nameOf = (kindAndFolder: string): string =>
  `${kindAndFolder.split(' ')[0]}-${contentKey(kindAndFolder).slice(0, 16)}`;

const checksumOf = (bytes: Buffer): Buffer => crypto.createHash('sha1').update(bytes).digest();

/** Keeps answers that content and history alone decide. Without a store, they last as long as this object. */
export class Cache {
  /** True while a project checks a text that is being typed. */
  isDrafting = false;
  private readonly tables = new Map<string, Storable>();

  constructor(private readonly store?: CacheStore) {}

  /** False where answers last for one run only, so that an answer which is needed once is not worth keeping. */
  get isStored(): boolean {
    return !!this.store;
  }

  /** Each repo or vault, named by its folder, has tables of its own, so that a run loads only what it needs. */
  table<Answer>(kind: string, folder: string): CacheTable<Answer> {
    return this.kept(kind, folder, (stored) => new CacheTable<Answer>(stored));
  }

  /** For the parts of one text. Only a project has this, for a text that is being typed, as a key changes one part. */
  recallParts(): Recall | undefined {
    return undefined;
  }

  /** Like `table`, for answers that have a form of their own. A file that fails its checksum counts as none. */
  kept<Kept extends Storable>(kind: string, folder: string, open: (stored: Buffer | null) => Kept): Kept {
    return getOrAdd(this.tables, `${kind} ${folder}`, () => {
      const file = this.store?.read(nameOf(`${kind} ${folder}`));
      const bytes = file?.subarray(CHECKSUM_BYTES);
      return open(bytes && file?.subarray(0, CHECKSUM_BYTES).equals(checksumOf(bytes)) ? bytes : null);
    }) as Kept;
  }

  save(): void {
    finishAtOnce(this.saving());
  }

  /** The same, with a step for each table. */
  *saving(): Steps<void> {
    for (const [key, table] of this.tables) {
      if (!table.hasNewAnswers) continue;
      table.hasNewAnswers = false;
      table.trim?.();
      if (!this.store) continue;
      const bytes = table.toStored();
      this.store.write(nameOf(key), Buffer.concat([checksumOf(bytes), bytes]));
      yield;
    }
  }
}
