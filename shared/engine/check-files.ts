import { Acknowledgements, markBroken } from './acknowledgements';
import { placeNotes } from './placement';
import type { Workspace } from './workspace';
import type { Repo } from '../repo/git/repo';
import type { Note } from '../document/notes/note';
import { checkReferences } from './check';
import type { Comparison } from './check';
import { isRecordPath } from '../document/genre/records';
import type { Subject } from '../references/subject';
import { checkedRepo, discover } from './discover';
import type { Candidate } from './discover';
import type { Diagnostic } from '../references/diagnostic';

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
  /** The files that were left out on purpose, such as records and templates. */
  readonly skipped: readonly PassedOver[];
}

export interface CheckInput extends Comparison {
  /** Files, folders, or ids of notes. Without any, all live Markdown is checked. */
  readonly paths?: readonly string[];
  /** The repo whose Markdown to check, in place of the usual one. */
  readonly repo?: Repo | null;
  /** Look only at the files that pass this test. */
  readonly only?: (candidate: Candidate) => boolean;
  /** Leave out records and templates even where `paths` names them, as a hook must. */
  readonly onlyLive?: boolean;
  /** Texts that are not saved yet, by their path in the vault. They stand in for the stored files. */
  readonly unsaved?: ReadonlyMap<string, string>;
}

/** One file that was checked. The `path` of each broken reference is that of the report. Acknowledged ones are among them. */
export interface CheckedFile {
  readonly note: Note;
  readonly path: string;
  readonly broken: readonly Diagnostic[];
}

/** Why a note's own frontmatter keeps it from being checked. */
function whyNotLive({ stage, fields }: Note): string | null {
  if (stage !== 'open' || fields.authority === 'deprecated' || fields.supersededBy.length > 0)
    return 'record';
  return fields.policy === 'repo-commit' ? null : `staleness_policy: ${fields.policy}`;
}

/** The linter: the broken references in a repo's live Markdown, and in the vault's notes. */
export async function checkFiles(
  workspace: Workspace,
  input: CheckInput = {},
): Promise<{ report: CheckReport; files: CheckedFile[] }> {
  const { paths = [], onlyLive, unsaved, after, since } = input;
  const { repo = checkedRepo(workspace), only = () => true } = input;
  const candidates = (await discover(workspace, repo, paths)).filter(only);
  const skipped: PassedOver[] = [];
  const unchecked: CheckReport['unchecked'][number][] = [];
  const live: { candidate: Candidate; note: Note; isTask: boolean; isLive: boolean }[] = [];
  for (const [index, candidate] of candidates.entries()) {
    const { path, notePath } = candidate;
    await workspace.pace('Reading files', index, candidates.length);
    const isLive = candidate.isNamed && !onlyLive;
    const isTask = candidate.isAudited && workspace.kindOf(notePath) === 'task';
    const byPath = isLive ? null : (candidate.skip ?? (isRecordPath(path, isTask) ? 'record' : null));
    const text = unsaved?.get(notePath);
    const note =
      byPath !== null
        ? null
        : text === undefined
          ? await workspace.notes.note(notePath)
          : workspace.notes.parse(notePath, text);
    const reason = byPath ?? (note && !isLive ? whyNotLive(note) : null);
    // Frontmatter that cannot be read hides nothing of the text below it.
    const isUnreadable = !!note?.damage && (note.text === '' || note.text.includes('\0'));
    if (reason !== null) skipped.push({ path, reason });
    else if (isUnreadable) unchecked.push({ path, reason: note?.damage?.message ?? '' });
    else if (note) live.push({ candidate, note, isTask, isLive });
  }

  const placements = await placeNotes(
    workspace.repos,
    live.map(({ note }) => note),
  );
  const subjects = live.map(({ candidate, note, isTask, isLive }, index): Subject => {
    const isAboutThisRepo =
      note.fields.repo === null && (!candidate.isAudited || repo?.roles.vaultFolder !== null);
    const placement = repo && isAboutThisRepo ? { repo, obstacle: null } : placements[index];
    return { note, isTask, isLive, repo: placement?.repo ?? null, obstacle: placement?.obstacle };
  });
  const comparisons =
    repo && (after || since !== undefined) ? new Map([[repo, { after, since }]]) : undefined;
  const drifts = await checkReferences(workspace, subjects, { comparisons });

  const acknowledgements = await Acknowledgements.read(workspace.vault);
  const files: CheckedFile[] = [];
  let references = 0;
  live.forEach(({ candidate, note }, index) => {
    const { path, file } = candidate;
    const drift = drifts[index];
    if (!drift || drift.isRecord) return void skipped.push({ path, reason: 'record' });
    references += drift.referenceCount;
    if (drift.obstacle) unchecked.push({ path, reason: drift.obstacle.message, hint: drift.obstacle.hint });
    const isKnown = acknowledgements.testFor(note);
    const marked = isKnown ? drift.broken.map((one) => markBroken(one, isKnown)) : drift.broken;
    files.push({ note, path, broken: marked.map((one) => ({ ...one, path, file })) });
  });
  const all = files.flatMap((file) => file.broken);
  const broken = all.filter((one) => !one.acknowledged);
  const acknowledged = all.filter((one) => one.acknowledged);
  return { report: { checked: files.length, references, broken, acknowledged, unchecked, skipped }, files };
}
