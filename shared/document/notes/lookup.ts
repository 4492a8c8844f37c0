import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import { fileStem } from './note';
import type { Note } from './note';
import { parseLink } from './identifiers';

const fold = (text: string): string => text.normalize('NFC').toLowerCase();

/** Finds what a `[[link]]` points at, as Obsidian does: by the end of its path, the nearest first. */
export class LinkIndex {
  private readonly byStem: Map<string, string[]>;

  constructor(paths: Iterable<string>) {
    this.byStem = groupBy(paths, (path) => fold(fileStem(path)));
  }

  find(target: string, from: string): string | null {
    const wanted = fold(`${tidyPath(target).replace(/\.md$/i, '')}.md`);
    const beside = fold(posix.join(posix.dirname(from), wanted));
    const candidates = this.byStem.get(fileStem(wanted)) ?? [];
    return (
      candidates.find((path) => fold(path) === wanted) ??
      candidates.find((path) => fold(path) === beside) ??
      candidates.find((path) => fold(path).endsWith(`/${wanted}`)) ??
      null
    );
  }
}

/** People leave out the zeros that pad a number, so `task-42` and `TASK-042` give the same text. */
const withoutPadding = (id: string): string => fold(id).replace(/(?<!\d)0+(?=\d)/g, '');

/** The id that starts a file name: `task-42.1` in `task-42.1 - Export.md`, and `adr-7` in `adr-7-use-git.md`. */
function idStartingName(path: string): string | null {
  return /^\D*\d+(?:[.-]\d+(?![\p{L}\d]))*(?=$|[ _-])/u.exec(fileStem(path))?.[0] ?? null;
}

/** Finds the notes that an id or a link names. */
export class NoteIndex {
  readonly byId: ReadonlyMap<string, readonly Note[]>;
  private byPath: { notes: Map<string, Note>; links: LinkIndex } | undefined;
  private byLooseId: ReadonlyMap<string, readonly Note[]> | undefined;

  constructor(readonly notes: readonly Note[]) {
    this.byId = groupBy(notes, (note) => fold(note.id));
  }

  withId(id: string): readonly Note[] {
    return this.byId.get(fold(id)) ?? [];
  }

  /** The notes that have this id but for its zeros, and those without an id whose file name starts with it. */
  withLooseId(id: string): readonly Note[] {
    this.byLooseId ??= groupBy(this.notes, ({ fields, path }) => {
      const own = fields.id ?? idStartingName(path);
      return own === null ? null : withoutPadding(own);
    });
    return this.byLooseId.get(withoutPadding(id)) ?? [];
  }

  /** The notes that a field of another note names. A loosely written id counts only where one note can be meant. */
  resolve(reference: string, from: string): readonly Note[] {
    const exact = this.resolveExactly(reference, from);
    const loose = exact.length === 0 ? this.withLooseId(reference) : [];
    return loose.length === 1 ? loose : exact;
  }

  /** A bare word is tried as an id and then as a file name. A `[[link]]` is tried the other way round. */
  resolveExactly(reference: string, from: string): readonly Note[] {
    const link = parseLink(reference);
    const target = link?.target ?? reference;
    const withId = this.withId(target);
    if (!link && withId.length > 0) return withId;
    const linked = this.linked(target, from);
    return linked ? [linked] : withId;
  }

  private linked(target: string, from: string): Note | undefined {
    if (!this.byPath) {
      const notes = new Map(this.notes.map((note) => [note.path, note]));
      this.byPath = { notes, links: new LinkIndex(notes.keys()) };
    }
    return this.byPath.notes.get(this.byPath.links.find(target, from) ?? '');
  }
}
