import { groupBy } from '../base/collections';
import { tidyPath } from '../base/globs';
import { GitFailure, orFailure } from '../git/git';
import { isDocumentPath, isReusablePrompt } from './document-paths';
import { isSurelyPath } from './extract/paths';
import { ABSENT, isBreakage } from './outcome';
import type { Breakage, Citation, Outcome, Outcomes } from './outcome';
import type { RepoView } from './repo-view';
import type { ReadSubject } from './subject';

type Checked = readonly (readonly [Citation, Outcome])[];

/** A prompt of this length that is about the repo would name some path in it. */
const LONG_PROMPT = 1500;
/** One or two paths that never existed say nothing about a text, nor do a handful of names. */
const MIN_UNKNOWN_PATHS = 3;
const MIN_UNKNOWN_NAMES = 8;
/** Nobody writes this many pages of skills in one commit. */
const PAGES_OF_INSTALLED_SKILLS = 30;

/** Whether a prompt was written for any project: the paths that it names are mostly ones that this repo never had. */
function isForAnyProject({ note }: ReadSubject, checked: Checked): boolean {
  if (!isReusablePrompt(note.path)) return false;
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

/** Whether a document describes other code: two thirds of the names that it quotes are not known here. */
function isAboutOtherCode({ isTask }: ReadSubject, checked: Checked): boolean {
  const [known, unknown] = [new Set<string>(), new Set<string>()];
  for (const [{ reference }, { status }] of isTask ? [] : checked) {
    const { kind, target, exemption, isPlanned } = reference;
    if (kind === 'name' && !exemption && !isPlanned) (status === 'absent' ? unknown : known).add(target);
  }
  return unknown.size >= MIN_UNKNOWN_NAMES && unknown.size >= known.size * 2;
}

/** Whether a page of a skill came with many others, and has not been touched since. */
async function wasInstalled(subject: ReadSubject, view: RepoView | null): Promise<boolean> {
  const [skills] = /^\.[\w-]+\/skills\//.exec(view?.pathOf(subject) ?? '') ?? [];
  const past = view && skills !== undefined ? await orFailure(view.past()) : null;
  if (!view || !past || past instanceof GitFailure) return false;
  const [arrival, ...others] = past.log.changesTo(view.pathOf(subject) ?? '');
  if (!arrival || others.length > 0) return false;
  const pages = arrival.commit.changes.filter(({ path }) => isDocumentPath(path));
  const added = pages.filter(({ path, before }) => before.length === 0 && path.startsWith(skills ?? ''));
  // Pages that were only moved here are no new ones.
  return added.length - pages.filter(({ after }) => after === null).length >= PAGES_OF_INSTALLED_SKILLS;
}

/** The test that shows a breakage to be chance. Null where history ties it to this repo, whatever the text is. */
function testFor(
  { reference: { kind, target } }: Citation,
  breakage: Breakage,
): 'anyProject' | 'otherCode' | 'installed' | null {
  if (kind === 'name' || kind === 'value') return 'otherCode';
  if (kind === 'link' || kind === 'anchor') return breakage.removedBy ? null : 'installed';
  // This is a script that never existed, or a path that only fits the end of a former one.
  const isLoose = kind === 'command' ? breakage.status === 'missing' : breakage.target !== tidyPath(target);
  return isLoose ? 'anyProject' : null;
}

/**
 * Skills, commands and manuals are often copied from elsewhere, and then show another project. Where one of their
 * paths or names happens to look like one that this repo had, that is no fault. Nor is a link that came dead.
 */
export async function dropChanceMatches(outcomes: Outcomes, view: RepoView | null): Promise<void> {
  const suspects = [...outcomes].flatMap(([citation, outcome]) => {
    const test = isBreakage(outcome) ? testFor(citation, outcome) : null;
    return test ? { citation, test } : [];
  });
  if (suspects.length === 0) return;
  const bySubject = groupBy(outcomes, ([citation]) => citation.subject);
  for (const [subject, own] of groupBy(suspects, ({ citation }) => citation.subject)) {
    const checked = bySubject.get(subject) ?? [];
    const isChance = {
      anyProject: isForAnyProject(subject, checked),
      otherCode: isAboutOtherCode(subject, checked),
      installed: own.some(({ test }) => test === 'installed') && (await wasInstalled(subject, view)),
    };
    for (const { citation, test } of own) if (isChance[test]) outcomes.set(citation, ABSENT);
  }
}
