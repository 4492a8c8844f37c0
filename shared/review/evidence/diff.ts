import { diffArrays } from 'diff';
import { plainText, plural, printable } from '../../base/text';
import { MAX_EDITS } from '../../vault/diff';
import type { FileMatches } from '../verdict';
import type { Code } from './code';
import { withoutSpace } from './quotes';
import type { EvidenceChange } from './watch';

type Changed<Kind> = Extract<EvidenceChange, { kind: Kind }>;

/** A line of a diff. For a line that was added, `before` is the number of the old line that it follows. */
interface DiffLine {
  readonly mark: ' ' | '-' | '+';
  readonly text: string;
  readonly before: number;
  readonly after: number;
}

const CONTEXT = 2;
/** How far from a quote the lines of the same edit are still shown. */
const REACH = 6;
const MAX_LINES = 30;
const MAX_LINE_LENGTH = 200;

const linesOf = (text: string): string[] => (text === '' ? [] : plainText(text).trimEnd().split('\n'));

function diffLines(before: string, after: string): DiffLine[] | null {
  const [old, now] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(old.map(withoutSpace), now.map(withoutSpace), { maxEditLength: MAX_EDITS });
  if (!parts) return null;
  let [inOld, inNew] = [0, 0];
  return parts.flatMap(({ added, removed, value }) =>
    value.map((): DiffLine => {
      if (!added) inOld++;
      if (!removed) inNew++;
      const text = (removed ? old[inOld - 1] : now[inNew - 1]) ?? '';
      return { mark: added ? '+' : removed ? '-' : ' ', text, before: inOld, after: inNew };
    }),
  );
}

/** The edits that took a quote away, each with the lines around it. Null where the old file cannot be had. */
export async function editsOfQuote(code: Code, change: Changed<'quote'>): Promise<DiffLine[][] | null> {
  const { evidence, blob } = change;
  const [places] = await Promise.all([
    code.findQuote(evidence.blob, evidence),
    code.load(blob ? [blob] : []),
  ]);
  const lines = places && diffLines(code.textOf(evidence.blob) ?? '', code.textOf(blob ?? '') ?? '');
  if (!places || !lines) return null;
  return places.slice(0, MAX_LINES).flatMap(({ line, endLine }) => {
    const isInQuote = ({ mark, before }: DiffLine): boolean =>
      before >= line && (mark === '+' ? before < endLine : before <= endLine);
    const [first, last] = [lines.findIndex(isInQuote), lines.findLastIndex(isInQuote)];
    if (lines.slice(first, last + 1).every(({ mark }) => mark === ' ')) return [];
    let end = last + 1;
    while (end < lines.length && lines[end]?.mark !== ' ') end++;
    const rest = lines.slice(last + 1, end);
    const [removed, added] = [
      rest.filter(({ mark }) => mark === '-'),
      rest.filter(({ mark }) => mark === '+'),
    ];
    // In a long edit, what replaced the quote stands about as far into the new lines as it stood into the old.
    const depth = first - 1 - lines.slice(0, first).findLastIndex(({ mark }) => mark !== '-');
    const from = Math.max(0, Math.min(depth - CONTEXT, added.length - REACH));
    return [
      [
        ...lines.slice(Math.max(0, first - CONTEXT), last + 1),
        ...removed.slice(0, CONTEXT),
        ...added.slice(from, from + REACH + last - first),
        ...lines.slice(end, end + CONTEXT),
      ],
    ];
  });
}

async function quoteDiff(code: Code, change: Changed<'quote'>): Promise<string[]> {
  const { evidence, blob, target } = change;
  const edits = await editsOfQuote(code, change);
  if (edits?.length)
    return edits.flatMap((lines) => [
      blob === null ? `@@ ${target}, which is gone` : `@@ ${target}:${Math.max(1, lines[0]?.after ?? 1)}`,
      ...lines.map(({ mark, text }) => mark + text),
    ]);
  if (blob === null) return [`@@ ${target}, which is gone`];
  const today = linesOf(code.textOf(blob) ?? '');
  const from = Math.max(0, Math.min(evidence.line, today.length) - 1 - REACH);
  return [
    `@@ ${target}:${from + 1}, as it is today; the quote stood on line ${evidence.line}`,
    ...today.slice(from, from + 2 * REACH + 1).map((text) => ` ${text}`),
  ];
}

async function searchDiff(code: Code, change: Changed<'search'>): Promise<string[]> {
  const show = async (
    file: FileMatches | undefined,
    mark: string,
    hashes: readonly string[],
  ): Promise<string[]> => {
    const count = file?.lines.filter((hash) => hashes.includes(hash)).length ?? 0;
    if (!file || count === 0) return [];
    const lines = await code.searcher.linesIn(change.evidence.grep, file.blob);
    if (!lines)
      return [`${mark}${file.path}: (${plural(count, 'line')}, of a version that this clone lacks)`];
    return lines
      .filter(({ hash }) => hashes.includes(hash))
      .map(({ line, text }) => `${mark}${file.path}:${line}: ${text.trim()}`);
  };
  const files = change.files
    .slice(0, MAX_LINES)
    .flatMap(({ before, after }) => [show(before, '-', change.removed), show(after, '+', change.added)]);
  return [`@@ /${change.evidence.grep}/ in ${change.target}`, ...(await Promise.all(files)).flat()];
}

function globDiff({ target, added, removed }: Changed<'glob'>): string[] {
  return [`@@ ${target}`, ...removed.map((path) => `-${path}`), ...added.map((path) => `+${path}`)];
}

/** What became of some evidence, as a short diff. Where the old file is gone, it shows today's text. */
export async function diffOf(code: Code, change: EvidenceChange): Promise<string> {
  const lines =
    change.kind === 'glob'
      ? globDiff(change)
      : await (change.kind === 'quote' ? quoteDiff(code, change) : searchDiff(code, change));
  const shown = lines
    .slice(0, MAX_LINES)
    .map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line))
    .map((line) => printable(line.replaceAll('\n', ' ')));
  const rest = lines.length - shown.length;
  return [...shown, ...(rest > 0 ? [`@@ and ${plural(rest, 'more line')}`] : [])].join('\n');
}
