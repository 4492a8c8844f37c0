import { contentKey } from '../../base/cache';
import { getOrAdd, groupBy } from '../../base/collections';
import { compareText, plainText } from '../../base/text';
import { isStored } from '../../repo/git/revision';
import { shortHash } from '../hash';
import type { FileMatches } from '../verdict';
import type { Code } from './code';
import { EvidenceFault } from './fault';
import { withoutSpace } from './quotes';

/** The most lines that a search may match, and the most paths that a glob may. */
export const MAX_MATCHES = 500;

export interface Found {
  /** A search stops once it has more lines than are allowed, so these may not be all. */
  readonly files: readonly FileMatches[];
  /** The blobs that could not be read. */
  readonly unread: readonly string[];
}

export interface MatchingLine {
  readonly line: number;
  readonly text: string;
  readonly hash: string;
}

/** Some files, with a key that stands for their paths and contents. */
interface Part {
  readonly key: string;
  readonly files: readonly { readonly path: string; readonly blob: string }[];
}

/** A range is searched and cached in parts, so that the edit of one file costs little. */
const PARTS = 16;
/** In processor time, so that a busy machine gives the same answer as an idle one. */
const TIME_LIMIT_MS = 3000;
/** After this many searches were too slow, no other is started, so that a hostile store cannot hold a run up. */
const MAX_SLOW_SEARCHES = 2;

export const countLines = (files: readonly FileMatches[]): number =>
  files.reduce((sum, { lines }) => sum + lines.length, 0);

function processorTime(): number {
  return process.cpuUsage().user / 1000;
}

function partOf(files: Part['files']): Part {
  return { files, key: contentKey(files.map(({ path, blob }) => `${blob} ${path}`).join('\n')) };
}

/** Runs the searches of one state of a repo. */
export class Searcher {
  private readonly ranges = new Map<string, Promise<Part>>();
  private readonly parts = new Map<Part, Part[]>();
  private readonly results = new Map<string, Promise<Found>>();
  private readonly tests = new Map<string, (line: string) => boolean>();
  private slowSearches = 0;

  constructor(private readonly code: Code) {}

  search(pattern: string, range: string): Promise<Found> {
    return getOrAdd(this.results, `${range}\0${pattern}`, async () => {
      const whole = await getOrAdd(this.ranges, range, () => this.readRange(range));
      const table = this.code.table<Found>('review-searches');
      const known = table.get(contentKey(pattern, whole.key));
      if (known) return known;
      const found = await this.searchParts(pattern, whole);
      return found.unread.length > 0 ? found : table.set(contentKey(pattern, whole.key), found);
    });
  }

  /** The lines of one blob that match. Null for a blob that cannot be read. */
  async linesIn(pattern: string, blob: string): Promise<MatchingLine[] | null> {
    const [{ compilePattern }] = await Promise.all([import('./pattern'), this.code.load([blob])]);
    const test = getOrAdd(this.tests, pattern, () => compilePattern(pattern));
    return this.scan(blob, test, Infinity);
  }

  private async readRange(range: string): Promise<Part> {
    const paths = this.code.listing().filesIn(range);
    const blobs = await this.code.blobsOf(paths);
    return partOf(paths.map((path, index) => ({ path, blob: blobs[index] ?? '' })));
  }

  private async searchParts(pattern: string, whole: Part): Promise<Found> {
    const table = this.code.table<FileMatches[]>('review-search-parts');
    const parts = getOrAdd(this.parts, whole, () =>
      [...groupBy(whole.files, ({ path }) => parseInt(shortHash(path, 2), 16) % PARTS).values()].map(partOf),
    );
    const keyOf = (part: Part): string => contentKey(pattern, part.key);
    // Both are read at once, since another search may fill the table while this one waits.
    const unknown = parts.filter((part) => !table.has(keyOf(part)));
    const files = parts.flatMap((part) => table.get(keyOf(part)) ?? []);
    const { compilePattern, TOO_SLOW } = await import('./pattern');
    const test = getOrAdd(this.tests, pattern, () => compilePattern(pattern));
    await this.code.load(unknown.flatMap((part) => part.files.map(({ blob }) => blob)));

    const unread: string[] = [];
    let timeLeft = this.slowSearches < MAX_SLOW_SEARCHES ? TIME_LIMIT_MS : 0;
    for (const part of unknown) {
      const found: FileMatches[] = [];
      const unreadBefore = unread.length;
      for (const { path, blob } of part.files) {
        const deadline = processorTime() + timeLeft;
        const lines = this.scan(blob, test, deadline);
        if ((timeLeft = deadline - processorTime()) < 0 || this.slowSearches >= MAX_SLOW_SEARCHES) {
          this.slowSearches++;
          throw new EvidenceFault(TOO_SLOW);
        }
        if (lines?.length) found.push({ path, blob, lines: lines.map(({ hash }) => hash) });
        // A file on disk that is too large to read has no blob, and is no text that a document could be about.
        if (lines === null && isStored(blob)) unread.push(blob);
      }
      if (unread.length === unreadBefore) table.set(keyOf(part), found);
      files.push(...found);
      if (countLines(files) > 2 * MAX_MATCHES) break;
      await this.code.view.surroundings.pace('Searching for evidence', 0, 0);
    }
    return { files: files.sort((a, b) => compareText(a.path, b.path)), unread };
  }

  private scan(blob: string, test: (line: string) => boolean, deadline: number): MatchingLine[] | null {
    const text = this.code.textOf(blob);
    if (text === null) return null;
    const lines = text === '' ? [] : plainText(text).replace(/\n$/, '').split('\n');
    const matches: MatchingLine[] = [];
    for (let index = 0; index < lines.length && matches.length <= MAX_MATCHES; index++) {
      const line = lines[index] ?? '';
      if (test(line)) matches.push({ line: index + 1, text: line, hash: shortHash(withoutSpace(line), 8) });
      if ((index % 64 === 63 || line.length > 1000) && processorTime() > deadline) break;
    }
    return matches;
  }
}
