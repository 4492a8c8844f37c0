/** Highest first. */
export const AUTHORITIES = [
  'fresh_user_instruction',
  'repo_grounded',
  'verified_current',
  'agent_reported_unverified',
  'stale_needs_review',
  'conflicting',
  'deprecated',
] as const;
export type Authority = (typeof AUTHORITIES)[number];

export const POLICIES = ['repo-commit', 'ttl', 'manual'] as const;
export type Policy = (typeof POLICIES)[number];

export const OPEN_STATUSES = ['idea', 'ready', 'in_progress', 'blocked', 'in_review'] as const;
export const DONE_STATUSES = ['done', 'pr_merged', 'completed', 'complete', 'merged', 'shipped'] as const;
const DROPPED_STATUSES = ['archived', 'cancelled', 'obsolete', 'wontfix', "won't do", 'skipped'] as const;

export type Stage = 'open' | 'done' | 'dropped';

export interface StatusWords {
  readonly done: readonly string[];
  readonly dropped: readonly string[];
}

/** Keys and enum values match in any letter case, with space, `-` and `_` alike. */
export function canonical(word: string): string {
  if (/^[a-z_]*$/.test(word)) return word;
  return word
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_')
    .replace(/['’\u200b]|\.$/g, '');
}

export function matchWord<T extends string>(typed: string, words: readonly T[]): T | null {
  const wanted = canonical(typed);
  return words.find((word) => canonical(word) === wanted) ?? null;
}

const STAGES = new Map<string, Stage>([
  ...DONE_STATUSES.map((word) => [canonical(word), 'done'] as const),
  ...DROPPED_STATUSES.map((word) => [canonical(word), 'dropped'] as const),
]);

export function stageOf(status: string | null, extra: StatusWords): Stage {
  if (status === null) return 'open';
  if (matchWord(status, extra.done)) return 'done';
  if (matchWord(status, extra.dropped)) return 'dropped';
  return STAGES.get(canonical(status)) ?? 'open';
}

/** A note's time is the first of these that it has. */
export const TIME_KEYS = [
  'last_verified_at',
  'last_reviewed',
  'last_touched',
  'updated',
  'updated_date',
  'updated_at',
  'modified',
  'created',
  'created_date',
  'created_at',
  'date',
] as const;

/** The keys that some verdict depends on: broken YAML in one of them makes the note invalid. */
export const KEYS_THAT_COUNT: ReadonlySet<string> = new Set([
  ...TIME_KEYS,
  'id',
  'status',
  'authority_level',
  'source_repo',
  'source_commit',
  'source_pr',
  'source_session',
  'baseline_commit',
  'staleness_policy',
  'valid_until',
  'review_cycle_days',
  'sources',
  'sources_of_truth',
  'source_hashes',
  'source_hash',
  'derived_from',
  'supersedes',
  'superseded_by',
  'conflicts_with',
  'done_when',
]);
