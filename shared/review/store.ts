import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contentKey } from '../base/cache';
import type { Cache } from '../base/cache';
import { getOrAdd, groupBy, unique } from '../base/collections';
import { statOf } from '../base/paths';
import { oneLine, plainText } from '../base/text';
import type { Obstacle } from '../repo/git/obstacle';
import { MAX_NOTE_BYTES } from '../vault/vault';
import { shortHash } from './hash';
import type { Judgement, StoredVerdict } from './verdict';
import { once } from '../base/once';

export const REVIEWS_FOLDER = '.obsx/reviews';

export interface StoreFile {
  readonly name: string;
  readonly text: string;
  readonly judgements: () => readonly Judgement[];
}

/** A part of the store that cannot be trusted. */
export interface Damage {
  readonly obstacle: Obstacle;
  /** The reviewed file that it is about. Null when that cannot be told, so that it may be any. */
  readonly path: string | null;
}

type Faults = [index: number, fault: string][];

const MARKER = /^(?:<{7}|={7}|>{7}|\|{7})/;
const MARKED = 'is a conflict marker';
const MAX_FILE_LENGTH = 1_000_000;

const linesOf = (text: string): string[] => plainText(text).split('\n');

function damageAt(place: string, fault: string, path: string | null): Damage {
  const remedy =
    fault === MARKED
      ? 'Remove the marker lines, and keep the lines of both sides.'
      : 'Restore the file from git, or delete what is damaged and review its blocks again.';
  const hint = fault.includes('later release') ? 'Upgrade obsx.' : remedy;
  const message = `${REVIEWS_FOLDER}/${oneLine(place)} ${fault}`;
  return { path, obstacle: { code: 'review_unreadable', message, hint } };
}

async function findFaults(lines: readonly string[]): Promise<Faults> {
  const { faultOfLine } = await import('./store-schema');
  return lines.flatMap((line, index): Faults => {
    const fault = MARKER.test(line) ? MARKED : line.trim() === '' ? null : faultOfLine(line);
    return fault === null ? [] : [[index, fault]];
  });
}

function parseLines(lines: readonly string[], faults: ReadonlyMap<number, string>): Judgement[] {
  const judgements: Judgement[] = [];
  let isDisputed = false;
  lines.forEach((line, index) => {
    const fault = faults.get(index);
    if (fault === MARKED) isDisputed = !line.startsWith('>');
    if (fault !== undefined || line.trim() === '') return;
    const stored = JSON.parse(line) as StoredVerdict;
    for (const block of stored.blocks) judgements.push({ block, stored, isDisputed });
  });
  return judgements;
}

function readText(file: string): string | null {
  const stat = statOf(file);
  try {
    return stat?.isFile() && stat.size <= MAX_NOTE_BYTES ? readFileSync(file, 'utf8') : null;
  } catch {
    return null;
  }
}

/** The stores that were last read, by their roots. An editor asks for one after each key, and it is seldom new. */
const lastRead = new WeakMap<Cache, Map<string, Store>>();

/**
 * The verdicts of one repo or vault. Each recording adds a file that is named after its content, and changes no
 * other. So writers need not wait for each other, and branches merge with no help from a merge driver.
 */
export class Store {
  readonly files: StoreFile[] = [];
  readonly damages: Damage[] = [];
  /** Stands for all its content. */
  key = '';

  private constructor(readonly root: string) {}

  /** `notOnDisk` has the texts of the files that only git has, by their names. */
  static async read(
    root: string,
    cache: Cache,
    notOnDisk: ReadonlyMap<string, string | null>,
  ): Promise<Store> {
    const store = new Store(root);
    const folder = join(root, REVIEWS_FOLDER);
    const files = unique([...store.list(folder), ...notOnDisk.keys()])
      .filter((name) => name.endsWith('.jsonl'))
      .sort()
      .map((name) => ({ name, text: readText(join(folder, name)) ?? notOnDisk.get(name) ?? null }));
    const known = getOrAdd(lastRead, cache, () => new Map<string, Store>());
    const earlier = known.get(root);
    if (earlier && store.damages.length === 0 && earlier.consistsOf(files)) return earlier;
    for (const { name, text } of files) {
      if (text === null) {
        store.damages.push(damageAt(name, 'cannot be read, or is over 10 MiB', null));
        continue;
      }
      const [table, key] = [cache.table<Faults>('review-faults', root), contentKey(text)];
      store.key = shortHash(store.key + key);
      store.add(name, text, new Map(table.get(key) ?? table.set(key, await findFaults(linesOf(text)))));
    }
    known.set(root, store);
    return store;
  }

  get judgements(): Judgement[] {
    return this.files.flatMap((file) => file.judgements());
  }

  private consistsOf(files: readonly { name: string; text: string | null }[]): boolean {
    return (
      this.damages.length === 0 &&
      this.files.length === files.length &&
      this.files.every(({ name, text }, index) => name === files[index]?.name && text === files[index].text)
    );
  }

  private list(folder: string): string[] {
    try {
      return statOf(folder) ? readdirSync(folder) : [];
    } catch {
      this.damages.push(damageAt('', 'cannot be listed', null));
      return [];
    }
  }

  private add(name: string, text: string, faults: Map<number, string>): void {
    const judgements = once(() => parseLines(linesOf(text), faults));
    this.files.push({ name, text, judgements });
    if (faults.size === 0) return;

    const lines = linesOf(text);
    const known = [...new Set(judgements().map(({ stored }) => stored.path))];
    const damaged = new Set<string | null>();
    for (const [index, fault] of faults) {
      const named = /^\{"version":\d+,"path":"([^"\\]+)"/.exec(lines[index] ?? '')?.[1];
      const paths = fault === MARKED && known.length > 0 ? known : [named ?? null];
      for (const path of paths.filter((one) => !damaged.has(one))) {
        damaged.add(path);
        this.damages.push(damageAt(`${name}:${index + 1}`, fault, path));
      }
    }
  }
}

/** The new files that hold some verdicts, each with its path from the folder that holds the store. */
export function filesFor(verdicts: readonly StoredVerdict[]): { path: string; text: string }[] {
  let length = 0;
  const parts = groupBy(
    verdicts.map(({ version, path, ...rest }) => `${JSON.stringify({ version, path, ...rest })}\n`),
    (line) => Math.floor((length += line.length) / MAX_FILE_LENGTH),
  );
  const day = verdicts.reduce((latest, { at }) => (at > latest ? at : latest), '').slice(0, 10);
  return [...parts.values()].map((lines) => {
    const text = lines.join('');
    return { path: `${REVIEWS_FOLDER}/${day}-${shortHash(text)}.jsonl`, text };
  });
}
