import type { Obstacle, ObstacleCause } from '../../repo/git/obstacle';
import type { Authority, NoteKind } from '../../document/notes/vocabulary';
import type { Fix } from './fixes';
import type { Impact, Touch } from './impact';
import type { Tie } from './tie';
import type { Relation } from '../../engine/notes/relations';
import type { Diagnostic } from '../../references/diagnostic';
import type { BrokenCode } from '../../base/kinds';
import type { Suggestion } from './suggestion';
import type { ChangedName } from '../../references/drift';

export { IMPACTS, isUrgent } from './impact';
export type { Impact, Touch };

/** Worst first: the order in which every surface shows them. */
export const STATES = [
  'unproven',
  'conflicting',
  'stale',
  'invalid',
  'unknown',
  'deprecated',
  'fresh',
] as const;
export type State = (typeof STATES)[number];

/** Why a check could not be made. */
export type ObstacleCode = Obstacle['code'];

export type Reason = { readonly message: string; readonly acknowledged?: true } & (
  | Relation
  | { readonly code: 'yaml_warning' | 'bad_field'; readonly field: string; readonly line: number | null }
  | { readonly code: 'marked_stale' }
  | {
      readonly code:
        'no_evidence' | 'evidence_refuted' | 'evidence_unmerged' | 'evidence_unconfirmed' | 'evidence_untied';
    }
  | { readonly code: 'too_old'; readonly max_age_days: number }
  | { readonly code: 'expired'; readonly valid_until: string }
  | { readonly code: 'head_moved'; readonly commits_behind: number; readonly other_branch?: true }
  | { readonly code: 'commit_not_found'; readonly commit: string }
  | { readonly code: 'content_changed'; readonly source: string; readonly path: string }
  | {
      readonly code: 'source_deleted';
      readonly source: string;
      readonly path: string;
      readonly moved_to?: string;
    }
  | { readonly code: BrokenCode; readonly path: string; readonly name?: string; readonly moved_to?: string }
  | {
      readonly code: 'cited_name_changed';
      readonly path: string;
      readonly name: string;
      readonly what: ChangedName['what'];
    }
  | { readonly code: 'upstream_stale'; readonly upstream: string; readonly upstream_state: State | 'missing' }
  | { readonly code: ObstacleCode }
);

export type ReasonCode = Reason['code'];

export interface Finding {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly kind: NoteKind;
  readonly status: string | null;
  readonly source_repo: string | null;
  readonly state: State;
  /** What ties a done item to its commit. Null unless that commit has landed. */
  readonly tie: Tie | null;
  /** Null unless stale. */
  readonly impact: Impact | null;
  /** What gave the impact, worst first; empty unless stale. */
  readonly touched: readonly Touch[];
  /** The references that are wrong, in the order of the text. */
  readonly broken: readonly Diagnostic[];
  readonly authority_level: Authority;
  readonly declared_authority_level: Authority;
  readonly age_days: number | null;
  /** A frontmatter key, `review`, `git` or `mtime`. */
  readonly age_from: string | null;
  readonly reasons: readonly Reason[];
  /** A command where one clears the warning, else a sentence. Null for a note without a warning, and for a deprecated one. */
  readonly fix: string | null;
  /** The same as data, for a program that words or runs it in its own way. */
  readonly remedy: Fix | null;
  /** For a stale item, the commit that probably did its work. Its fix is then to look at that commit. */
  readonly probably_done?: Suggestion;
  /** Every cause of its warning was recorded with `acknowledge`. Its state and authority are not changed by that. */
  readonly acknowledged?: true;
}

export interface RepoSummary {
  readonly name: string;
  readonly path: string;
  readonly head: string | null;
  readonly branch: string | null;
}

/** Something about the whole audit, said once, with its remedy. */
export interface Warning {
  readonly code: ObstacleCode | 'no_notes' | 'no_repo' | 'empty_include';
  /** Where git or a repo is the trouble, this says more exactly what it is, such as `git_missing`. */
  readonly cause?: ObstacleCause;
  readonly message: string;
  readonly hint: string;
}

export type Report = { readonly [S in State]: readonly Finding[] } & {
  readonly checked: number;
  readonly repos: readonly RepoSummary[];
  /** The globs that were searched. */
  readonly include: readonly string[];
  readonly warnings: readonly Warning[];
};

export function allFindings(report: Report): Finding[] {
  return STATES.flatMap((state) => report[state]);
}

export function countByState(report: Report): Record<State, number> {
  return Object.fromEntries(STATES.map((state) => [state, report[state].length])) as Record<State, number>;
}
