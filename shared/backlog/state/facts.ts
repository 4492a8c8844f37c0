import type { Obstacle } from '../../repo/git/obstacle';
import type { Drift } from '../../references/drift';
import type { Proof } from './completion';
import type { NoteKind } from '../../document/notes/vocabulary';

/** When a note was last known to be true. */
export interface NoteTime {
  /** Null when its date cannot be read, or lies past the edge of a shallow clone. */
  readonly at: number | null;
  /** A frontmatter key, `git` or `mtime`. */
  readonly from: string;
  /** For `git`: the commit, in the repo that holds the vault. */
  readonly sha?: string;
  readonly obstacle?: Obstacle;
}

/** All that the disk and git say about one note, as plain data. It depends neither on the clock nor on other notes. */
export interface Facts {
  readonly kind: NoteKind;
  /** Whether being done takes evidence. It does for a task, and for a document that `include` matches too. */
  readonly needsEvidence: boolean;
  /** Which repo the note is about, and whether that repo has its `source_commit`. */
  readonly placement: {
    readonly repo: { readonly name: string } | null;
    readonly sha: string | null;
    readonly missingFrom: string | null;
    readonly foundIn?: string;
    readonly obstacle: Obstacle | null;
  };
  readonly time: NoteTime;
  readonly proof: Proof & { readonly obstacle: Obstacle | null };
  /** Null for a note that is not held against the code: a dropped or damaged one, and most done ones. */
  readonly drift: Drift | null;
}
