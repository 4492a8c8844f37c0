import { syncConflictOriginal } from '../../document/notes/conflicts';
import { LinkIndex, NoteIndex } from '../../document/notes/lookup';
import type { Note } from '../../document/notes/note';
import { parseLink } from '../../document/notes/identifiers';
import { WHOLE_VAULT } from '../../vault/listing';
import { Relations } from './relations';
import { readUnmergedNotes } from './unmerged';
import type { Workspace } from '../workspace';

/** The notes that bear on each other's verdicts: the audited ones, and any that those point at. */
export interface NoteGraph {
  /** The notes that are judged. The index also holds those that they only point at. */
  readonly members: readonly Note[];
  readonly index: NoteIndex;
  readonly relations: Relations;
}

/** Looks through the rest of the vault, which is listed, or read, only when a reference needs it. */
function outsideFinder({ notes }: Workspace): (reference: string, from: string) => Promise<readonly Note[]> {
  let links: LinkIndex | undefined;
  let everything: NoteIndex | undefined;
  return async (reference, from) => {
    const link = parseLink(reference);
    links ??= new LinkIndex(await notes.paths());
    const path = links.find(link?.target ?? reference, from);
    const note = path === null ? null : await notes.note(path);
    if (note || link) return note ? [note] : [];
    everything ??= new NoteIndex(await notes.all(WHOLE_VAULT));
    return everything.resolve(reference, from);
  };
}

/** `subjects` stand in for the stored notes of their paths, so that an edit can be judged before it is made. */
export async function readNoteGraph(
  workspace: Workspace,
  subjects: readonly Note[] = [],
): Promise<NoteGraph> {
  const { notes: store, auditScope: scope, pace } = workspace;
  let notes = await store.all(scope);
  if (subjects.length > 0) {
    const byPath = new Map(notes.map((note) => [note.path, note]));
    const unaudited = new Set(subjects.map(({ path }) => path).filter((path) => !byPath.has(path)));
    for (const path of unaudited.size > 0 ? await store.paths() : []) {
      const copy = unaudited.has(syncConflictOriginal(path) ?? '') && (await store.note(path));
      if (copy) byPath.set(path, copy);
    }
    for (const note of subjects) byPath.set(note.path, note);
    notes = [...byPath.values()];
  }

  await pace('Relating notes', 0, 0);
  const index = new NoteIndex(notes);
  await pace('Relating notes', 0, 0);
  const findOutside = outsideFinder(workspace);
  const outsiders = new Set<Note>();
  const pointing = notes.filter(({ fields }) => fields.derivedFrom.length + fields.conflictsWith.length > 0);
  for (const { fields, path } of pointing) {
    for (const reference of [...fields.derivedFrom, ...fields.conflictsWith]) {
      if (index.resolve(reference, path).length > 0) continue;
      for (const note of await findOutside(reference, path)) {
        if (!outsiders.has(note)) pointing.push(note);
        outsiders.add(note);
      }
    }
  }
  const whole = outsiders.size > 0 ? new NoteIndex([...notes, ...outsiders]) : index;
  const unmerged = await readUnmergedNotes(workspace, whole.notes);
  return { members: notes, index: whole, relations: new Relations(whole, outsiders, unmerged) };
}

/** The notes that one of a note's `derived_from` entries names. Where several share the id, the live ones are meant. */
export function upstreamOf({ index, relations }: NoteGraph, note: Note, reference: string): readonly Note[] {
  const named = index.resolve(reference, note.path);
  const live = named.filter((upstream) => relations.isLive(upstream));
  return live.length > 0 ? live : named;
}

/** The notes, and all that they are derived from at any depth. */
export function withUpstream(graph: NoteGraph, notes: readonly Note[]): Note[] {
  if (notes.every(({ fields }) => fields.derivedFrom.length === 0)) return [...notes];
  const all = new Set(notes);
  for (const note of all) {
    for (const reference of note.fields.derivedFrom)
      for (const upstream of upstreamOf(graph, note, reference)) all.add(upstream);
  }
  return [...all];
}
