import { getOrAdd, unique } from '../base/collections';
import { once } from '../base/once';
import { pathWithin } from '../base/paths';
import { DeclarationHistory } from '../repo/code/declaration-history';
import { FileIndex } from '../repo/code/file-index';
import { findNames } from '../repo/code/find-names';
import { ChangeLog } from '../repo/git/change-log';
import { Renames } from '../repo/git/renames';
import type { Repo } from '../repo/git/repo';
import type { Revision, RevisionName } from '../repo/git/revision';
import { FirstMentions } from './first-mentions';
import { commitsOf } from './mention-history';
import type { ReadSubject, Surroundings } from './subject';
import { DeclarationReader } from '../repo/code/declarations';

/** The state of a repo that references must hold in. */
export interface Present {
  readonly revision: Revision;
  readonly files: FileIndex;
}

/** How the repo came to that state. */
export interface Past {
  readonly log: ChangeLog;
  /** The files that it once had, and no longer has. */
  readonly former: FileIndex;
  readonly renames: Renames;
  readonly mentions: FirstMentions;
  readonly declarations: DeclarationHistory;
}

/** What depends on no note is kept for as long as its revision is, so that a project's checks share it. */
const presents = new WeakMap<Revision, Present>();
const logs = new WeakMap<Revision, ChangeLog>();
const pasts = new WeakMap<ChangeLog, Omit<Past, 'mentions'> & { readonly repo: Repo }>();

type Reading<Answer> = (view: RepoView) => Promise<Answer>;

function keptWith<Answer>(ownerOf: Reading<object>, read: Reading<Answer>): Reading<Answer> {
  const answers = new WeakMap<object, { readonly repo: Repo; readonly answer: Answer }>();
  return async (view) => {
    const owner = await ownerOf(view);
    const kept = answers.get(owner);
    if (kept?.repo === view.repo) return kept.answer;
    const answer = await read(view);
    answers.set(owner, { repo: view.repo, answer });
    return answer;
  };
}

/**
 * Makes a reading of all of a repo's code or manifests happen once for each state of them, and not for each check.
 * It must depend on no note, and on no other document. One that fails is tried again.
 */
export function oncePerState<Answer>(read: Reading<Answer>): Reading<Answer> {
  return keptWith((view) => view.present(), read);
}

/** The same for a reading of history, whose commits are those of one log. */
export function oncePerLog<Answer>(read: Reading<Answer>): Reading<Answer> {
  return keptWith(async (view) => (await view.past()).log, read);
}

/** One repo, as the notes about it need it. Each part is read when it is first asked for, and only once. */
export class RepoView {
  readonly declarationReader = new DeclarationReader();
  private hasPast = false;
  private readonly paths = new Map<ReadSubject, string | null>();

  /** `otherCommits` are those that will be looked up in history, besides the ones that the notes name. */
  constructor(
    readonly repo: Repo,
    readonly surroundings: Surroundings,
    readonly subjects: readonly ReadSubject[],
    readonly revisionName: RevisionName,
    private readonly otherCommits: readonly string[],
  ) {}

  readonly present = once(async (): Promise<Present> => {
    const revision = await this.surroundings.readRevision(this.repo, this.revisionName);
    return getOrAdd(presents, revision, () => ({ revision, files: new FileIndex(revision.files.keys()) }));
  });

  readonly past = once(async (): Promise<Past> => {
    this.hasPast = true;
    const { repo, surroundings } = this;
    const { cache, pace } = surroundings;
    const [{ revision, files }, named] = await Promise.all([this.present(), this.namedCommits()]);
    const otherTips = [...named, ...this.otherCommits];
    const kept = logs.get(revision);
    const log =
      kept && otherTips.every((sha) => kept.find(sha))
        ? kept
        : await ChangeLog.load(repo, revision, { otherTips });
    logs.set(revision, log);
    let past = pasts.get(log);
    if (past?.repo !== repo) {
      past = {
        repo,
        log,
        former: new FileIndex([...log.paths].filter((path) => !revision.files.has(path))),
        renames: new Renames(repo, revision, log, cache, pace),
        declarations: new DeclarationHistory(repo, log, this.declarationReader, cache),
      };
      pasts.set(log, past);
    }
    const trackedPath = (subject: ReadSubject): string | null => files.file(this.pathOf(subject) ?? '');
    return { ...past, mentions: new FirstMentions(repo, log, past.renames, surroundings, trackedPath) };
  });

  /**
   * The declarations that changed since some commits. Unless the whole past is needed anyway, history is read no
   * further back than those, which on a long history is far less.
   */
  async declarationsSince(
    shas: readonly string[],
    oldest: string | null,
  ): Promise<Pick<Past, 'log' | 'declarations'>> {
    if (this.hasPast || oldest === null) return this.past();
    const { cache } = this.surroundings;
    const log = await ChangeLog.load(this.repo, (await this.present()).revision, {
      otherTips: shas,
      oldest,
    });
    return { log, declarations: new DeclarationHistory(this.repo, log, this.declarationReader, cache) };
  }

  /** For each name that a note quotes, the code files that use it now. */
  readonly filesWithName = once(async () =>
    findNames(this.repo, (await this.present()).revision, this.quotedNames(), this.surroundings.cache),
  );

  /** The full SHAs of the commits that the notes give as their source or baseline, where this repo has them. */
  readonly namedCommits = once(async (): Promise<string[]> => {
    const prefixes = unique(this.subjects.flatMap(({ note }) => commitsOf(note)));
    await this.repo.loadCommits(prefixes);
    return prefixes.flatMap((prefix) => this.repo.commit(prefix) ?? []);
  });

  /** Where a note is in this repo, or null when it lives elsewhere. */
  pathOf(subject: ReadSubject): string | null {
    return getOrAdd(this.paths, subject, () => {
      // In a linked worktree the vault may be that of the main checkout, at the same place in the repo.
      const { vaultFolder } = this.repo.roles;
      const { path } = subject.note;
      if (path.startsWith('../')) return pathWithin(this.repo.root, subject.file);
      if (vaultFolder === null) return this.overlapsVault() ? pathWithin(this.repo.root, subject.file) : null;
      return vaultFolder === '' ? path : `${vaultFolder}/${path}`;
    });
  }

  /** Only a repo that lies in the vault, or around it, can hold any of its notes. */
  private readonly overlapsVault = once((): boolean => {
    const [vaultRoot, { root }] = [this.surroundings.vault.root, this.repo];
    return (pathWithin(vaultRoot, root) ?? pathWithin(root, vaultRoot)) !== null;
  });

  private quotedNames(): string[] {
    const names = new Set<string>();
    for (const { references } of this.subjects)
      for (const { kind, target } of references)
        if (kind === 'name' && !target.includes('.')) names.add(target);
    return [...names];
  }
}
