import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Assessment } from '../audit/assessment';
import type { Workspace } from '../../engine/workspace';
import { contentKey } from '../../base/cache';
import type { CacheTable } from '../../base/cache';
import { realPath, statOf } from '../../base/paths';
import { headStamp } from '../../repo/git/checkout';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Repo } from '../../repo/git/repo';
import { maybeUncommitted } from '../../repo/git/uncommitted';
import type { Finding, State } from '../state/finding';
import { causeLine } from '../state/wording';
import type { CheckedFile, CheckReport } from '../../engine/check-files';
import { whatIsWrong } from './wording';
import type { Diagnostic } from '../../references/diagnostic';

/** What the reader of one file should know. */
export interface ReadWarnings {
  /** Completes a sentence about the file, as in "is deprecated: …". Null when its state calls for no word. */
  readonly state: string | null;
  /** The line of each broken reference, and what is wrong. That is left out for one that was acknowledged. */
  readonly broken: readonly (readonly [line: number, problem: string | null])[];
  readonly isComplete: boolean;
}

/** The states that the reader of a note should know of. Age alone is not worth a word. */
const STATE_WORDS: Partial<Record<State, string>> = {
  unproven: 'says that it is done, but that is unproven',
  conflicting: 'is conflicting, and cannot be relied on',
  deprecated: 'is deprecated, and is only history',
};

/** With more uncommitted bytes than this, hashing them would cost what the cache saves. */
const MAX_UNCOMMITTED_BYTES = 16 * 1024 * 1024;

function warningsOf(broken: readonly Diagnostic[], isComplete: boolean, finding?: Finding): ReadWarnings {
  const words = finding && STATE_WORDS[finding.state];
  return {
    state: finding && words ? `${words}: ${causeLine(finding, 1)}` : null,
    broken: broken.map((one) => [one.line, one.acknowledged ? null : whatIsWrong(one)]),
    isComplete,
  };
}

/** A key for the content of the whole project: its commits, its settings, and every file that is not as HEAD has it. */
async function projectKey(
  { notes, auditScope, settings, vault }: Workspace,
  repo: Repo,
): Promise<string | null> {
  const [refs, committed, uncommitted, notePaths] = await Promise.all([
    repo.refs(),
    repo.headTree(),
    maybeUncommitted(repo, { withUntracked: true }),
    notes.paths(auditScope),
  ]);
  // git says nothing of notes that it ignores.
  const untracked = notePaths
    .map((path) => posix.join(repo.roles.vaultFolder ?? '', path))
    .filter((path) => !committed.has(path));
  const files = [...new Set([...uncommitted, ...untracked])]
    .sort()
    .map((path) => ({ path, stat: statOf(join(repo.root, path)) }));
  if (files.reduce((bytes, { stat }) => bytes + (stat?.size ?? 0), 0) > MAX_UNCOMMITTED_BYTES) return null;
  try {
    const contents = files.map(({ path, stat }) => [
      path,
      stat?.isFile() ? contentKey(readFileSync(join(repo.root, path), 'latin1')) : !!stat,
    ]);
    return contentKey(
      JSON.stringify([refs, headStamp(repo.checkout), vault.root, auditScope, settings, contents]),
    );
  } catch {
    return null;
  }
}

/**
 * Finds the warnings for files that an agent reads. An agent reads many files between two edits, and to judge one
 * note takes all the others, so the warnings are cached for as long as no file of the project changes.
 */
export class ReadWarningStore {
  private readonly table: CacheTable<{ readonly key: string; readonly warnings: ReadWarnings }>;

  /** `key` is null where nothing is cached, as when the vault is outside the repo. */
  private constructor(
    private readonly workspace: Workspace,
    private readonly key: string | null,
  ) {
    this.table = workspace.cache.table('read-warnings', workspace.vault.root);
  }

  static async open(workspace: Workspace): Promise<ReadWarningStore> {
    const [repo, ...others] = workspace.repos.known;
    const isOneProject =
      repo && others.length === 0 && repo.roles.vaultFolder !== null && repo === workspace.repos.holder;
    const key =
      isOneProject && workspace.cache.isStored ? await orFailure(projectKey(workspace, repo)) : null;
    return new ReadWarningStore(workspace, key instanceof GitFailure ? null : key);
  }

  /** The warnings for an audited note, given by its path in the vault. */
  async forNote(path: string, now: Date): Promise<ReadWarnings | null> {
    const cached = this.cached(join(this.workspace.vault.root, path));
    const note = cached ? null : await this.workspace.notes.note(path);
    if (!note) return cached;
    const { judgeNote } = await import('../audit/judge');
    return this.saved(this.keepNote(await judgeNote(this.workspace, now, note)));
  }

  /** The warnings for any other file of the current repo, given by its absolute path. */
  async forDocument(file: string): Promise<ReadWarnings> {
    const cached = this.cached(realPath(file));
    if (cached) return cached;
    const { checkFiles } = await import('../../engine/check-files');
    const { report, files } = await checkFiles(this.workspace, {
      repo: this.workspace.repos.current,
      paths: [file],
      onlyLive: true,
    });
    return this.saved(
      this.keep(realPath(file), warningsOf(files[0]?.broken ?? [], report.unchecked.length === 0)),
    );
  }

  /** Keeps what a check of the whole project found, so that the reads which follow it need none. */
  keepAll(
    assessments: readonly Assessment[],
    documents: readonly CheckedFile[],
    unchecked: CheckReport['unchecked'],
  ): void {
    if (this.key === null) return;
    for (const assessment of assessments) this.keepNote(assessment);
    const incomplete = new Set(unchecked.map(({ path }) => path));
    for (const { note, path, broken } of documents)
      this.keep(join(this.workspace.vault.root, note.path), warningsOf(broken, !incomplete.has(path)));
    this.workspace.cache.save();
  }

  private cached(file: string): ReadWarnings | null {
    const entry = this.key === null ? undefined : this.table.get(contentKey(file));
    return entry?.key === this.key ? entry.warnings : null;
  }

  private keepNote({ note, finding, obstacles, facts }: Assessment): ReadWarnings {
    const warnings = warningsOf(finding.broken, obstacles.length === 0, finding);
    // A note may name a repo that the key does not cover.
    const isCovered = facts.placement.repo === this.workspace.repos.holder;
    return isCovered ? this.keep(join(this.workspace.vault.root, note.path), warnings) : warnings;
  }

  private keep(file: string, warnings: ReadWarnings): ReadWarnings {
    if (this.key !== null && warnings.isComplete && !this.cached(file))
      this.table.set(contentKey(file), { key: this.key, warnings });
    return warnings;
  }

  private saved(warnings: ReadWarnings): ReadWarnings {
    this.workspace.cache.save();
    return warnings;
  }
}
