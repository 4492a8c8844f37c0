import { join } from 'node:path';
import { getOrAdd, unique } from '../../base/collections';
import { isMarkdown, pathWithin, realPath, statOf } from '../../base/paths';
import { compareText } from '../../base/text';
import { isInFuture } from '../state/doubts';
import { placeNote, repoOfSource } from '../../engine/placement';
import type { Placement } from '../../engine/placement';
import type { Workspace } from '../../engine/workspace';
import { NO_REPO, tooShallow } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';
import type { Note } from '../../document/notes/note';
import { covers, isBad } from '../../repo/code/source-check';
import { filesOf } from '../../repo/code/fingerprint';
import { Locator } from '../../repo/code/locate';
import type { Source } from '../../repo/code/locate';
import { newerFiles, uncommittedOf } from './newer-files';
import type { Since } from './newer-files';
import { sourceError } from '../writing/pinning';
import { checkReferences } from '../../engine/check';
import type { Drift } from '../../references/drift';
import { lastWritings } from '../../engine/last-writings';

export interface DocumentDrift {
  readonly files: readonly string[];
  /** Why some files could not be looked at. */
  readonly obstacle: Obstacle | null;
}

const IN_SUBMODULE: Obstacle = {
  code: 'repo_unavailable',
  message: 'one of its sources lies in a submodule',
  hint: 'Add the submodule to "repos" in .obsx/config.json.',
};

/** A design document, and what git says about it. */
export class DesignDocument {
  readonly file: string;
  private readonly holder: Repo | null;
  private readonly locator: Locator;

  constructor(
    private readonly workspace: Workspace,
    readonly note: Note,
  ) {
    this.file = realPath(join(workspace.vault.root, note.path));
    this.holder = workspace.repos.holding(this.file);
    this.locator = new Locator(workspace);
  }

  /** The code that it is about: the repo that it or `--repo` names, else the one that it lies in. */
  async repo(): Promise<Pick<Placement, 'repo' | 'obstacle' | 'sourceRepos'>> {
    const { repos } = this.workspace;
    const placed = await placeNote(repos, this.note);
    const isTold = this.note.fields.repo !== null || repos.flagged.length > 0;
    const isOutside = this.note.path.startsWith('../');
    return !isTold && isOutside && this.holder ? { repo: this.holder, obstacle: null } : placed;
  }

  /** The later of its `last_verified_at` and its last change. */
  async since(now: Date): Promise<Since | Obstacle> {
    const { timeKey, time } = this.note.fields;
    const isVerified = timeKey === 'last_verified_at' && !isInFuture(this.note, now.getTime());
    const changed = await this.lastChange();
    if (isVerified && time && time.at >= changed.time) return { time: time.at, commit: null };
    const { commit } = changed;
    return commit?.repo.shallowEdge.has(commit.sha) ? tooShallow(commit.repo) : changed;
  }

  /** The tracked files, or its sources if it has any, whose content changed since then. */
  async drift(since: Since): Promise<DocumentDrift> {
    const placed = await this.repo();
    const { sources: entries } = this.note.fields;
    let obstacle = placed.repo || entries.length > 0 ? null : placed.obstacle;
    const byRepo = new Map<Repo, Source[]>(placed.repo && entries.length === 0 ? [[placed.repo, []]] : []);
    for (const typed of entries) {
      const source = await this.locator.locate(typed, repoOfSource(placed, typed), this.note.path);
      if (!source) obstacle = placed.obstacle ?? NO_REPO;
      else if (isBad(source)) throw sourceError(this.note, source.fault);
      else if (source.workTree.repo) getOrAdd(byRepo, source.workTree.repo, () => []).push(source);
      else if (source.workTree !== this.locator.workTree(null)) obstacle = IN_SUBMODULE;
    }
    const files: string[][] = [];
    for (const [repo, sources] of byRepo) {
      const paths = await this.newerIn(repo, sources, since);
      if (!paths) obstacle = tooShallow(repo);
      else files.push(repo === placed.repo ? paths : paths.map((path) => `${repo.name}/${path}`));
    }
    return { files: files.flat().sort(compareText), obstacle };
  }

  /** Its references that are broken, however recently it was changed. */
  async references(): Promise<Pick<Drift, 'broken' | 'obstacle'>> {
    const { note } = this;
    const { repo, obstacle } = await this.repo();
    const isChecked = isMarkdown(note.path) && note.fields.policy === 'repo-commit';
    const [drift] = isChecked
      ? await checkReferences(this.workspace, [
          { note, isTask: false, isLive: note.stage === 'open', repo, obstacle },
        ])
      : [];
    return { broken: drift?.broken ?? [], obstacle: repo ? (drift?.obstacle ?? null) : null };
  }

  private async lastChange(): Promise<Since> {
    const repo = this.holder;
    const path = repo && pathWithin(repo.root, this.file);
    if (repo && path && (await uncommittedOf(this.locator.workTree(repo), repo, [path])).length === 0) {
      const change = (await lastWritings(repo, [path])).get(path);
      if (change) return { time: change.time, commit: { repo, sha: change.sha } };
    }
    return { time: statOf(this.file)?.mtimeMs ?? 0, commit: null };
  }

  private async newerIn(repo: Repo, sources: readonly Source[], since: Since): Promise<string[] | null> {
    const ownPath = pathWithin(repo.root, this.file);
    const isWanted = (path: string): boolean =>
      path !== ownPath &&
      repo.counts(path) &&
      (sources.length === 0 || sources.some((source) => covers(source, path)));
    const workTree = this.locator.workTree(repo);
    const newer = await newerFiles(workTree, repo, since, isWanted);
    if (!newer) return null;
    const own = ownPath === null ? null : workTree.file(ownPath);
    const isFormerSelf = (path: string): boolean =>
      !!own && !workTree.file(path) && newer.before.file(path) === own;
    if (sources.length === 0) return newer.paths.filter((path) => !isFormerSelf(path));
    await workTree.loadListing();
    const changed = newer.sha === null ? sources : await this.changedSince(repo, newer.sha, sources);
    const missing = sources.filter((source) => filesOf(source, workTree, null).length === 0);
    return unique([
      ...newer.paths.filter((path) => changed.some((source) => covers(source, path))),
      // A source that is not there always counts, however long ago it was removed.
      ...missing
        .filter((source) => !newer.paths.some((path) => covers(source, path)))
        .map(({ path }) => path)
        .filter(repo.counts),
    ]);
  }

  /** A source that matches its pin is left out, because it was verified before its change was committed. */
  private async changedSince(repo: Repo, since: string, sources: readonly Source[]): Promise<Source[]> {
    const baseline = { anchor: since, time: null, isSourceCommit: false };
    const subject = { note: this.note, isTask: false, ...(await this.repo()), baseline };
    const [drift] = await checkReferences(this.workspace, [subject], {
      comparisons: new Map([[repo, { since }]]),
    });
    const [bad] = drift?.badEntries ?? [];
    if (bad) throw sourceError(this.note, bad.fault);
    return sources.filter(
      ({ typed }) => drift?.sources.find((result) => result.typed === typed)?.status !== 'same',
    );
  }
}
