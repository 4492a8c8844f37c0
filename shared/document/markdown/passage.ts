import type { Dialect } from './dialect';

/** A stretch of a note that is read in one way. */
export interface Passage {
  /** A `link` is a link's target, and `prose` is a block without its code spans, link targets and comments. */
  readonly place: 'prose' | 'span' | 'fence' | 'link' | 'frontmatter';
  /** Spaces stand for what is left out, such as URLs, so each offset is as in the note. */
  readonly text: string;
  /** With nothing left out. */
  readonly source: string;
  /** For a fence. */
  readonly language: string;
  /** For prose. */
  readonly dialect?: Dialect;
}
