import { groupBy } from '../base/collections';
import { tidyPath } from '../base/globs';
import { isAgentFile } from './document-paths';
import { isSurelyPath } from './extract/paths';
import { ABSENT, isBreakage } from './outcome';
import type { Breakage, Citation, Outcome, Outcomes } from './outcome';
import type { ReadSubject } from './subject';

const REUSABLE_PROMPT = /\/(?:skills|commands|agents|prompts|workflows)\//;
/** A prompt of this length that is about the repo would name some path in it. */
const LONG_PROMPT = 1500;
/** One or two paths that never existed say nothing about a text. */
const MIN_UNKNOWN_PATHS = 3;

/** Whether a prompt was written for any project: the paths that it names are mostly ones that this repo never had. */
function isForAnyProject({ note }: ReadSubject, checked: readonly (readonly [Citation, Outcome])[]): boolean {
  if (!isAgentFile(note.path) || !REUSABLE_PROMPT.test(note.path)) return false;
  const [known, unknown] = [new Set<string>(), new Set<string>()];
  for (const [{ reference }, outcome] of checked) {
    const { kind, target, exemption } = reference;
    if (kind !== 'path' || exemption || !isSurelyPath(target)) continue;
    if (outcome.status === 'absent') unknown.add(target);
    else if (/\/./.test(target) && !target.startsWith('.')) known.add(target);
  }
  return known.size === 0
    ? note.text.length > LONG_PROMPT
    : unknown.size >= MIN_UNKNOWN_PATHS && unknown.size > known.size;
}

/** A script that never existed, or a path that only fits the end of a former one. */
function mayBeChance({ reference: { kind, target } }: Citation, breakage: Breakage): boolean {
  if (kind === 'command') return breakage.status === 'missing';
  return kind === 'path' && breakage.target !== tidyPath(target);
}

/**
 * Skills and commands are often copied from elsewhere, and then show a made-up project. Where one of their paths
 * happens to look like one that this repo had, that is no fault.
 */
export function dropChanceMatches(outcomes: Outcomes): void {
  const suspects = new Set(
    [...outcomes].flatMap(([citation, outcome]) =>
      isBreakage(outcome) && mayBeChance(citation, outcome) ? [citation.subject] : [],
    ),
  );
  if (suspects.size === 0) return;
  for (const [subject, checked] of groupBy(outcomes, ([citation]) => citation.subject)) {
    if (!suspects.has(subject) || !isForAnyProject(subject, checked)) continue;
    for (const [citation, outcome] of checked)
      if (isBreakage(outcome) && mayBeChance(citation, outcome)) outcomes.set(citation, ABSENT);
  }
}
