import type { Storable } from '../../base/cache';
import { getOrAdd, unique } from '../../base/collections';
import type { Git } from './git';

/** What one step of history did to one file. */
export interface StoredChange {
  readonly path: string;
  /** The file's id in each parent that has it. Empty for a new file. */
  readonly before: readonly string[];
  /** Null when the file was removed. */
  readonly after: string | null;
  /** The ids are then those of the submodule's commits. */
  readonly isSubmodule: boolean;
}

/** The last two flags keep git from starting any program that the repo's config names. */
export const DIFF_TREE = [
  'diff-tree',
  '--stdin',
  '--always',
  '--root',
  '-r',
  '--no-ext-diff',
  '--no-textconv',
];
const RAW_CHANGES = [...DIFF_TREE, '-c', '--raw', '--no-abbrev', '--no-renames', '-z'];

/** Marks the step of a commit at which a shallow clone is cut off. It seems to add every file, until the clone deepens. */
export const CUT_OFF = ' cut off';

/** A row is a path's number, a byte of these flags, and two ids. A merge has one more row for each further parent. */
const [HAS_BEFORE, HAS_AFTER, IS_SUBMODULE, IS_FURTHER_PARENT] = [1, 2, 4, 8];
const [FLAGS_AT, IDS_AT] = [4, 5];
/** More steps than this are shared between two git processes. */
const MANY_STEPS = 2000;

const isFile = (id: string): boolean => !/^0+$/.test(id);

/**
 * The one reader of what commits changed. A step is a commit's SHA, which compares it with all its parents, or two
 * SHAs with a space between them, which compares the first with the second. git is asked about each step once.
 *
 * A long history has several hundred thousand changes, of which a run looks at few. So they are kept as rows of
 * bytes, which come back from the cache without being parsed.
 */
export class ChangeStore implements Storable {
  hasNewAnswers = false;
  readonly paths: string[] = [];
  private readonly steps: string[] = [];
  /** For each step, the number of the first row after it. */
  private readonly ends: number[] = [];
  private readonly stepNumbers: Map<string, number>;
  private readonly pathNumbers: Map<string, number>;
  private idLength = 0;
  private rows: Buffer = Buffer.alloc(0);

  constructor(stored: Buffer | null) {
    if (stored) {
      const headerEnd = stored.indexOf('\n');
      const header = JSON.parse(stored.toString('utf8', 0, headerEnd)) as [
        string[],
        string[],
        number[],
        number,
      ];
      [this.paths, this.steps, this.ends, this.idLength] = header;
      this.rows = stored.subarray(headerEnd + 1);
    }
    this.stepNumbers = numbered(this.steps);
    this.pathNumbers = numbered(this.paths);
  }

  get rowCount(): number {
    return this.ends.at(-1) ?? 0;
  }

  toStored(): Buffer {
    const header = JSON.stringify([this.paths, this.steps, this.ends, this.idLength]);
    return Buffer.concat([Buffer.from(`${header}\n`), this.rows.subarray(0, this.offsetOf(this.rowCount))]);
  }

  /** Must have run for a step before anything is asked about it. */
  async load(git: Git, steps: readonly string[]): Promise<void> {
    const unknown = unique(steps.filter((step) => !this.stepNumbers.has(step)));
    if (unknown.length === 0) return;
    const shares = unknown.length > MANY_STEPS ? [unknown.splice(0, unknown.length / 2), unknown] : [unknown];
    await Promise.all(shares.map((share) => this.read(git, share)));
  }

  /** Hands over the row of each file that a step changed, with the number of its path. */
  eachRowOf(step: string, take: (row: number, path: number, isSubmodule: boolean) => void): void {
    const number = this.stepNumbers.get(step) ?? -1;
    for (let row = this.ends[number - 1] ?? 0, end = this.ends[number] ?? 0; row < end; row++) {
      const flags = this.flagsOf(row);
      if (flags & IS_FURTHER_PARENT) continue;
      take(row, this.rows.readUInt32LE(this.offsetOf(row)), !!(flags & IS_SUBMODULE));
    }
  }

  numberOf(path: string): number | undefined {
    return this.pathNumbers.get(path);
  }

  changeAt(row: number): StoredChange {
    const flags = this.flagsOf(row);
    const before = flags & HAS_BEFORE ? [this.idAt(row, 0)] : [];
    for (let next = row + 1; next < this.rowCount && this.flagsOf(next) & IS_FURTHER_PARENT; next++)
      before.push(this.idAt(next, 0));
    return {
      path: this.paths[this.rows.readUInt32LE(this.offsetOf(row))] ?? '',
      before,
      after: flags & HAS_AFTER ? this.idAt(row, 1) : null,
      isSubmodule: !!(flags & IS_SUBMODULE),
    };
  }

  private offsetOf(row: number): number {
    return row * (IDS_AT + 2 * this.idLength);
  }

  private flagsOf(row: number): number {
    return this.rows[this.offsetOf(row) + FLAGS_AT] ?? 0;
  }

  private idAt(row: number, side: 0 | 1): string {
    const start = this.offsetOf(row) + IDS_AT + side * this.idLength;
    return this.rows.toString('hex', start, start + this.idLength);
  }

  /** For each step git prints a SHA, and then a header and a path for each file. */
  private async read(git: Git, steps: readonly string[]): Promise<void> {
    let [index, fields] = [-1, [] as string[]];
    const finishStep = (): void => {
      if (index >= 0) this.add(steps[index] ?? '', fields);
      [index, fields] = [index + 1, []];
    };
    const input = steps.map((step) => step.replace(CUT_OFF, ''));
    await git.stream(RAW_CHANGES, input, (records) => {
      for (const record of records) {
        if (fields.length % 2 === 1 || /^\n?:/.test(record)) fields.push(record);
        else if (record !== '') finishStep();
      }
      return false;
    });
    finishStep();
  }

  /** A header is `:MODE MODE ID ID STATUS`. For a merge there is one more colon, mode and id for each further parent. */
  private add(step: string, fields: readonly string[]): void {
    if (this.stepNumbers.has(step)) return;
    let row = this.rowCount;
    for (let at = 0; at < fields.length; at += 2) {
      const header = (fields[at] ?? '').split(' ');
      const sides = (header.length - 1) / 2;
      const after = header.at(-2) ?? '';
      const [first = '', ...further] = header.slice(sides, -2).filter(isFile);
      const isSubmodule = header.slice(0, sides).some((mode) => mode.endsWith('160000'));
      const flags =
        (first ? HAS_BEFORE : 0) | (isFile(after) ? HAS_AFTER : 0) | (isSubmodule ? IS_SUBMODULE : 0);
      const path = this.addPath(fields[at + 1] ?? '');
      this.idLength = after.length / 2;
      this.write(row++, path, flags, first, after);
      for (const id of further) this.write(row++, path, IS_FURTHER_PARENT, id, after);
    }
    this.stepNumbers.set(step, this.steps.push(step) - 1);
    this.ends.push(row);
    this.hasNewAnswers = true;
  }

  private addPath(path: string): number {
    const known = this.pathNumbers.get(path);
    if (known !== undefined) return known;
    // A piece of a string keeps the whole string in memory, so what is kept is a copy.
    const copy = Buffer.from(path).toString();
    return getOrAdd(this.pathNumbers, copy, () => this.paths.push(copy) - 1);
  }

  private write(row: number, path: number, flags: number, before: string, after: string): void {
    const [start, end] = [this.offsetOf(row), this.offsetOf(row + 1)];
    if (end > this.rows.length) this.rows = Buffer.concat([this.rows], Math.ceil(end * 1.5));
    this.rows.writeUInt32LE(path, start);
    this.rows[start + FLAGS_AT] = flags;
    this.rows.write(before, start + IDS_AT, 'hex');
    this.rows.write(after, start + IDS_AT + this.idLength, 'hex');
  }
}

function numbered(texts: readonly string[]): Map<string, number> {
  const numbers = new Map<string, number>();
  texts.forEach((text, number) => numbers.set(text, number));
  return numbers;
}
