import { posix } from 'node:path';
import { unique } from '../../base/collections';
import { isGlob } from '../../base/globs';
import { oneLine, plural, someOf } from '../../base/text';
import type { Evidence, FileMatches, GlobEvidence, QuoteEvidence, SearchEvidence } from '../verdict';
import type { Code } from './code';
import { EvidenceFault } from './fault';
import { showPattern } from './pattern-text';
import { countLines, MAX_MATCHES } from './search';

/** A file in which the lines that match a search are others than they were. */
export interface SearchedFile {
  readonly path: string;
  readonly before: FileMatches | undefined;
  readonly after: FileMatches | undefined;
}

/** How one piece of evidence differs from what the reader saw. */
export type EvidenceChange = {
  readonly message: string;
  /** The file, folder or glob that it is about today. */
  readonly target: string;
  /** Stands for what the evidence shows now, whichever commit made it so. */
  readonly identity: string;
} & (
  | { readonly kind: 'quote'; readonly evidence: QuoteEvidence; readonly blob: string | null }
  | {
      readonly kind: 'glob';
      readonly evidence: GlobEvidence;
      readonly added: readonly string[];
      readonly removed: readonly string[];
    }
  | {
      readonly kind: 'search';
      readonly evidence: SearchEvidence;
      /** The hashes of the lines that came and went, and the files that have or had them. */
      readonly added: readonly string[];
      readonly removed: readonly string[];
      readonly files: readonly SearchedFile[];
    }
);

const LACKING = 'is in a file whose content this clone lacks';

/** The items of one list that another lacks. An item that stands twice counts twice. */
export function without(items: readonly string[], others: readonly string[]): string[] {
  if (items.length === others.length && items.every((item, index) => item === others[index])) return [];
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
  return items.filter((item) => (counts.set(item, (counts.get(item) ?? 0) - 1).get(item) ?? 0) < 0);
}

/** Where a file that is gone stands today. Without history, its content or its name must show that. */
async function follow(code: Code, path: string, blob: string | undefined): Promise<string | null> {
  const { files } = code.revision;
  const { log, renames } = await code.view.past();
  if (log.removalsOf(path).length > 0) return (await renames.follow([path])).get(path)?.to ?? null;
  const only = (test: (other: string) => boolean): string | undefined => {
    const found = [...files.keys()].filter(test);
    return found.length === 1 ? found[0] : undefined;
  };
  const name = posix.basename(path);
  return (
    only((other) => files.get(other) === blob) ?? only((other) => posix.basename(other) === name) ?? null
  );
}

export async function pathToday(code: Code, { path, blob }: QuoteEvidence): Promise<string | null> {
  return code.revision.files.has(path) ? path : follow(code, path, blob);
}

/** A quote as its file has it today. Null where it no longer stands there. */
export async function quoteToday(
  code: Code,
  evidence: QuoteEvidence,
): Promise<{ path: string; quote: string } | null> {
  const path = await pathToday(code, evidence);
  if (path === null) return null;
  const [blob = ''] = await code.blobsOf([path]);
  const [standing] = (await code.findQuote(blob, evidence)) ?? [];
  return standing ? { path, quote: standing.text } : null;
}

async function watchQuote(code: Code, evidence: QuoteEvidence): Promise<EvidenceChange | null> {
  const { path, count: before } = evidence;
  const target = await pathToday(code, evidence);
  const [blob = null] = target === null ? [] : await code.blobsOf([target]);
  if (blob === evidence.blob) return null;
  const count = blob === null ? 0 : await code.countQuote(blob, evidence);
  if (count === null) throw new EvidenceFault(LACKING);
  if (count >= before) return null;
  const message =
    target === null
      ? `${oneLine(path)}, which it quotes, is gone`
      : `the text that it quotes from ${oneLine(target)} ${count === 0 ? 'has changed' : 'stands there less often'}`;
  return { kind: 'quote', evidence, blob, target: target ?? path, message, identity: String(count) };
}

function watchGlob(code: Code, evidence: GlobEvidence, own: readonly string[]): EvidenceChange | null {
  const isOther = (path: string): boolean => !own.includes(path);
  const [before, after] = [
    evidence.paths.filter(isOther),
    code.listing().match(evidence.glob).filter(isOther),
  ];
  const [added, removed] = [without(after, before), without(before, after)];
  if (added.length + removed.length === 0) return null;
  const clauses = [
    ...(added.length > 0 ? [`now matches ${oneLine(someOf(added))}`] : []),
    ...(removed.length > 0 ? [`no longer matches ${oneLine(someOf(removed))}`] : []),
  ];
  const message = `${oneLine(evidence.glob)} ${clauses.join(', and ')}`;
  const identity = JSON.stringify([added, removed]);
  return { kind: 'glob', evidence, added, removed, target: evidence.glob, message, identity };
}

/** A file or a folder that was renamed is searched where it is now. */
export async function rangeToday(code: Code, { in: range, files: [first] }: SearchEvidence): Promise<string> {
  if (range === '.' || isGlob(range) || code.listing().match(range).length > 0) return range;
  const known = first?.path ?? range;
  const moved = await follow(code, known, first?.blob);
  const inner = known.slice(range.replace(/\/$/, '').length);
  return moved?.endsWith(inner) ? moved.slice(0, moved.length - inner.length) : range;
}

async function watchSearch(
  code: Code,
  evidence: SearchEvidence,
  own: readonly string[],
): Promise<EvidenceChange | null> {
  const target = await rangeToday(code, evidence);
  const { files: found, unread } = await code.searcher.search(evidence.grep, target);
  if (unread.some((blob) => !evidence.unread?.includes(blob))) throw new EvidenceFault(LACKING);
  const isOther = ({ path }: FileMatches): boolean => !own.includes(path);
  const [before, after] = [evidence.files.filter(isOther), found.filter(isOther)];
  const [old, now] = [before.flatMap(({ lines }) => lines), after.flatMap(({ lines }) => lines)];
  const [added, removed] = [without(now, old), without(old, now)];
  if (added.length + removed.length === 0) return null;
  const differing = new Set([...added, ...removed]);
  const files = unique([...after, ...before].map(({ path }) => path))
    .map((path) => ({
      path,
      before: before.find((file) => file.path === path),
      after: after.find((file) => file.path === path),
    }))
    .filter((file) => {
      const [had = [], has = []] = [file.before?.lines, file.after?.lines];
      return [...without(had, has), ...without(has, had)].some((hash) => differing.has(hash));
    });
  const difference =
    countLines(after) > MAX_MATCHES
      ? `matches over ${MAX_MATCHES} lines`
      : `has ${plural(added.length, 'new match', 'new matches')}, and has lost ${removed.length}`;
  const message = `${showPattern(evidence.grep)} in ${oneLine(target)} ${difference}`;
  const identity = JSON.stringify([added.toSorted(), removed.toSorted()]);
  return { kind: 'search', evidence, added, removed, files, target, message, identity };
}

/**
 * Holds stored evidence against the code, and gives null where it stands. `own` has the paths that the reviewed text
 * has had in that repo. Rejects with an `EvidenceFault` where the check cannot be made.
 */
export async function watchEvidence(
  code: Code,
  evidence: Evidence,
  own: readonly string[],
): Promise<EvidenceChange | null> {
  if ('hash' in evidence) return watchQuote(code, evidence);
  return 'glob' in evidence ? watchGlob(code, evidence, own) : watchSearch(code, evidence, own);
}

/** The usual case, which needs no reading: a quote from a file that is exactly as it was. */
export function isUntouched({ revision }: Code, evidence: Evidence): boolean {
  return 'hash' in evidence && revision.files.get(evidence.path) === evidence.blob;
}
