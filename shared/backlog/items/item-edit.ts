import { GuardError } from '../../base/errors';
import { didYouMean } from '../../base/suggest';
import { oneLine, shortSha } from '../../base/text';
import { placeNote } from '../../engine/placement';
import type { Workspace } from '../../engine/workspace';
import { editNote } from '../../document/notes/edit-status';
import type { Patch } from '../../document/notes/edit';
import { cannotRead } from '../../document/notes/fields';
import type { Note } from '../../document/notes/note';
import { COMMIT_FORMS, parseCommit, parsePullRequest, PR_FORMS } from '../../document/notes/identifiers';
import { appendToSection, readSectionList } from '../../document/notes/sections';
import { DONE_STATUSES, OPEN_STATUSES, stageOf } from '../../document/notes/status-words';
import { matchWord } from '../../document/notes/vocabulary';
import { isBad } from '../../repo/code/source-check';
import { Locator } from '../../repo/code/locate';
import { claimsDone } from '../writing/completion';
import { planClosing } from './closing';
import { ACCEPTANCE_HEADING } from './items';
import { spelledStatus } from '../writing/note-change';
import { pinNew, sourcesPatch } from '../writing/pinning';
import { commitPatch, repoPatch, resolveRevision } from '../writing/provenance';
import { otherRepoHint } from '../state/fixes';
import { whyAbsent } from '../state/completion';

/** What `backlog add` and `backlog update` can set. An empty text removes a key. */
export interface ItemFields {
  readonly title?: string;
  readonly status?: string;
  readonly priority?: string;
  readonly repos?: readonly string[];
  readonly work_type?: string;
  readonly owner?: string;
  readonly next_action?: string;
  readonly acceptance?: readonly string[];
  readonly blocker?: readonly string[];
  readonly depends_on?: readonly string[];
  readonly urgency?: number;
  readonly impact?: number;
  readonly confidence?: number;
  readonly authority_level?: string;
  readonly source_repo?: string;
  readonly source_commit?: string;
  readonly source_pr?: string;
  readonly because?: string;
  readonly source?: readonly string[];
  readonly superseded_by?: string;
  readonly ready_for_agent?: boolean;
  readonly needs_decision?: boolean;
}

export interface ItemEdit {
  readonly patch: Patch;
  readonly editBody: (text: string) => string;
  readonly warnings: string[];
  /** Where there are several repos, the commit that was given, with its repo. `HEAD` may be another than was meant. */
  readonly recorded?: string;
}

const TEXT_KEYS = [
  'title',
  'status',
  'priority',
  'work_type',
  'owner',
  'next_action',
  'authority_level',
  'source_repo',
  'source_pr',
  'superseded_by',
] as const;

function plainPatch(fields: ItemFields): Patch {
  const { urgency, impact, confidence, ready_for_agent, needs_decision } = fields;
  const list = (items: readonly string[] | undefined): string[] | undefined =>
    items?.filter((item) => item.trim() !== '');
  return {
    ...Object.fromEntries(TEXT_KEYS.map((key) => [key, fields[key] === '' ? null : fields[key]])),
    ...{ repos: list(fields.repos), blockers: list(fields.blocker), dependencies: list(fields.depends_on) },
    ...{ urgency, impact, confidence, ready_for_agent, needs_decision },
  };
}

function addAcceptance(text: string, criteria: readonly string[] = []): string {
  const known = readSectionList(text, ACCEPTANCE_HEADING);
  const added = criteria
    .map((criterion) => oneLine(criterion, Infinity))
    .filter((line) => line && !known.includes(line));
  return appendToSection(
    text,
    ACCEPTANCE_HEADING,
    added.map((line) => `- [ ] ${line}`),
  );
}

function statusWarnings({ settings }: Workspace, status: string | undefined): string[] {
  if (!status || stageOf(status, settings.statuses) !== 'open' || matchWord(status, OPEN_STATUSES)) return [];
  return [
    `the status "${oneLine(status, 40)}" counts as open.${didYouMean(status, [...OPEN_STATUSES, ...DONE_STATUSES, 'archived'])}`,
  ];
}

/** On an open note nothing else would say that these are no references; on a done one the gate does. */
function checkReferences(note: Note, fields: ItemFields): void {
  const { commit, pr } = note.fields;
  const fail = (flag: string, typed: string, forms: string): never => {
    throw new GuardError(
      'UsageError',
      cannotRead(flag, typed, forms),
      'Check its spelling, or run git fetch.',
    );
  };
  if (fields.source_commit && commit && !parseCommit(commit))
    fail('--source-commit', commit, `a git revision, ${COMMIT_FORMS}`);
  if (fields.source_pr && pr && !parsePullRequest(pr)) fail('--source-pr', pr, PR_FORMS);
}

async function newSources(workspace: Workspace, note: Note, entries: readonly string[] = []): Promise<Patch> {
  const added = entries.filter((entry) => !note.fields.sources.includes(entry));
  if (added.length === 0) return {};
  const fields = { ...note.fields, sources: [...note.fields.sources, ...added] };
  const { repo } = await placeNote(workspace.repos, { ...note, fields });
  const locator = new Locator(workspace);
  const pins = new Map<string, string>();
  for (const entry of added) pins.set(entry, await pinNew(locator, note, repo, entry));
  const sources = await Promise.all(added.map((entry) => locator.locate(entry, repo, note.path)));
  const isInRepo = sources.some((source) => source && !isBad(source) && source.workTree.repo === repo);
  return { ...(isInRepo && repoPatch(note, repo)), ...sourcesPatch(note, { added, pins }) };
}

/** Turns fields into an edit of a note. A completion goes through the gate here, so no caller can skip it. */
export async function planItemEdit(workspace: Workspace, note: Note, fields: ItemFields): Promise<ItemEdit> {
  const status = fields.status && (await spelledStatus(workspace, note, fields.status));
  let patch = plainPatch({ ...fields, status });
  const edited = (): Note => workspace.notes.parse(note.path, editNote(note, patch));
  const warnings = statusWarnings(workspace, fields.status);
  const isDone = claimsDone(workspace, edited());

  let recorded: string | undefined;
  if (fields.source_commit === '') patch = { ...patch, source_commit: null, baseline_commit: null };
  else if (fields.source_commit !== undefined) {
    const asked = { ...edited(), stage: note.stage };
    const { commit, repo, foreign } = await resolveRevision(workspace, asked, fields.source_commit);
    if (foreign)
      throw new GuardError(
        isDone ? 'CompletionRefused' : 'UsageError',
        whyAbsent(`commit ${shortSha(commit)}`, foreign),
        otherRepoHint(foreign.foundIn),
      );
    patch = { ...patch, ...commitPatch(edited(), repo, commit), baseline_commit: isDone ? null : undefined };
    if (repo && workspace.repos.areSeveral) recorded = `${repo.name} commit ${shortSha(commit)}`;
    if (!repo && !isDone) warnings.push(`commit ${commit} was not found in any known repo`);
  }
  if (!isDone) checkReferences(edited(), fields);
  patch = { ...patch, ...(await newSources(workspace, edited(), fields.source)) };

  const closing = await planClosing(workspace, note, edited(), fields);
  patch = { ...patch, ...closing.patch };
  warnings.push(...closing.warnings);
  return { patch, editBody: (text) => addAcceptance(text, fields.acceptance), warnings, recorded };
}
