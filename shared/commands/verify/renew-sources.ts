import type { Assessment } from '../../rules/state';
import type { Patch } from '../../notes/edit';
import { isBad } from '../../code/source-check';
import type { SourceCheck } from '../../code/source-check';
import { formatEntry } from '../../code/entry';
import type { Lines } from '../../code/entry';
import type { Locator } from '../../code/locate';
import { mentionsOf } from '../../references/mentions';
import { editedRange, shiftedRange } from '../../code/ranges';
import { loadOutliner } from '../../code/symbols/languages';
import { hashNow, pinNew, sourceError, sourcesPatch } from '../common/pinning';

/** A range that was pinned over uncommitted edits has other line numbers at the baseline, or is not there at all. */
function linesNow({ oldHash, textBefore }: SourceCheck, lines: Lines, text: string): Promise<Lines | null> {
  const then =
    textBefore === null || oldHash === null ? null : shiftedRange(lines, oldHash, null, textBefore);
  return editedRange(then ?? lines, then && textBefore, text);
}

/** How a source is written now: after its move, and with its lines where they went. Null when they are gone. */
async function followed(check: SourceCheck): Promise<string | null> {
  const { source, status, movedTo, shiftedTo } = check;
  if (status === 'deleted' && movedTo === null) return null;
  const path = movedTo ?? source.path;
  // An entry may start with its repo's name.
  const prefix = source.target.endsWith(source.path)
    ? source.target.slice(0, source.target.length - source.path.length)
    : '';
  const target = movedTo === null ? source.target : prefix + movedTo;
  const hasLinesToFind = source.lines && !shiftedTo && status !== 'same';
  const lines = hasLinesToFind
    ? await linesNow(check, source.lines, source.workTree.file(path)?.text ?? '')
    : (shiftedTo ?? source.lines);
  if (source.lines && !lines) return null;
  const isAsTyped = movedTo === null && lines?.from === source.lines?.from && lines?.to === source.lines?.to;
  return isAsTyped ? source.typed : formatEntry({ ...source, target, lines });
}

/** The paths that a note mentions, each narrowed to the symbols of it that the note quotes. */
export async function namedEntries(locator: Locator, { note, facts }: Assessment): Promise<string[]> {
  const { drift, placement } = facts;
  if (!drift || !placement.repo) return [];
  const workTree = locator.workTree(placement.repo);
  const { identifiers } = mentionsOf(note);
  const entries: string[] = [];
  for (const path of [...drift.cited.files, ...drift.gone.flatMap(({ movedTo }) => movedTo ?? [])]) {
    const file = workTree.file(path);
    const outliner = file && identifiers.length > 0 && !/\.md$/i.test(path) ? await loadOutliner(path) : null;
    const outline = outliner && file?.outline(outliner);
    const symbols = identifiers.filter((name) => outline?.find(name));
    if (file) entries.push(...(symbols.length > 0 ? symbols.map((name) => `${path}#${name}`) : [path]));
  }
  return entries.length > 0 ? entries : drift.cited.folders.map((folder) => `${folder}/`);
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
    const entry = await followed(check);
    const source = entry === null ? null : await locator.locate(entry, repo, note.path);
    const hash = source && !isBad(source) ? await hashNow(note, source) : null;
    renamed.set(check.source.typed, hash === null ? null : entry);
    if (entry !== null && hash !== null) pins.set(entry, hash);
  }
  for (const entry of added) pins.set(entry, await pinNew(locator, note, repo, entry));
  return sourcesPatch(note, { renamed, added, pins });
}
