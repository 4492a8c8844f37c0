import type { Lines } from '../repo/code/entry';
import type { BadEntry } from '../repo/code/locate';
import type { Position } from '../repo/git/history';
import type { Obstacle } from '../repo/git/obstacle';
import type { Reference } from './reference';
import type { Diagnostic, Explained } from './diagnostic';
import type { SignalId } from '../signals/table';
import type { Coverage } from './coverage';

/** What became of one entry of a note's `sources`. */
export interface SourceResult {
  /** The entry as it was typed. */
  readonly typed: string;
  /** The absolute folder of the repo or vault that holds it, and its path in there. */
  readonly root: string;
  readonly path: string;
  readonly symbol: string | null;
  /** It is a symbol or a range of lines, and not a whole file. */
  readonly isPart: boolean;
  /** It is a note, or another file whose edits do not show in git. */
  readonly isInVault: boolean;
  /** It is `unchecked` when it has no pin, and git cannot say what it was. */
  readonly status: 'same' | 'changed' | 'deleted' | 'unchecked';
  readonly isPinned: boolean;
  /** False for a file that git ignores, or that is in no repo. */
  readonly hasHistory: boolean;
  /** The commit of its repo that stands for the note's baseline, where git could say. */
  readonly baseline: { readonly sha: string | null } | null;
  /** Its pin, or else its hash at the baseline. It is null where that is not known, and for a folder that changed. */
  readonly oldHash: string | null;
  readonly newHash: string | null;
  /** Where a range's lines stand now, when they only shifted. */
  readonly shiftedTo: Lines | null;
  /** For a range that changed, the text that its line numbers refer to, where git still has it. */
  readonly textBefore: string | null;
  readonly movedTo: string | null;
  /** Says how it changed. Empty when it did not. */
  readonly message: string;
}

/** A name that a task quotes, and that has changed since its line was written or verified. */
export interface ChangedName {
  readonly name: string;
  readonly path: string;
  /**
   * A `declaration` has another signature or value, and a `body` other code. `undated` is a declaration that changed at
   * some time, for a note of which nothing shows when it was written.
   */
  readonly what: 'declaration' | 'body' | 'undated';
}

/** A file or folder that a note names, and that differs from the baseline. A folder's path ends in a slash. */
export interface ChangedPath {
  readonly path: string;
  readonly isNew: boolean;
}

/** What a note names, by what was found. */
export interface Named {
  /** The code files and folders that its paths and links lead to. */
  readonly files: readonly string[];
  readonly folders: readonly string[];
  /** The names in its code spans that the code has. */
  readonly names: readonly string[];
  /** What does not hold and is not broken either: planned work, an example, a removal that it asks for. */
  readonly absent: readonly Pick<Reference, 'kind' | 'target' | 'signals' | 'isPlanned'>[];
}

/** All that has happened to what one note names. It is plain data, which the rules turn into a finding. */
export interface Drift {
  /** Its genre hides all of its references. */
  readonly isRecord: boolean;
  readonly signals: readonly SignalId[];
  /** It links to Markdown, so an edit of another note can change what was found. */
  readonly linksToNotes: boolean;
  /** How many references were checked, and how many of them git could not decide on. */
  readonly referenceCount: number;
  readonly uncheckedCount: number;
  /** In the order of the text. */
  readonly broken: readonly Diagnostic[];
  /** The fingerprints of the `likely` references that its last verification let stand. */
  readonly settled: readonly string[];
  /** Every reference with its result, where that was asked for. */
  readonly explained: readonly Explained[];
  readonly named: Named;
  readonly sources: readonly SourceResult[];
  readonly badEntries: readonly BadEntry[];
  /** The commit of its own repo that it was compared with. The `sha` is null before the first commit. */
  readonly baseline: {
    readonly sha: string | null;
    /** Set when HEAD no longer has the baseline's code. */
    readonly moved: Position | null;
  } | null;
  readonly changedNames: readonly ChangedName[];
  readonly changedPaths: readonly ChangedPath[];
  /** Left out where no verdict can be about the note. */
  readonly review?: {
    readonly coverage: Coverage;
    /** The time of the last verdict, while every block holds or makes no claim, and some hold. */
    readonly verifiedAt: number | null;
    /** That last verdict was given while the note was labelled `stale_needs_review`. */
    readonly sawLabel: boolean;
  };
  /** What kept a check that the verdict depends on from being made. */
  readonly obstacle: Obstacle | null;
}
