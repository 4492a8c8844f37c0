import { join } from 'node:path';
import { inShortForm } from '../../../shared/base/shell';
import type { Workspace } from '../../../shared/engine/workspace';
import { pathWithin, realPath } from '../../../shared/base/paths';
import { lineAt, oneLine, shortSha, someOf } from '../../../shared/base/text';
import type { Affected } from '../../../shared/backlog/views/affected';
import { checkedRepo } from '../../../shared/engine/discover';
import { lineOfField } from '../../../shared/document/notes/note';
import type { Note } from '../../../shared/document/notes/note';
import { failsOn } from '../../../shared/backlog/state/acknowledged';
import { allFindings, isUrgent } from '../../../shared/backlog/state/finding';
import type { Finding, Reason, Report } from '../../../shared/backlog/state/finding';
import { REASONS } from '../reasons';
import type { RuleId } from '../reasons';
import type { Diagnostic } from '../../../shared/references/diagnostic';
import { failsCheck, isCertain, worstFirst } from '../../../shared/references/diagnostic';
import type { CheckData } from '../../../shared/engine/run-check';

/** Worst first. An error is what makes the command fail. */
export const LEVELS = ['error', 'warning', 'notice'] as const;
export type Level = (typeof LEVELS)[number];

/** The file that a problem is in. Its path is from the repo's root or, for a note that lives elsewhere, the vault's. */
export interface Place {
  readonly path: string;
  readonly isInRepo: boolean;
  readonly line?: number;
  /** Columns start at 1, and `end` is the one after the last character. */
  readonly columns?: { readonly start: number; readonly end: number };
}

/** One thing to point out to a CI system, in whichever format. Its texts are not yet escaped for any. */
export interface Problem {
  readonly level: Level;
  readonly title: string;
  readonly message: string;
  /** Null for a problem of the whole run. */
  readonly place: Place | null;
}

/** A problem that a rule found in a file. */
export interface RuleProblem extends Problem {
  readonly rule: RuleId;
  readonly place: Place;
  /** What in the file it is about, in words that stay the same when lines move or days pass. */
  readonly subject: string;
}

function placeOf(workspace: Workspace, file: string, fallback: string): Place {
  const repo = checkedRepo(workspace);
  const path = repo && pathWithin(repo.root, realPath(file));
  return { path: path ?? fallback, isInRepo: path !== null };
}

function brokenProblem(broken: Diagnostic, place: Place, level: Level): RuleProblem {
  const { code, line, column, text, message, removed_by: sha, successor, fingerprint, diff } = broken;
  const cause = sha === null ? '' : ` (since ${shortSha(sha)})`;
  // An annotation is one line, so it gets only the first changed lines of a diff.
  const edits = (diff?.match(/^[-+].*/gm) ?? []).map((edit) => `[${oneLine(edit, 100)}]`);
  const change = edits.length > 0 ? ` ${someOf(edits, 4)}` : '';
  const repair =
    successor === undefined
      ? ''
      : ` obsx repair${isCertain(broken) ? '' : ' --likely'} would write ${successor}`;
  return {
    rule: code,
    level,
    title: REASONS[code].title,
    message: `${isCertain(broken) ? '' : 'Likely: '}${message.replace(/\.$/, '')}${cause}.${repair}${change}`,
    place: { ...place, line, columns: { start: column, end: column + text.length } },
    subject: fingerprint,
  };
}

/** Agents' files come first, since a host may show only the first few problems. */
export function checkProblems(
  { broken, unchecked, fail_on: failOn }: CheckData,
  workspace: Workspace,
): RuleProblem[] {
  const root = (checkedRepo(workspace) ?? workspace.vault).root;
  return [
    ...worstFirst(broken).map((one) =>
      brokenProblem(
        one,
        placeOf(workspace, one.file, one.path),
        failsCheck(one, failOn) ? 'error' : 'warning',
      ),
    ),
    ...unchecked.map(({ path, reason, hint = '' }): RuleProblem => ({
      rule: 'unchecked',
      level: 'warning',
      title: REASONS.unchecked.title,
      message: `${reason}. ${hint}`,
      place: placeOf(workspace, join(root, path), path),
      subject: '',
    })),
  ];
}

function subjectOf(reason: Reason): string {
  if ('source' in reason) return reason.source;
  if ('field' in reason) return reason.field;
  if ('upstream' in reason) return reason.upstream;
  return ('name' in reason && reason.name) || '';
}

/** The line of the note that a reason is about, where there is one. */
function lineOf(reason: Reason, note: Note | null): number | undefined {
  if ('line' in reason) return reason.line ?? undefined;
  if (!note) return undefined;
  const subject = subjectOf(reason);
  if (subject !== '' && note.text.includes(subject)) return lineAt(note.text, note.text.indexOf(subject));
  if (reason.code === 'duplicate_id') return lineOfField(note, 'id') ?? undefined;
  if (!reason.code.includes('evidence')) return undefined;
  const { statusPlace } = note;
  return statusPlace?.kind === 'body'
    ? lineAt(note.text, statusPlace.span.start)
    : (lineOfField(note, 'status') ?? undefined);
}

function levelOf(finding: Finding, failOn: readonly string[]): Level {
  if (failOn.some((word) => failsOn(finding, word))) return 'error';
  return finding.state === 'stale' && !isUrgent(finding.impact) ? 'notice' : 'warning';
}

/** One problem for each broken reference of a note, and one for its other causes together. */
async function findingProblems(finding: Finding, workspace: Workspace, level: Level): Promise<RuleProblem[]> {
  const { id, path, state, broken, fix } = finding;
  const place = placeOf(workspace, join(workspace.vault.root, path), path);
  const problems = broken
    .filter(({ acknowledged }) => !acknowledged)
    .map((reference) =>
      brokenProblem(
        reference,
        place,
        isCertain(reference) || (level === 'error' && !broken.some(isCertain)) ? level : 'warning',
      ),
    );
  const isOnlyAge = ({ code }: Reason): boolean => ['too_old', 'expired', 'head_moved'].includes(code);
  const others = finding.reasons.filter(
    (reason) =>
      !('acknowledged' in reason) &&
      reason.code !== 'yaml_warning' &&
      !broken.some(({ code }) => code === reason.code),
  );
  const [first] = others;
  if (!first || (problems.length > 0 && others.every(isOnlyAge))) return problems;
  const causes = oneLine(others.map(({ message }) => message).join('; '), 600);
  return [
    ...problems,
    {
      rule: first.code,
      level,
      title: REASONS[first.code].title,
      message: `${id} is ${state}: ${causes}.${fix === null ? '' : ` Fix: ${inShortForm(fix)}`}`,
      place: { ...place, line: lineOf(first, await workspace.notes.note(path)) },
      subject: subjectOf(first),
    },
  ];
}

export async function auditProblems(
  report: Report & { readonly failed_on?: readonly string[] },
  workspace: Workspace,
): Promise<RuleProblem[]> {
  const failedOn = report.failed_on ?? [];
  const problems: RuleProblem[] = [];
  for (const finding of allFindings(report)) {
    const level = levelOf(finding, failedOn);
    const isQuiet = finding.state === 'fresh' || (finding.state === 'deprecated' && level !== 'error');
    if (!isQuiet && !finding.acknowledged)
      problems.push(...(await findingProblems(finding, workspace, level)));
  }
  return problems;
}

export function affectedProblems(notes: readonly Affected[], { repos }: Workspace): Problem[] {
  const vaultFolder = repos.main?.roles.vaultFolder ?? null;
  return notes.map(({ id, path, title, impact, touched }) => ({
    level: isUrgent(impact) ? 'warning' : 'notice',
    title: `Affected note (${impact})`,
    message: `${id} "${oneLine(title)}" (${path}): ${touched.map(({ message }) => message).join('; ')}`,
    // An annotation can only point at a file of the repo: the note if it is in there, else the code.
    place: {
      path: vaultFolder === null ? (touched[0]?.path ?? '') : [vaultFolder, path].filter(Boolean).join('/'),
      isInRepo: true,
    },
  }));
}
