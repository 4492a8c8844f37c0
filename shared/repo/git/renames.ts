import { posix } from 'node:path';
import type { Cache } from '../../base/cache';
import { groupBy, unique } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import type { ChangeLog, LoggedChange, LoggedCommit } from './change-log';
import type { Repo } from './repo';
import { readContents } from './revision';
import type { Revision } from './revision';
import { overlapFinder, profileOf } from './similarity';
import type { LineProfile } from './similarity';

export interface Rename {
  readonly from: string;
  readonly to: string;
  /** False when another file is about as likely, as after a split. It is then only good for a guess. */
  readonly isCertain: boolean;
}

/** The files of one sort that one commit removed and added. */
interface Batch {
  readonly key: string;
  readonly commit: LoggedCommit;
  readonly removed: readonly LoggedChange[];
  readonly added: readonly LoggedChange[];
}

/** As in git, a file is renamed when half of it is the same. Less will do for one that keeps its name. */
const SAME_FILE = 0.5;
const SAME_FILE_AND_NAME = 0.3;
/** A file was split when a second one took over this much of it, and consists largely of that. */
const SPLIT_OFF = 0.25;
/** Commits are compared in groups of about this many files, so that few contents are in memory at once. */
const FILES_AT_ONCE = 3000;
const EMPTY_FILE = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

/** A file keeps its sort when it is renamed: prose stays prose and data stays data, while code may change its language. */
function sortOf(path: string): string {
  if (/\.(?:md[xc]?|markdown|rst|txt)$/i.test(path)) return 'prose';
  return /\.(?:json\w?|ya?ml|csv|log|snap|lock|svg|png|jpe?g|gif|pdf)$/i.test(path) ? 'data' : 'code';
}

const keyOf = ({ commit, path }: LoggedChange): string => `${commit.sha} ${sortOf(path)}`;

/** How many folders and names two paths share at their ends. */
function commonEnd(a: string, b: string): number {
  const [ours, theirs] = [a.split('/').reverse(), b.split('/').reverse()];
  const differs = ours.findIndex((part, index) => part !== theirs[index]);
  return differs === -1 ? ours.length : differs;
}

function exactRenames({ removed, added }: Batch): Rename[] {
  const byContent = groupBy(added, ({ after }) => after);
  return removed.flatMap(({ path: from, before: [id = ''] }) => {
    const [best, next] = (byContent.get(id) ?? [])
      .map(({ path }) => ({ path, score: commonEnd(from, path) }))
      .sort((a, b) => b.score - a.score);
    if (!best || (id === EMPTY_FILE && best.score === 0)) return [];
    return { from, to: best.path, isCertain: !next || next.score < best.score };
  });
}

function without({ removed, added, ...batch }: Batch, renames: readonly Rename[]): Batch {
  const paired = new Set(renames.flatMap(({ from, to }) => [from, to]));
  const isLeft = ({ path }: LoggedChange): boolean => !paired.has(path);
  return { ...batch, removed: removed.filter(isLeft), added: added.filter(isLeft) };
}

function contentIds({ removed, added }: Batch): string[] {
  if (removed.length === 0 || added.length === 0) return [];
  return [...removed, ...added].flatMap(({ before, after }) => after ?? before[0] ?? []);
}

function editedRenames({ removed, added }: Batch, profiles: ReadonlyMap<string, LineProfile>): Rename[] {
  const candidates = new Map<string, LineProfile>();
  for (const { path, after } of added) {
    const profile = profiles.get(after ?? '');
    if (profile) candidates.set(path, profile);
  }
  const overlapsOf = overlapFinder(candidates);
  const pairs: { from: string; to: string; score: number; keepsName: boolean }[] = [];
  for (const { path: from, before } of removed) {
    const old = profiles.get(before[0] ?? '');
    if (!old) continue;
    for (const [to, shared] of overlapsOf(old)) {
      // Most pairs share only a line or two, which is too little for any of the rules below.
      if (shared < old.size * SPLIT_OFF) continue;
      const newSize = candidates.get(to)?.size ?? 0;
      const keepsName = posix.parse(from).name === posix.parse(to).name;
      const score = shared / Math.max(old.size, newSize) + (keepsName ? SAME_FILE - SAME_FILE_AND_NAME : 0);
      if (score >= SAME_FILE || shared >= newSize * SAME_FILE) pairs.push({ from, to, score, keepsName });
    }
  }
  pairs.sort((a, b) => b.score - a.score || commonEnd(b.from, b.to) - commonEnd(a.from, a.to));
  const paired = new Set<string>();
  const chosen = pairs.filter(
    ({ from, to }) => !paired.has(from) && !paired.has(to) && paired.add(from).add(to),
  );
  const parts = groupBy(pairs, ({ from }) => from);
  return chosen.map(({ from, to, score, keepsName }) => {
    const isSplit = !keepsName && !!parts.get(from)?.some((part) => !paired.has(part.to));
    return { from, to, isCertain: score >= SAME_FILE && !isSplit };
  });
}

/**
 * The one rename finder. It compares contents itself, because git's own finder cannot see a file that is not
 * staged, gives up on a clone that lacks a single file, and does not tell a split from a rename.
 */
export class Renames {
  private readonly known = new Map<string, readonly Rename[]>();

  constructor(
    private readonly repo: Repo,
    private readonly revision: Revision,
    private readonly log: ChangeLog,
    private readonly cache: Cache,
    private readonly pace: Pace,
  ) {}

  /** For each change that added a file, the path that it had before, if it was renamed. */
  async originsOf(additions: readonly LoggedChange[]): Promise<Map<LoggedChange, string>> {
    await this.load(additions);
    const origins = new Map<LoggedChange, string>();
    for (const change of additions) {
      const rename = this.known.get(keyOf(change))?.find(({ to }) => to === change.path);
      if (rename) origins.set(change, rename.from);
    }
    return origins;
  }

  /** Where each absent file is now, through any number of renames. One that was deleted on the way is left out. */
  async follow(paths: Iterable<string>): Promise<Map<string, Rename>> {
    const arrived = new Map<string, Rename>();
    let trails = unique(paths).map((path) => ({ from: path, to: path, isCertain: true, passed: [path] }));
    while (trails.length > 0) {
      const removals = trails.map(({ to }) => this.log.removalsOf(to));
      await this.load(removals.flat());
      trails = trails.flatMap((trail, index) => {
        const [step, ...others] = (removals[index] ?? []).flatMap(
          (removal) => this.known.get(keyOf(removal))?.find(({ from }) => from === removal.path) ?? [],
        );
        if (!step || trail.passed.includes(step.to)) return [];
        // The newest removal decides. Where it was no rename, an earlier one is only a guess.
        const isLast = this.known.get(keyOf(removals[index]?.[0] as LoggedChange))?.includes(step);
        const isRivalled = others.some(({ to }) => to !== step.to && this.revision.files.has(to));
        const isCertain = trail.isCertain && step.isCertain && !!isLast && !isRivalled;
        const next = { from: trail.from, to: step.to, isCertain };
        if (!this.revision.files.has(step.to)) return { ...next, passed: [...trail.passed, step.to] };
        arrived.set(trail.from, next);
        return [];
      });
    }
    return arrived;
  }

  private async load(changes: readonly LoggedChange[]): Promise<void> {
    const table = this.cache.table<readonly Rename[]>('renames', this.repo.checkout.commonDir);
    const batches = new Map<string, Batch>();
    for (const change of changes) {
      const [key, { commit }] = [keyOf(change), change];
      if (this.known.has(key) || batches.has(key)) continue;
      const alike = commit.changes.filter(({ path }) => sortOf(path) === sortOf(change.path));
      const removed = alike.filter(({ after }) => after === null);
      const added = alike.filter(({ before }) => before.length === 0);
      const stored = removed.length === 0 || added.length === 0 ? [] : table.get(key);
      if (stored) this.known.set(key, stored);
      else batches.set(key, { key, commit, removed, added });
    }
    let fileCount = 0;
    const groups = groupBy(batches.values(), (batch) =>
      Math.floor((fileCount += contentIds(batch).length) / FILES_AT_ONCE),
    );
    for (const group of groups.values()) {
      const exact = group.map(exactRenames);
      const rest = group.map((batch, index) => ({
        ...without(batch, exact[index] ?? []),
        exact: exact[index] ?? [],
      }));
      const profiles = new Map<string, LineProfile>();
      const unread = await readContents(this.repo, rest.flatMap(contentIds), (id, bytes) =>
        profiles.set(id, profileOf(bytes)),
      );
      await eachPaced(rest, 'Following renames', this.pace, (batch) => {
        const renames = [...batch.exact, ...editedRenames(batch, profiles)];
        this.known.set(batch.key, renames);
        const isComplete = !contentIds(batch).some((id) => unread.has(id));
        if (batch.commit.sha !== null && isComplete) table.set(batch.key, renames);
      });
    }
  }
}
