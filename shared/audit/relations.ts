import { getOrAdd, NONE } from '../base/collections';
import { oneLine, someOf } from '../base/text';
import { syncConflictOriginal } from '../notes/conflicts';
import type { NoteIndex } from '../notes/lookup';
import { isInArchive } from '../notes/note';
import type { Note } from '../notes/note';
import type { Reason } from '../rules/finding';

const MAX_NAMED = 10;

function about(
  code: 'superseded' | 'duplicate_id' | 'sync_conflict' | 'conflicts_with',
  lead: string,
  names: readonly string[],
): Reason {
  const notes = names.slice(0, MAX_NAMED);
  return { code, message: `${lead} ${someOf(notes.map((name) => oneLine(name, 120)))}`, notes };
}

/** What notes say about each other: which are retired, and which clash. */
export class Relations {
  private readonly supersededBy = new Map<Note, string[]>();
  private readonly copies = new Map<string, string[]>();
  private readonly twins = new Map<readonly Note[], Note[]>();

  constructor(
    private readonly index: NoteIndex,
    /** Notes that were read only because another points at them; their ids clash with none. */
    private readonly outsiders: ReadonlySet<Note>,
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

  /** Why it is deprecated; empty when it is not. */
  retirement(note: Note): readonly Reason[] {
    const { authority, status, supersededBy } = note.fields;
    const others = this.supersededBy.get(note);
    if (authority !== 'deprecated' && note.stage !== 'dropped' && supersededBy.length === 0 && !others)
      return NONE;
    const reasons: Reason[] = [];
    if (authority === 'deprecated')
      reasons.push({ code: 'marked_deprecated', message: 'labelled deprecated' });
    if (note.stage === 'dropped') {
      const message = isInArchive(note.path)
        ? 'in an archive folder'
        : `dropped as ${oneLine(status ?? '', 40)}`;
      reasons.push({ code: 'dropped', message });
    }
    const successors = supersededBy.length > 0 ? supersededBy : others;
    if (successors) reasons.push(about('superseded', 'superseded by', successors));
    return reasons;
  }

  /** Why it is conflicting; empty when it is not. */
  conflicts(note: Note): readonly Reason[] {
    const reasons: Reason[] = [];
    if (note.damage?.code === 'merge_markers') reasons.push(note.damage);
    const sync = this.syncConflict(note);
    if (sync) reasons.push(sync);
    const twins = this.twinsOf(note);
    if (twins.length > 0) reasons.push(about('duplicate_id', 'its id is also that of', twins));
    const rivals = note.fields.conflictsWith
      .flatMap((reference) => this.index.resolve(reference, note.path))
      .filter((rival) => rival !== note && this.isLive(rival));
    if (rivals.length > 0)
      reasons.push(
        about(
          'conflicts_with',
          'conflicts with',
          rivals.map(({ id }) => id),
        ),
      );
    if (note.fields.authority === 'conflicting')
      reasons.push({ code: 'marked_conflicting', message: 'labelled conflicting' });
    return reasons;
  }

  syncConflict({ path }: Note): Reason | null {
    const original = syncConflictOriginal(path);
    if (original !== null) return about('sync_conflict', 'a sync conflict copy of', [original]);
    const copies = this.copies.get(path);
    return copies ? about('sync_conflict', 'has a sync conflict copy:', copies) : null;
  }

  private twinsOf(note: Note): readonly string[] {
    const namesakes = this.index.withId(note.id);
    if (namesakes.length < 2 || note.fields.id === null || this.outsiders.has(note)) return NONE;
    const live = getOrAdd(this.twins, namesakes, () =>
      namesakes.filter((twin) => this.isLive(twin) && !this.outsiders.has(twin)),
    );
    return live
      .slice(0, MAX_NAMED + 1)
      .filter((twin) => twin !== note)
      .map(({ path }) => path);
  }
}
