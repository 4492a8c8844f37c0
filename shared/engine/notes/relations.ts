import { getOrAdd } from '../../base/collections';
import { oneLine, someOf } from '../../base/text';
import { syncConflictOriginal } from '../../document/notes/conflicts';
import type { NoteIndex } from '../../document/notes/lookup';
import { isInArchive, unresolvedMerge } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';

/** Why a note is deprecated or conflicting. */
export type Relation = { readonly message: string } & (
  | { readonly code: 'unreadable' | 'merge_markers'; readonly line: number | null }
  | { readonly code: 'marked_deprecated' | 'marked_conflicting' | 'dropped' }
  | {
      readonly code: 'superseded' | 'duplicate_id' | 'sync_conflict' | 'conflicts_with';
      readonly notes: string[];
    }
);

const MAX_NAMED = 10;

function reasonNaming(
  code: 'superseded' | 'duplicate_id' | 'sync_conflict' | 'conflicts_with',
  lead: string,
  names: readonly string[],
): Relation {
  const notes = names.slice(0, MAX_NAMED);
  return { code, message: `${lead} ${someOf(notes.map((name) => oneLine(name, 120)))}`, notes };
}

/** Works out from what notes say about each other which of them are deprecated, and which are conflicting. */
export class Relations {
  private readonly supersededBy = new Map<Note, string[]>();
  private readonly copies = new Map<string, string[]>();
  private readonly liveNamesakes = new Map<readonly Note[], Note[]>();

  constructor(
    private readonly index: NoteIndex,
    /** The notes that were read only because another one points at them. Their ids never count as duplicates. */
    private readonly outsiders: ReadonlySet<Note>,
    /** The notes that git has as unmerged although their markers lie in code: the first marker's line by path. */
    private readonly unmerged: ReadonlyMap<string, number>,
  ) {
    for (const note of index.notes) {
      for (const reference of note.fields.supersedes) {
        for (const old of index.resolve(reference, note.path)) {
          if (old !== note) getOrAdd(this.supersededBy, old, () => []).push(note.id);
        }
      }
      const original = syncConflictOriginal(note.path);
      if (original !== null) getOrAdd(this.copies, original, () => []).push(note.path);
    }
  }

  isLive(note: Note): boolean {
    return note.damage?.code !== 'unreadable' && this.retirement(note).length === 0;
  }

  /** The reasons why a note is deprecated. The list is empty when it is not. */
  retirement(note: Note): readonly Relation[] {
    const { authority, status, supersededBy } = note.fields;
    const others = this.supersededBy.get(note);
    const reasons: Relation[] = [];
    if (authority === 'deprecated')
      reasons.push({ code: 'marked_deprecated', message: 'labelled deprecated' });
    if (note.stage === 'dropped') {
      const message = isInArchive(note.path)
        ? 'in an archive folder'
        : `dropped as ${oneLine(status ?? '', 40)}`;
      reasons.push({ code: 'dropped', message });
    }
    const successors = supersededBy.length > 0 ? supersededBy : others;
    if (successors) reasons.push(reasonNaming('superseded', 'superseded by', successors));
    return reasons;
  }

  /** The reasons why a note is conflicting. The list is empty when it is not. */
  conflicts(note: Note): readonly Relation[] {
    const reasons: Relation[] = [];
    if (note.damage?.code === 'merge_markers') reasons.push(note.damage);
    const line = this.unmerged.get(note.path);
    if (line !== undefined) reasons.push(unresolvedMerge(line));
    const sync = this.syncConflict(note);
    if (sync) reasons.push(sync);
    const duplicates = this.pathsSharingId(note);
    if (duplicates.length > 0)
      reasons.push(reasonNaming('duplicate_id', 'its id is also that of', duplicates));
    const rivals = note.fields.conflictsWith
      .flatMap((reference) => this.index.resolve(reference, note.path))
      .filter((rival) => rival !== note && this.isLive(rival));
    if (rivals.length > 0)
      reasons.push(
        reasonNaming(
          'conflicts_with',
          'conflicts with',
          rivals.map(({ id }) => id),
        ),
      );
    if (note.fields.authority === 'conflicting')
      reasons.push({ code: 'marked_conflicting', message: 'labelled conflicting' });
    return reasons;
  }

  syncConflict({ path }: Note): Relation | null {
    const original = syncConflictOriginal(path);
    if (original !== null) return reasonNaming('sync_conflict', 'a sync conflict copy of', [original]);
    const copies = this.copies.get(path);
    return copies ? reasonNaming('sync_conflict', 'has a sync conflict copy:', copies) : null;
  }

  private pathsSharingId(note: Note): readonly string[] {
    const namesakes = this.index.withId(note.id);
    if (namesakes.length < 2 || note.fields.id === null || this.outsiders.has(note)) return [];
    const live = getOrAdd(this.liveNamesakes, namesakes, () =>
      namesakes.filter((other) => this.isLive(other) && !this.outsiders.has(other)),
    );
    return live
      .slice(0, MAX_NAMED + 1)
      .filter((other) => other !== note)
      .map(({ path }) => path);
  }
}
