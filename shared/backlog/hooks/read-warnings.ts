import { join } from 'node:path';
import type { Assessment } from '../audit/assessment';
import type { Workspace } from '../../engine/workspace';
import { contentKey } from '../../base/cache';
import type { CacheTable } from '../../base/cache';
import { realPath } from '../../base/paths';
import { projectStamp } from '../../engine/project/stamps';
import { GitFailure, orFailure } from '../../repo/git/git';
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

function warningsOf(broken: readonly Diagnostic[], isComplete: boolean, finding?: Finding): ReadWarnings {
  const words = finding && STATE_WORDS[finding.state];
  return {
    state: finding && words ? `${words}: ${causeLine(finding, 1)}` : null,
    broken: broken.map((one) => [one.line, one.acknowledged ? null : whatIsWrong(one)]),
    isComplete,
  };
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
      isOneProject && workspace.cache.isStored ? await orFailure(projectStamp(workspace, repo)) : null;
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
