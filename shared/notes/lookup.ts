import { posix } from 'node:path';
import { groupBy } from '../base/collections';
import { tidyPath } from '../base/globs';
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

/** Finds the notes that an id or a link names. */
export class NoteIndex {
  readonly byId: ReadonlyMap<string, readonly Note[]>;
  private byPath: { notes: Map<string, Note>; links: LinkIndex } | undefined;

  constructor(readonly notes: readonly Note[]) {
    this.byId = groupBy(notes, (note) => note.id.toLowerCase());
  }

  withId(id: string): readonly Note[] {
    return this.byId.get(id.toLowerCase()) ?? [];
  }

  /** A bare word is an id before it is a file name, and a link the other way round. */
  resolve(reference: string, from: string): readonly Note[] {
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
