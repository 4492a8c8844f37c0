import type { Assessment } from '../audit/assessment';
import { repoOfSource } from '../../engine/placement';
import { GuardError } from '../../base/errors';
import type { Patch } from '../../document/notes/edit';
import { isBad } from '../../repo/code/source-check';
import type { SourceResult } from '../../references/drift';
import { formatEntry, parseEntry } from '../../repo/code/entry';
import type { Lines } from '../../repo/code/entry';
import type { Locator } from '../../repo/code/locate';
import { editedRange, placesOf } from '../../repo/code/ranges';
import { loadOutliner } from '../../repo/code/symbols/languages';
import { hashNow, pinNew, sourceError, sourcesPatch } from '../writing/pinning';

/** A range that was pinned over uncommitted edits has other line numbers at the baseline, or is not there at all. */
function linesNow({ oldHash, textBefore }: SourceResult, lines: Lines, text: string): Lines | null {
  const [then] = textBefore === null || oldHash === null ? [] : placesOf(textBefore, lines, oldHash);
  return then ? editedRange(then, textBefore, text) : editedRange(lines, null, text);
}

/** The entry for a source as it is now, with its new path and its new line numbers. Null when the source is gone. */
async function updatedEntry(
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
      ? linesNow(check, source.lines, await textOf(path))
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
  const isGitFailure = !!facts.drift?.obstacle?.cause?.startsWith('git_');
  const renamed = new Map<string, string | null>();
  const pins = new Map<string, string>();
  for (const check of facts.drift?.sources ?? []) {
    const itsRepo = repoOfSource(facts.placement, check.typed);
    const textOf = async (path: string): Promise<string> => {
      const listed = await locator.locate(check.typed, itsRepo, note.path);
      return (listed && !isBad(listed) && listed.workTree.file(path)?.text) || '';
    };
    const own = await updatedEntry(check, textOf);
    // The note is about to name its repo, so a source that was found in another one must name that.
    const entry = own !== null && itsRepo && itsRepo !== repo ? `${itsRepo.name}/${own}` : own;
    const source = entry === null ? null : await locator.locate(entry, repo, note.path);
    const hash = source && !isBad(source) ? await hashNow(note, source) : null;
    // A source is dropped only when git has shown that it was deleted, and did not move.
    const obstacle = check.status === 'unchecked' || isGitFailure ? facts.drift?.obstacle : null;
    if (hash === null && obstacle) {
      const message = `${note.path}: it is not known what became of ${check.typed}: ${obstacle.message}`;
      throw new GuardError('SourceError', message, obstacle.hint);
    }
    renamed.set(check.typed, hash === null ? null : entry);
    if (entry !== null && hash !== null) pins.set(entry, hash);
  }
  for (const entry of added) pins.set(entry, await pinNew(locator, note, repo, entry));
  return sourcesPatch(note, { renamed, added, pins });
}
