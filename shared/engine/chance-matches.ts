import { groupBy } from '../base/collections';
import { tidyPath } from '../base/globs';
import type { LoggedCommit } from '../repo/git/change-log';
import { GitFailure, orFailure } from '../repo/git/git';
import { isAgentFile, isDocumentPath, isReusablePrompt } from '../document/genre/paths';
import { isSurelyPath } from '../rules/path/tokens';
import { ABSENT, isBreakage } from '../references/outcome';
import type { Breakage, Citation, Outcome, Outcomes } from '../references/outcome';
import type { RepoView } from '../references/repo-view';
import type { ReadSubject } from '../references/subject';

type Checked = readonly (readonly [Citation, Outcome])[];
type Test = 'anyProject' | 'otherCode' | 'installed';

/** A prompt of this length that is about the repo would name some path in it. */
const LONG_PROMPT = 1500;
/** One or two paths that never existed say nothing about a text, nor do a handful of names. */
const MIN_UNKNOWN_PATHS = 3;
const MIN_UNKNOWN_NAMES = 8;
/** Nobody writes this many pages for agents in one commit. */
const INSTALLED_PAGES = 30;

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

/** Whether a page for agents was only ever written by an installer, which brings many pages in one commit. */
async function wasInstalled(subject: ReadSubject, view: RepoView | null): Promise<boolean> {
  const path = view?.pathOf(subject) ?? '';
  const [folder] = /^\.[\w-]+\//.exec(path) ?? [];
  const past = view && folder !== undefined && isAgentFile(path) ? await orFailure(view.past()) : null;
  if (!past || past instanceof GitFailure) return false;
  const changes = past.log.changesTo(path);
  return changes.length > 0 && changes.every(({ commit }) => isInstallation(commit, folder ?? ''));
}

function isInstallation({ changes }: LoggedCommit, folder: string): boolean {
  const pages = changes.filter(({ path }) => isDocumentPath(path));
  const written = pages.filter(({ path, after }) => after !== null && path.startsWith(folder));
  // Pages that were only moved here are no new ones.
  return written.length - pages.filter(({ after }) => after === null).length >= INSTALLED_PAGES;
}

/** The tests that would show a breakage to be chance. There are none where history ties it to this repo. */
function testsFor({ reference: { kind, target } }: Citation, breakage: Breakage): Test[] {
  if (kind === 'name' || kind === 'value') return ['otherCode', 'installed'];
  if (kind === 'link' || kind === 'anchor') return breakage.removedBy ? [] : ['installed'];
  // This is a script that never existed, or a path that only fits the end of a former one.
  const isLoose = kind === 'command' ? breakage.status === 'missing' : breakage.target !== tidyPath(target);
  return isLoose ? ['anyProject', 'installed'] : [];
}

/**
 * Skills, commands and manuals are often copied from elsewhere, and then show another project. Where one of their
 * paths or names happens to look like one that this repo had, that is no fault. Nor is a link that came dead.
 */
export async function dropChanceMatches(outcomes: Outcomes, view: RepoView | null): Promise<void> {
  const suspects = [...outcomes].flatMap(([citation, outcome]) => {
    const tests = isBreakage(outcome) ? testsFor(citation, outcome) : [];
    return tests.length > 0 ? { citation, tests } : [];
  });
  if (suspects.length === 0) return;
  const bySubject = groupBy(outcomes, ([citation]) => citation.subject);
  for (const [subject, own] of groupBy(suspects, ({ citation }) => citation.subject)) {
    const checked = bySubject.get(subject) ?? [];
    const isChance = {
      anyProject: isForAnyProject(subject, checked),
      otherCode: isAboutOtherCode(subject, checked),
      installed: await wasInstalled(subject, view),
    };
    for (const { citation, tests } of own)
      if (tests.some((test) => isChance[test])) outcomes.set(citation, ABSENT);
  }
}
