import type { Note } from '../document/notes/note';
import type { Diagnostic, Explained } from '../references/diagnostic';
import type { Drift } from '../references/drift';
import type { Subject } from '../references/subject';
import type { Obstacle } from '../repo/git/obstacle';
import type { Repo } from '../repo/git/repo';
import type { RevisionName } from '../repo/git/revision';
import { isClosed } from '../signals/genre';
import type { SignalId } from '../signals/table';
import { Acknowledgements, markBroken } from './acknowledgements';
import { checkReferences } from './check';
import { checkedRepo, discover } from './discover';
import type { Candidate } from './discover';
import { placeNotes } from './placement';
import type { Workspace } from './workspace';
import { pathWithin } from '../base/paths';
import { once } from '../base/once';
import { readNotOnDisk } from './not-on-disk';
import type { Coverage } from '../references/coverage';

export interface PassedOver {
  readonly path: string;
  readonly reason: string;
}

export interface CheckReport {
  /** How many files were checked, and how many references in them. */
  readonly checked: number;
  readonly references: number;
  /** In the order of path, line and column. */
  readonly broken: readonly Diagnostic[];
  /** The broken references that were acknowledged. They are not in `broken`. */
  readonly acknowledged: readonly Diagnostic[];
  /** The files in which something could not be checked. */
  readonly unchecked: readonly (PassedOver & { readonly hint?: string })[];
  /** The files that were left out on purpose, such as records and templates. An explained one has its signals. */
  readonly skipped: readonly (PassedOver & { readonly signals?: readonly SignalId[] })[];
}

export interface CheckInput {
  /** Files, folders, or ids of notes. Without any, all live Markdown is checked. */
  readonly paths?: readonly string[];
  /** The repo whose Markdown to check, in place of the usual one. */
  readonly repo?: Repo | null;
  /** The state of that repo in which references must hold. The default is the work tree. */
  readonly after?: RevisionName;
  /** Look only at the files that pass this test. */
  readonly only?: (candidate: Candidate) => boolean;
  /** Leave out records and templates even where `paths` names them, as a hook must. */
  readonly onlyLive?: boolean;
  /** Texts that are not saved yet, by their path in the vault. They stand in for the stored files. */
  readonly unsaved?: ReadonlyMap<string, string>;
  /** Picks the files for which every reference is to be listed with its result. */
  readonly explains?: (candidate: Candidate) => boolean;
}

/** One file that was checked. The `path` of each broken reference is that of the report. Acknowledged ones are among them. */
export interface CheckedFile {
  readonly note: Note;
  readonly path: string;
  readonly candidate: Candidate;
  readonly broken: readonly Diagnostic[];
  readonly obstacle: Obstacle | null;
  /** The repo that it is about. */
  readonly repo: Repo | null;
  /** Left out where no verdict can be about it. */
  readonly coverage: Coverage | undefined;
}

export interface Checked {
  readonly report: CheckReport;
  readonly files: readonly CheckedFile[];
  readonly explained: readonly Explained[];
}

/** A report names these as they are, and calls a file that is left out for any other signal a `record`. */
const NAMED_REASONS: readonly SignalId[] = ['excluded', 'generated', 'vendored', 'fixture', 'template'];

/** A reference that a reader settled after it was weighed, as a review does, is explained as settled. */
function explainedIn({ explained, broken }: Drift, path: string): Explained[] {
  const keyOf = ({ line, column, kind }: Explained | Diagnostic): string => `${line} ${column} ${kind}`;
  const reported = new Set(broken.map(keyOf));
  return explained.map((one) =>
    one.result === 'likely' && !reported.has(keyOf(one))
      ? { ...one, path, result: 'hidden', signals: [...one.signals, 'settled'] }
      : { ...one, path },
  );
}

/** A file is about the repo that is being checked, unless it is a note of the vault or names its repo. */
function isDocumentOf(repo: Repo, { file, notePath, isAudited }: Candidate, { fields }: Note): boolean {
  const isOnlyInVault = !notePath.startsWith('../') && pathWithin(repo.root, file) === null;
  return fields.repo === null && !isAudited && !isOnlyInVault;
}

/** Checks some files, each of which is about `repo` unless it is a note that belongs to another. */
export async function checkCandidates(
  workspace: Workspace,
  repo: Repo | null,
  candidates: readonly Candidate[],
  { after, onlyLive, unsaved, explains }: CheckInput,
): Promise<Checked> {
  const skipped: CheckReport['skipped'][number][] = [];
  const unchecked: CheckReport['unchecked'][number][] = [];
  const leaveOut = (candidate: Candidate, signals: readonly SignalId[]): void => {
    const reason = signals.find((id) => NAMED_REASONS.includes(id)) ?? 'record';
    skipped.push({ path: candidate.path, reason, ...(explains?.(candidate) && { signals }) });
  };
  const read: { candidate: Candidate; note: Note; isLive: boolean }[] = [];
  const notOnDisk = once(() => readNotOnDisk(workspace, repo, candidates));
  for (const [index, candidate] of candidates.entries()) {
    const { path, notePath, leftOut } = candidate;
    await workspace.pace('Reading files', index, candidates.length);
    const isLive = candidate.isNamed && !onlyLive;
    if (leftOut !== null && !isLive) {
      leaveOut(candidate, [leftOut]);
      continue;
    }
    const text = unsaved?.get(notePath);
    const stored =
      text === undefined ? await workspace.notes.note(notePath) : workspace.notes.parse(notePath, text);
    const note = stored ?? (await notOnDisk()).get(candidate);
    if (!note) continue;
    // Frontmatter that cannot be read hides nothing of the text below it.
    const isUnreadable = !!note.damage && (note.text === '' || note.text.includes('\0'));
    if (!isLive && isClosed(note)) leaveOut(candidate, ['closed']);
    else if (!isLive && note.fields.policy !== 'repo-commit')
      skipped.push({ path, reason: `staleness_policy: ${note.fields.policy}` });
    else if (isUnreadable) unchecked.push({ path, reason: note.damage?.message ?? '' });
    else read.push({ candidate, note, isLive });
  }

  const placements = await placeNotes(
    workspace.repos,
    read.map(({ note }) => note),
  );
  const subjects = read.map(({ candidate, note, isLive }, index): Subject => {
    const placement =
      repo && isDocumentOf(repo, candidate, note) ? { repo, obstacle: null } : placements[index];
    const { isTask } = candidate;
    const isExplained = explains?.(candidate);
    return {
      note,
      isTask,
      isLive,
      isExplained,
      repo: placement?.repo ?? null,
      obstacle: placement?.obstacle,
    };
  });
  const comparisons = repo && after ? new Map([[repo, { after }]]) : undefined;
  const drifts = await checkReferences(workspace, subjects, { comparisons, withOtherRepos: true });

  const acknowledgements = await Acknowledgements.read(workspace);
  const files: CheckedFile[] = [];
  const explained: Explained[][] = [];
  let references = 0;
  read.forEach(({ candidate, note }, index) => {
    const { path, file } = candidate;
    const drift = drifts[index] as Drift;
    const { obstacle } = drift;
    explained.push(explainedIn(drift, path));
    if (drift.isRecord) return leaveOut(candidate, drift.signals);
    references += drift.referenceCount;
    if (obstacle) unchecked.push({ path, reason: obstacle.message, hint: obstacle.hint });
    const isKnown = acknowledgements.testFor(note);
    const marked = isKnown ? drift.broken.map((one) => markBroken(one, isKnown)) : drift.broken;
    files.push({
      note,
      path,
      candidate,
      obstacle,
      repo: subjects[index]?.repo ?? null,
      coverage: drift.review?.coverage,
      broken: marked.map((one) => ({ ...one, path, file })),
    });
  });
  const all = files.flatMap((file) => file.broken);
  const broken = all.filter((one) => !one.acknowledged);
  const acknowledged = all.filter((one) => one.acknowledged);
  return {
    report: { checked: files.length, references, broken, acknowledged, unchecked, skipped },
    files,
    explained: explained.flat(),
  };
}

/** The linter: the broken references in a repo's live Markdown, and in the vault's notes. */
export async function checkFiles(workspace: Workspace, input: CheckInput = {}): Promise<Checked> {
  const { paths = [], repo = checkedRepo(workspace), only = () => true, after } = input;
  const found = await discover(workspace, repo, paths, after?.kind === 'index' ? after.indexFile : undefined);
  return checkCandidates(workspace, repo, found.filter(only), input);
}
