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

const [COLON, ZERO, SIX] = Buffer.from(':06');
/** Six digits and a space. */
const MODE_WIDTH = 7;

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
  private view: DataView | undefined;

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
    const number = this.stepNumbers.get(step);
    if (number === undefined) return;
    const { rows, ends } = this;
    const end = ends[number] ?? 0;
    const width = this.offsetOf(1);
    const view = (this.view ??= new DataView(rows.buffer, rows.byteOffset, rows.length));
    for (let row = number === 0 ? 0 : (ends[number - 1] ?? 0); row < end; row++) {
      const flags = view.getUint8(row * width + FLAGS_AT);
      if (!(flags & IS_FURTHER_PARENT))
        take(row, view.getUint32(row * width, true), !!(flags & IS_SUBMODULE));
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

  /** For each step git prints a SHA, and then a header and a path for each file. A NUL ends each of these. */
  private async read(git: Git, steps: readonly string[]): Promise<void> {
    let index = 0;
    let pieces: Buffer[] = [];
    let [kept, arrived] = [0, 0];
    /** Adds the steps of which all has arrived, and keeps the bytes of the last, which may go on. */
    const addWholeSteps = (isEnd: boolean): void => {
      const output = Buffer.concat(pieces);
      let start = 0;
      while (start < output.length) {
        const fields = fieldsOfStep(output, start);
        const end = fields.at(-1) ?? output.length;
        if (!isEnd && !startsStep(output, end)) break;
        this.add(steps[index++] ?? '', output, fields);
        start = end;
      }
      pieces = [output.subarray(start)];
      [kept, arrived] = [output.length - start, 0];
    };
    const onChunk = (chunk: Buffer): boolean => {
      pieces.push(chunk);
      // A huge commit is not gone through again for each piece of it.
      if ((arrived += chunk.length) > kept) addWholeSteps(false);
      return false;
    };
    await git.run(RAW_CHANGES, { input: steps.map((step) => step.replace(CUT_OFF, '')), onChunk });
    addWholeSteps(true);
  }

  /** A header is `:MODE MODE ID ID STATUS`. For a merge there is one more colon, mode and id for each further parent. */
  private add(step: string, output: Buffer, fields: readonly number[]): void {
    if (this.stepNumbers.has(step)) return;
    let row = this.rowCount;
    for (let field = 0; field + 2 < fields.length; field += 2) {
      const [header = 0, pathAt = 0, end = 0] = [fields[field], fields[field + 1], fields[field + 2]];
      const path = this.addPath(output.toString('utf8', pathAt, end - 1));
      let parents = 0;
      while (output[header + parents] === COLON) parents++;
      const modesAt = header + parents;
      const idsAt = modesAt + (parents + 1) * MODE_WIDTH;
      // An id and the space after it. The status has a letter for each parent.
      const idWidth = (pathAt - 1 - parents - idsAt) / (parents + 1);
      this.idLength = (idWidth - 1) / 2;
      // The second digit of a mode is 6 for a submodule alone, and its first is 0 where there is no file.
      let flags = output[modesAt + parents * MODE_WIDTH] === ZERO ? 0 : HAS_AFTER;
      for (let side = 0; side <= parents; side++)
        if (output[modesAt + side * MODE_WIDTH + 1] === SIX) flags |= IS_SUBMODULE;
      const [firstRow, after] = [row, idsAt + parents * idWidth];
      for (let side = 0; side < parents; side++) {
        if (output[modesAt + side * MODE_WIDTH] === ZERO) continue;
        this.write(
          row,
          path,
          row === firstRow ? flags | HAS_BEFORE : IS_FURTHER_PARENT,
          output,
          idsAt + side * idWidth,
          after,
        );
        row++;
      }
      if (row === firstRow) this.write(row++, path, flags, output, idsAt, after);
    }
    this.stepNumbers.set(step, this.steps.push(step) - 1);
    this.ends.push(row);
    this.hasNewAnswers = true;
  }

  private addPath(path: string): number {
    return getOrAdd(this.pathNumbers, path, () => this.paths.push(path) - 1);
  }

  /** `before` and `after` are the offsets of two ids in git's output. */
  private write(
    row: number,
    path: number,
    flags: number,
    output: Buffer,
    before: number,
    after: number,
  ): void {
    const [start, end] = [this.offsetOf(row), this.offsetOf(row + 1)];
    if (end > this.rows.length)
      [this.rows, this.view] = [Buffer.concat([this.rows], Math.ceil(end * 1.5)), undefined];
    const { rows, idLength } = this;
    rows.writeUInt32LE(path, start);
    rows[start + FLAGS_AT] = flags;
    for (let at = 0; at < idLength; at++) {
      rows[start + IDS_AT + at] = hexByteAt(output, before + 2 * at);
      rows[start + IDS_AT + idLength + at] = hexByteAt(output, after + 2 * at);
    }
  }
}

const digitOf = (code = 0): number => (code & 15) + (code >> 6) * 9;
const hexByteAt = (bytes: Buffer, at: number): number => digitOf(bytes[at]) * 16 + digitOf(bytes[at + 1]);
const startsStep = (output: Buffer, at: number): boolean => at < output.length && output[at] !== COLON;

/** The offsets of the header and the path of each file of the step that starts at an offset, and last its end. */
function fieldsOfStep(output: Buffer, start: number): number[] {
  const after = (at: number): number => output.indexOf(0, at) + 1 || output.length;
  const fields = [after(start)];
  for (let at = fields[0] ?? 0; output[at] === COLON;) {
    const pathAt = after(at);
    fields.push(pathAt, (at = after(pathAt)));
  }
  return fields;
}

function numbered(texts: readonly string[]): Map<string, number> {
  const numbers = new Map<string, number>();
  texts.forEach((text, number) => numbers.set(text, number));
  return numbers;
}
