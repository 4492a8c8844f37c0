/** The levels of authority, from the most trusted to the least. */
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

/** The one of `words` that a text spells, or null. */
export function matchWord<T extends string>(typed: string, words: readonly T[]): T | null {
  if (words.includes(typed as T)) return typed as T;
  const wanted = canonical(typed);
  return words.find((word) => canonical(word) === wanted) ?? null;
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
  'last_updated',
  'last_updated_at',
  'date_updated',
  'date_modified',
  'last_modified',
  'last_modified_at',
  'modified_at',
  'modified_date',
  'modification_date',
  'lastmod',
  'created',
  'created_date',
  'created_at',
  'date_created',
  'creation_date',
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

const BY_JOINED_SPELLING = new Map([...KEYS_THAT_COUNT].map((key) => [key.replaceAll('_', ''), key]));

/** The field that a typed key stands for. `Source Commit` and `sourceCommit` both give `source_commit`. */
export function fieldOf(typedKey: string): string {
  const key = canonical(typedKey);
  return BY_JOINED_SPELLING.get(key) ?? key;
}

/** A task is held to all the rules. A document is judged by what it refers to, and is never an open item. */
export type NoteKind = 'task' | 'document';
