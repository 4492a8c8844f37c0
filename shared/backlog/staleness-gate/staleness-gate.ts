import { shellQuote } from '../../base/shell';
import { resolve } from 'node:path';
import picomatch from 'picomatch/posix';
import { GuardError } from '../../base/errors';
import { realPath, isMarkdown } from '../../base/paths';
import { isInFuture } from '../state/doubts';
import type { Workspace } from '../../engine/workspace';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Obstacle } from '../../repo/git/obstacle';
import { localBranches } from '../../repo/git/refs';
import type { Repo } from '../../repo/git/repo';
import { HOUR } from '../../document/notes/dates';
import type { Note } from '../../document/notes/note';
import { documentAt, findNote } from '../../engine/notes/find';
import { DesignDocument } from './document';
import { editLines } from '../state/fixes';
import { writingFlags } from '../audit/fix-text';
import type { Diagnostic } from '../../references/diagnostic';
import { isCertain } from '../../references/diagnostic';

export interface GateInput {
  readonly doc: string;
  readonly resume?: boolean;
  readonly resume_if_branch?: string;
  readonly refine?: string;
  readonly max_age_hours?: number;
  readonly flavor?: string;
  readonly kind?: string;
}

export interface GateResult {
  /** The state in which the document was found. One that was then refined is still `stale` here. */
  readonly state: 'current' | 'stale' | 'skipped';
  /** The age in whole hours. It is null when the check was skipped before the age was known. */
  readonly age_hours: number | null;
  readonly newer_files: readonly string[];
  /** The lines that are known to be wrong. */
  readonly broken: readonly Diagnostic[];
  /** The refinement ran, and exited 0. */
  readonly refined: boolean;
  /** It is present when a refinement was run, and null when that was stopped or could not start. */
  readonly refine_exit_code?: number | null;
  readonly resumed: boolean;
  readonly max_age_hours: number;
  readonly kind: string;
  readonly flavor: string | null;
  /** The command that clears a stale document which is still right, or a sentence that names the lines to edit. */
  readonly fix: string | null;
  readonly warnings: readonly string[];
}

type Found = Partial<GateResult> & Pick<GateResult, 'state'>;

const MAX_AGE_HOURS = 24;

async function findDocument(workspace: Workspace, name: string): Promise<Note | null> {
  try {
    return (await documentAt(workspace, name)) ?? (await findNote(workspace, name));
  } catch (error) {
    if (error instanceof GuardError && error.type === 'NoteNotFound') return null;
    throw error;
  }
}

/** As in `git branch --list`, a `*` also matches a slash. */
async function hasBranch(repo: Repo | null, glob: string): Promise<boolean> {
  const branches = repo ? await orFailure(localBranches(repo.git)) : [];
  const matches = picomatch(glob, { bash: true, dot: true, nonegate: true });
  return !(branches instanceof GitFailure) && branches.some((branch) => matches(branch));
}

function unknown(what: string, { message, hint }: Pick<Obstacle, 'message' | 'hint'>): string {
  return `${what} cannot be determined: ${message}. ${hint}`;
}

function frontmatterWarnings(note: Note, now: Date): string[] {
  const isAhead = note.fields.timeKey === 'last_verified_at' && isInFuture(note, now.getTime());
  return [
    ...(note.damage ? [`${note.path}: ${note.damage.message}`] : []),
    ...note.problems
      .filter(({ field }) => /^(?:last_verified_at|source)/.test(field))
      .map(({ message }) => message),
    ...(isAhead ? ['last_verified_at is more than two days in the future, and does not count'] : []),
  ];
}

async function check(document: DesignDocument, maxAgeHours: number, now: Date): Promise<Found> {
  const warnings = frontmatterWarnings(document.note, now);
  const since = await orFailure(document.since(now));
  const { broken, obstacle: unchecked } = await document.references();
  const isWrong = broken.some(isCertain);
  for (const { line, message } of broken.filter((one) => !isCertain(one)))
    warnings.push(`line ${line} is likely wrong: ${message}`);
  if ('code' in since)
    return {
      state: isWrong ? 'stale' : 'skipped',
      broken,
      warnings: [...warnings, unknown('its age', since)],
    };
  const hours = Math.max(0, Math.floor((now.getTime() - since.time) / HOUR));
  const drift = await orFailure(document.drift(since));
  const { files, obstacle: unseen } = drift instanceof GitFailure ? { files: [], obstacle: drift } : drift;
  const obstacle = unseen ?? unchecked;
  if (obstacle) warnings.push(unknown('what changed since it', obstacle));
  else if (!(await document.repo()).repo && document.note.fields.sources.length === 0)
    warnings.push('no repo was found, so only its age was checked. Pass --repo PATH.');
  // Writing the label changed the document, which must not make it current.
  const isLabelled = document.note.fields.authority === 'stale_needs_review';
  if (isLabelled) warnings.push('it is labelled stale_needs_review');
  const state =
    hours > maxAgeHours || files.length > 0 || isWrong || isLabelled
      ? 'stale'
      : obstacle
        ? 'skipped'
        : 'current';
  return { state, age_hours: hours, newer_files: files, broken, warnings };
}

async function gate(workspace: Workspace, input: GateInput, maxAgeHours: number, now: Date): Promise<Found> {
  const { host, repos } = workspace;
  const { doc, resume, resume_if_branch: glob, refine } = input;
  if (resume) return { state: 'skipped', resumed: true };
  const note = await findDocument(workspace, doc);
  const document = note && new DesignDocument(workspace, note);
  if (glob && (await hasBranch(document ? (await document.repo()).repo : repos.main, glob)))
    return { state: 'skipped', resumed: true };
  if (!document) {
    const cause = { message: `${doc} was not found`, hint: 'Give its path, or the id of a note.' };
    return { state: 'skipped', warnings: [unknown('its age', cause)] };
  }
  const found = await check(document, maxAgeHours, now);
  if (found.state !== 'stale') return found;

  const isAsTyped = host.cwd !== null && realPath(resolve(host.cwd, doc)) === document.file;
  const path = isAsTyped ? doc.replace(/^-/, './-') : document.file;
  const broken = found.broken?.filter(isCertain) ?? [];
  const unrepairable = broken.filter(({ successor }) => successor === undefined);
  const verify = `obsx creation verify ${shellQuote(path)} ${broken.length > 0 ? '--repair ' : ''}--force ${writingFlags(workspace)}`;
  const fix = unrepairable.length > 0 ? editLines(unrepairable) : isMarkdown(path) ? verify : null;
  if (!refine?.trim() || !host.runProgram) return { ...found, fix };
  const { exitCode } = await host.runProgram(refine, { args: [path] });
  return { ...found, refined: exitCode === 0, refine_exit_code: exitCode, fix: exitCode === 0 ? null : fix };
}

/** Guards a design document before work starts on it: by its age, and by the code that changed since. */
export async function stalenessGate(workspace: Workspace, input: GateInput, now: Date): Promise<GateResult> {
  const { max_age_hours: maxAgeHours = MAX_AGE_HOURS, kind, flavor = null } = input;
  const { state, ...found } = await gate(workspace, input, maxAgeHours, now);
  return {
    state,
    age_hours: null,
    newer_files: [],
    broken: [],
    refined: false,
    resumed: false,
    max_age_hours: maxAgeHours,
    kind: kind?.trim() || 'TRD',
    flavor,
    fix: null,
    warnings: [],
    ...found,
  };
}
