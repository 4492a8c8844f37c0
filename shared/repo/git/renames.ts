import type { Cache } from '../../base/cache';
import { chunksBySize, getOrAdd, unique } from '../../base/collections';
import { finishPaced, mapPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import type { CommitSet } from './ancestry';
import type { ChangeLog, LoggedChange, LoggedCommit } from './change-log';
import { OwnContent } from './own-content';
import type { Common, FileVersion } from './own-content';
import { commonEnd, editedRenames, exactRenames, foldersOf } from './rename-pairs';
import type { Exchange, Rename } from './rename-pairs';
import type { Repo } from './repo';
import { readContents } from './revision';
import type { Revision } from './revision';
import { ownTextOf, profileOf, sortOf } from './similarity';
import type { LineProfile } from './similarity';

export type { Rename };

/** A rename through any number of steps, with each path that the file had before its last. */
export interface Trail extends Rename {
  readonly passed: readonly string[];
}

interface Batch extends Exchange {
  readonly key: string;
  readonly commit: LoggedCommit;
}

/** Commits are compared in groups of about this many files, so that few contents are in memory at once. */
const FILES_AT_ONCE = 3000;
/** So many of a folder's files are looked at, to see whether they went along with one of them. */
const MAX_COMPANIONS = 20;

const keyOf = ({ commit, path }: LoggedChange): string => `${commit.sha} ${sortOf(path)}`;
const versionOf = ({ path, before, after }: LoggedChange): FileVersion => [path, after ?? before[0] ?? ''];

function without({ removed, added, ...batch }: Batch, renames: readonly Rename[]): Batch {
  const paired = new Set(renames.flatMap(({ from, to }) => [from, to]));
  const isLeft = ({ path }: LoggedChange): boolean => !paired.has(path);
  return { ...batch, removed: removed.filter(isLeft), added: added.filter(isLeft) };
}

function versionsIn({ removed, added }: Batch): FileVersion[] {
  return removed.length === 0 || added.length === 0 ? [] : [...removed, ...added].map(versionOf);
}

/**
 * The one rename finder. It compares contents itself, because git's own finder cannot see a file that is not
 * staged, gives up on a clone that lacks a single file, and does not tell a split from a rename.
 */
export class Renames {
  readonly contents: OwnContent;
  /** For each batch, the renames by their old paths and by their new ones. */
  private readonly known = new Map<string, ReadonlyMap<string, Rename>>();
  private readonly removedByFolder = new Map<LoggedCommit, Map<string, LoggedChange[]>>();

  constructor(
    private readonly repo: Repo,
    private readonly revision: Revision,
    private readonly log: ChangeLog,
    private readonly cache: Cache,
    private readonly pace: Pace,
  ) {
    this.contents = new OwnContent(repo, revision, cache);
  }

  /** For each change that added a file, the path that it had before, if it was renamed. */
  async originsOf(additions: readonly LoggedChange[]): Promise<Map<LoggedChange, string>> {
    await this.load(additions);
    const origins = new Map<LoggedChange, string>();
    for (const change of additions) {
      const rename = this.renameIn(change);
      if (rename) origins.set(change, rename.from);
    }
    return origins;
  }

  /** Where each absent file is now, through any number of renames. One that was deleted on the way is left out. */
  async follow(paths: Iterable<string>): Promise<Map<string, Trail>> {
    const arrived = new Map<string, Trail>();
    let trails = unique(paths).map((path): Trail => ({ from: path, to: path, isCertain: true, passed: [] }));
    while (trails.length > 0) {
      const removals = trails.map(({ to }) => this.log.removalsOf(to));
      const renames = await this.renamesOf(unique(removals.flat()));
      trails = trails.flatMap((trail, index) => {
        const steps = (removals[index] ?? []).map((removal) => renames.get(removal));
        const [step, ...others] = steps.filter((one) => one !== undefined);
        if (!step || trail.passed.includes(step.to)) return [];
        const isRivalled = others.some(({ to }) => to !== step.to && this.revision.files.has(to));
        // The newest removal decides. Where it was no rename, an earlier one is only a guess.
        const isCertain = trail.isCertain && step.isCertain && step === steps[0] && !isRivalled;
        const next = { from: trail.from, to: step.to, isCertain, passed: [...trail.passed, trail.to] };
        if (!this.revision.files.has(step.to)) return next;
        arrived.set(trail.from, next);
        return [];
      });
    }
    return arrived;
  }

  /** For each moved file, whether a commit that is not among some split it on its way, and left a part in place. */
  async wereSplit(moves: readonly { readonly trail: Trail; readonly seen: CommitSet }[]): Promise<boolean[]> {
    const editsOf = ({ trail, seen }: (typeof moves)[number]): LoggedChange[] =>
      trail.passed.flatMap((path) => this.log.changesTo(path)).filter(({ commit }) => !seen.has(commit));
    const edits = unique(moves.flatMap(editsOf));
    const answers = await this.contents.areSplits(edits);
    const splits = new Set(edits.filter((_edit, index) => answers[index]));
    return moves.map((move) => editsOf(move).some((edit) => splits.has(edit)));
  }

  private renameIn(change: LoggedChange): Rename | undefined {
    return this.known.get(keyOf(change))?.get(change.path);
  }

  /**
   * The renames that some removals were. An empty file, or a few settings, would fit any folder. So such a file has
   * moved only if another of its folder went along or, for settings, if its folder lost no other.
   */
  async renamesOf(removals: readonly LoggedChange[]): Promise<Map<LoggedChange, Rename>> {
    const common = await this.weigh(removals);
    const weak = removals.filter((one) => ['settings', 'nothing'].includes(common.get(one) ?? ''));
    const companions = new Map(weak.map((one) => [one, this.companionsOf(one)]));
    const theirs = await this.weigh(unique([...companions.values()].flat()));
    const renames = new Map<LoggedChange, Rename>();
    for (const removal of removals) {
      const [rename, tie, others] = [this.renameIn(removal), common.get(removal), companions.get(removal)];
      if (!rename) continue;
      const wentAlong = (other: LoggedChange): boolean =>
        theirs.get(other) === 'own' && !!this.renameIn(other)?.to.startsWith(foldersOf(rename)[1]);
      const keepsFolder = commonEnd(rename.from, rename.to) > 1;
      const isAlone = tie === 'settings' && !!others?.every((other) => theirs.has(other));
      if (others && !keepsFolder && !isAlone && !others.some(wentAlong)) continue;
      renames.set(removal, tie === 'boilerplate' ? { ...rename, isCertain: false } : rename);
    }
    return renames;
  }

  /** For those of some removals that were paired with a new file, what the two have in common. */
  private async weigh(removals: readonly LoggedChange[]): Promise<Map<LoggedChange, Common>> {
    await this.load(removals);
    const pairs = removals.flatMap((removal) => {
      const to = this.renameIn(removal)?.to ?? '';
      const addition = this.log.changesTo(to).find(({ commit }) => commit === removal.commit);
      return addition ? { removal, versions: [versionOf(removal), versionOf(addition)] as const } : [];
    });
    const answers = await this.contents.inCommon(pairs.map(({ versions }) => versions));
    return new Map(pairs.map(({ removal }, index) => [removal, answers[index] ?? 'own']));
  }

  /** The other files that a commit removed from the folder which this one left. The root counts as no folder. */
  private companionsOf(removal: LoggedChange): LoggedChange[] {
    const { commit, path } = removal;
    const [folder, next] = foldersOf(this.renameIn(removal) ?? { from: path, to: path, isCertain: false });
    const index = (): Map<string, LoggedChange[]> => {
      const byFolder = new Map<string, LoggedChange[]>();
      for (const change of commit.changes.filter(({ after }) => after === null)) {
        for (const slash of change.path.matchAll(/\//g))
          getOrAdd(byFolder, change.path.slice(0, slash.index + 1), () => []).push(change);
      }
      return byFolder;
    };
    const all = folder === next ? [] : (getOrAdd(this.removedByFolder, commit, index).get(folder) ?? []);
    const step = Math.ceil(all.length / MAX_COMPANIONS);
    const sample = Array.from({ length: MAX_COMPANIONS }, (_none, count) => all[count * step] ?? []).flat();
    return unique(sample).filter((other) => other !== removal);
  }

  private async load(changes: readonly LoggedChange[]): Promise<void> {
    const table = this.cache.table<readonly Rename[]>('renames', this.repo.checkout.commonDir);
    const remember = (key: string, renames: readonly Rename[]): void =>
      void this.known.set(
        key,
        new Map(renames.flatMap((one) => [[one.from, one] as const, [one.to, one] as const])),
      );
    const batches = new Map<string, Batch>();
    for (const change of changes) {
      const [key, { commit }] = [keyOf(change), change];
      if (this.known.has(key) || batches.has(key)) continue;
      const alike = commit.changes.filter(({ path }) => sortOf(path) === sortOf(change.path));
      const removed = alike.filter(({ after }) => after === null);
      const added = alike.filter(({ before }) => before.length === 0);
      const stored = removed.length === 0 || added.length === 0 ? [] : table.get(key);
      if (stored) remember(key, stored);
      else batches.set(key, { key, commit, removed, added });
    }
    for (const group of chunksBySize(batches.values(), (batch) => versionsIn(batch).length, FILES_AT_ONCE)) {
      const rest = await mapPaced(group, 'Following renames', this.pace, (batch) => {
        const exact = exactRenames(batch);
        return { ...without(batch, exact), exact };
      });
      const paths = new Map(rest.flatMap(versionsIn).map(([path, id]) => [id, path]));
      const profiles = new Map<string, LineProfile>();
      const unread = await readContents(this.repo, paths.keys(), (id, bytes) =>
        profiles.set(id, profileOf(ownTextOf(paths.get(id) ?? '', bytes))),
      );
      const profilesOf = (some: readonly LoggedChange[]): Map<string, LineProfile> =>
        new Map(
          some
            .map(versionOf)
            .flatMap(([path, id]) => (profiles.has(id) ? [[path, profiles.get(id) as LineProfile]] : [])),
        );
      for (const batch of rest) {
        const pairing = editedRenames(profilesOf(batch.removed), profilesOf(batch.added));
        const edited = await finishPaced(pairing, () => this.pace('Following renames', 0, 0));
        const renames = [...batch.exact, ...edited];
        remember(batch.key, renames);
        const isComplete = !versionsIn(batch).some(([, id]) => unread.has(id));
        if (batch.commit.sha !== null && isComplete) table.set(batch.key, renames);
      }
    }
  }
}
