import type { Assessment } from '../../audit/assessment';
import type { Patch } from '../../notes/edit';
import { isBad } from '../../code/source-check';
import type { SourceResult } from '../../references/drift';
import { formatEntry, parseEntry } from '../../code/entry';
import type { Lines } from '../../code/entry';
import type { Locator } from '../../code/locate';
import { editedRange, shiftedRange } from '../../code/ranges';
import { loadOutliner } from '../../code/symbols/languages';
import { hashNow, pinNew, sourceError, sourcesPatch } from '../common/pinning';

/** A range that was pinned over uncommitted edits has other line numbers at the baseline, or is not there at all. */
function linesNow({ oldHash, textBefore }: SourceResult, lines: Lines, text: string): Promise<Lines | null> {
  const then =
    textBefore === null || oldHash === null ? null : shiftedRange(lines, oldHash, null, textBefore);
  return editedRange(then ?? lines, then && textBefore, text);
}

/** How a source is written now: after its move, and with its lines where they went. Null when they are gone. */
async function followed(
  check: SourceResult,
  textOf: (path: string) => Promise<string>,
): Promise<string | null> {
  const { status, movedTo, shiftedTo } = check;
  const source = { ...parseEntry(check.typed), path: check.path };
  if (status === 'deleted' && movedTo === null) return null;
  const path = movedTo ?? source.path;
  // An entry may start with its repo's name.
  const prefix = source.target.endsWith(source.path)
    ? source.target.slice(0, source.target.length - source.path.length)
    : '';
  const target = movedTo === null ? source.target : prefix + movedTo;
  const lines =
    source.lines && !shiftedTo && status !== 'same'
      ? await linesNow(check, source.lines, await textOf(path))
      : (shiftedTo ?? source.lines);
  if (source.lines && !lines) return null;
  const isAsTyped = movedTo === null && lines?.from === source.lines?.from && lines?.to === source.lines?.to;
  return isAsTyped ? source.typed : formatEntry({ ...source, target, lines });
}

/** The paths that a note mentions, each narrowed to the symbols of it that the note quotes. */
export async function namedEntries(locator: Locator, { facts }: Assessment): Promise<string[]> {
  const { drift, placement } = facts;
  if (!drift || !placement.repo) return [];
  const workTree = locator.workTree(placement.repo);
  const { files, folders, names: identifiers } = drift.named;
  const entries: string[] = [];
  for (const path of files) {
    const file = workTree.file(path);
    const outliner = file && identifiers.length > 0 && !/\.md$/i.test(path) ? await loadOutliner(path) : null;
    const outline = outliner && file?.outline(outliner);
    const symbols = identifiers.filter((name) => outline?.find(name));
    if (file) entries.push(...(symbols.length > 0 ? symbols.map((name) => `${path}#${name}`) : [path]));
  }
  return entries.length > 0 ? entries : folders.map((folder) => `${folder}/`);
}

/** Pins all of a note's sources as they are now, following those that moved and dropping those that are gone. */
export async function renewSources(
  locator: Locator,
  { note, facts }: Assessment,
  added: readonly string[],
): Promise<Patch> {
  const { repo } = facts.placement;
  const [bad] = facts.drift?.badEntries ?? [];
  if (bad) throw sourceError(note, bad.fault);
  const renamed = new Map<string, string | null>();
  const pins = new Map<string, string>();
  for (const check of facts.drift?.sources ?? []) {
    const textOf = async (path: string): Promise<string> => {
      const listed = await locator.locate(check.typed, repo, note.path);
      return (listed && !isBad(listed) && listed.workTree.file(path)?.text) || '';
    };
    const entry = await followed(check, textOf);
    const source = entry === null ? null : await locator.locate(entry, repo, note.path);
    const hash = source && !isBad(source) ? await hashNow(note, source) : null;
    renamed.set(check.typed, hash === null ? null : entry);
    if (entry !== null && hash !== null) pins.set(entry, hash);
  }
  for (const entry of added) pins.set(entry, await pinNew(locator, note, repo, entry));
  return sourcesPatch(note, { renamed, added, pins });
}
