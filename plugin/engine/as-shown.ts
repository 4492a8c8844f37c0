import { judgeNotes } from '../../shared/backlog/audit/judge';
import type { Finding } from '../../shared/backlog/state/finding';
import { GuardError } from '../../shared/base/errors';
import { findNotes } from '../../shared/engine/notes/find';
import type { Workspace } from '../../shared/engine/workspace';
import type { Diagnostic } from '../../shared/references/diagnostic';

// A press agrees to what was on the screen. These functions tell whether that is still how things are.

export function changedMeanwhile(): GuardError {
  return new GuardError(
    'WriteConflict',
    'the notes or the code changed meanwhile, so nothing was written',
    '',
  );
}

/** All that a card says of a diagnostic, but for its place. */
export function contentKeyOf(diagnostic: Diagnostic): string {
  const { path, text, fingerprint, confidence, successor, guess, removed_by: sha, diff } = diagnostic;
  return JSON.stringify([path, text, fingerprint, confidence, successor, guess, sha, diff]);
}

/** The diagnostic that was shown, as a later check has it. Its line may have moved or been edited, but not both. */
export function findAgain(shown: Diagnostic, current: readonly Diagnostic[]): Diagnostic {
  const key = contentKeyOf(shown);
  const alike = current.filter((one) => contentKeyOf(one) === key);
  const unedited = alike.filter(({ line_text: text }) => text === shown.line_text);
  const candidates = unedited.length > 0 ? unedited : alike.filter(({ line }) => line === shown.line);
  const distance = (one: Diagnostic, along: 'line' | 'column'): number => Math.abs(one[along] - shown[along]);
  const [nearest] = candidates.sort(
    (a, b) => distance(a, 'line') - distance(b, 'line') || distance(a, 'column') - distance(b, 'column'),
  );
  if (!nearest) throw changedMeanwhile();
  return nearest;
}

/** The findings of some notes as they are now, with the notes' texts. */
export async function judgeAgain(
  workspace: Workspace,
  paths: readonly string[],
): Promise<Awaited<ReturnType<typeof judgeNotes>>['assessments']> {
  return (await judgeNotes(workspace, new Date(), await findNotes(workspace, paths))).assessments;
}

/** Age is left out, since its message changes by itself. */
function causesIn({ reasons, touched, broken }: Finding): string[] {
  const told = reasons.filter(({ code }) => code !== 'too_old');
  return [...told, ...touched, ...broken].map(({ message }) => message);
}

/** Throws if one of these notes has a cause that it did not have when it was shown. */
export async function assertNoNewCause(workspace: Workspace, shown: readonly Finding[]): Promise<void> {
  const before = new Map(shown.map((finding) => [finding.path, new Set(causesIn(finding))]));
  for (const { finding } of await judgeAgain(workspace, [...before.keys()]))
    if (causesIn(finding).some((cause) => !before.get(finding.path)?.has(cause))) throw changedMeanwhile();
}
