import type { Cache } from '../base/cache';
import type { Pace } from '../base/pace';
import type { Anchor } from '../repo/code/baselines';
import type { Places } from '../repo/code/locate';
import type { Obstacle } from '../repo/git/obstacle';
import type { Repo } from '../repo/git/repo';
import type { RevisionReader } from '../repo/git/revision';
import type { Note } from '../document/notes/note';
import type { Settings } from '../vault/settings';
import type { Reference } from './reference';
import type { SignalId } from '../signals/table';

/** What checking references needs from the workspace. */
export interface Surroundings extends Places {
  readonly settings: Settings;
  readonly cache: Cache;
  readonly pace: Pace;
  readonly readRevision: RevisionReader;
}

/** A note to check, with the repo that it is about. */
export interface Subject {
  readonly note: Note;
  readonly isTask: boolean;
  readonly repo: Repo | null;
  /** The repos of those of its sources that were found by looking in each repo, by the entry as it was typed. */
  readonly sourceRepos?: ReadonlyMap<string, Repo>;
  /** Why it has no repo or no baseline, where that is git's doing. */
  readonly obstacle?: Obstacle | null;
  /** Check its references even if it is a record, as when a person names the file. */
  readonly isLive?: boolean;
  /** Give the result of each reference, and so ask history also about those that doubts hide anyway. */
  readonly isExplained?: boolean;
  /** When it was last known to be true. Without this, only its references are checked, and not its sources. */
  readonly baseline?: {
    /** In its own repo. Null when that is not known. */
    readonly anchor: Anchor | null;
    /** For sources in other repos. */
    readonly time: number | null;
    /** The anchor is its `source_commit`, which is compared with HEAD even if the note names nothing. */
    readonly isSourceCommit: boolean;
  };
}

/** A subject with the references in its text. */
export interface ReadSubject extends Subject {
  /** Its absolute path. */
  readonly file: string;
  /** What its genre gives as cause for doubt. Each of its references has these signals too. */
  readonly signals: readonly SignalId[];
  /** They hide all of its references. */
  readonly isRecord: boolean;
  readonly references: readonly Reference[];
}
