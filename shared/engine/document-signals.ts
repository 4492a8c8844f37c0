import { groupBy } from '../base/collections';
import { tidyPath } from '../base/globs';
import { GitFailure, orFailure } from '../repo/git/git';
import { isAgentFile, isReusablePrompt, isEntryPage } from '../document/genre/paths';
import { isInEarlierVersion } from '../document/conventions/other-site';
import { manualTest } from '../rules/link/manual';
import { isCopiedPage } from '../rules/link/signals';
import { isSurelyPath } from '../rules/path/tokens';
import { isBreakage, withSignals } from '../references/outcome';
import type { Breakage, Citation, Outcome, Outcomes } from '../references/outcome';
import type { Reference } from '../references/reference';
import type { RepoView } from '../references/repo-view';
import type { ReadSubject } from '../references/subject';
import { chanceSignals } from './chance';
import { isKeptUp } from '../signals/genre';
import { isLongKept } from './long-kept';
import { findUnlinkedPages } from '../references/linked-pages';
import { isAboutDocument, SIGNALS } from '../signals/table';
import type { SignalId } from '../signals/table';
import { findBroken } from './diagnose';

type Checked = readonly (readonly [Citation, Outcome])[];
type Test = 'any-project' | 'other-code' | 'copied-page';

/** A prompt of this length that is about the repo would name some path in it. */
const LONG_PROMPT = 1500;
/** One or two paths that never existed say nothing about a text, nor do a handful of names. */
const MIN_UNKNOWN_PATHS = 3;
const MIN_UNKNOWN_NAMES = 8;

/** Whether the words around a reference already explain why the repo may lack it. */
const isWorded = (signals: readonly SignalId[] = []): boolean =>
  signals.some((id) => !isAboutDocument(id) && SIGNALS[id].weight !== 'caution');

/** Whether a prompt was written for any project: the paths that it names are mostly ones that this repo never had. */
function isForAnyProject({ note }: ReadSubject, checked: Checked): boolean {
  if (!isAgentFile(note.path) || !isReusablePrompt(note.path)) return false;
  const [known, unknown] = [new Set<string>(), new Set<string>()];
  for (const [{ reference }, outcome] of checked) {
    const { kind, target, signals } = reference;
    if (kind !== 'path' || isWorded(signals) || !isSurelyPath(target)) continue;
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
    const { kind, target, signals, isPlanned, isTentative } = reference;
    if (kind === 'name' && !isTentative && !isWorded(signals) && !isPlanned)
      (status === 'absent' ? unknown : known).add(target);
  }
  return unknown.size >= MIN_UNKNOWN_NAMES && unknown.size >= known.size * 2;
}

/** The tests that would show a breakage to be chance. There are none where history ties it to this repo. */
function testsFor({ reference: { kind, target } }: Citation, breakage: Breakage): Test[] {
  if (kind === 'name' || kind === 'value') return ['other-code'];
  if (kind === 'link' || kind === 'anchor') return breakage.removedBy ? [] : ['copied-page'];
  if (kind === 'glob') return [];
  // This is a script that never existed, or a path that only fits the end of a former one.
  const isLoose = kind === 'command' ? breakage.status === 'missing' : breakage.target !== tidyPath(target);
  return isLoose ? ['any-project'] : [];
}

/**
 * Gives a test of whether the reader has been told, further up the page, that a thing was removed. An `rm` in a fence
 * tells nothing of the sort, and a link is followed whatever the page says elsewhere.
 */
function bannerTest(checked: Checked): (reference: Reference) => boolean {
  const told = checked.flatMap(([{ reference }]) =>
    reference.signals?.includes('says-removed') && ['span', 'prose'].includes(reference.place)
      ? reference
      : [],
  );
  return ({ kind, target, start, signals }) =>
    !isWorded(signals) && told.some((one) => one.kind === kind && one.target === target && one.start < start);
}

/** Gives a test of whether a command of the page makes the file that is gone, or that had what is gone. */
function makingTest(checked: Checked): (citation: Citation, breakage: Breakage) => boolean {
  const made = new Set(
    checked.flatMap(([{ reference }]) => (reference.isWritten ? tidyPath(reference.target) : [])),
  );
  return ({ reference: { kind, target } }, breakage) =>
    kind !== 'link' && kind !== 'anchor' && (made.has(tidyPath(target)) || made.has(breakage.target));
}

/** A site gives every page a date. Any other page that has one, and no date of an update, tells of that day. */
function tellsOfItsDay({ note, isTask, isLive }: ReadSubject, isInManual: boolean): boolean {
  const isPaper = !isTask && !isLive && !isInManual && !isEntryPage(note.path) && !isKeptUp(note);
  return isPaper && note.fields.timeKey === 'date';
}

/** A task cites its issue and its dates as a matter of course, and a link is followed whatever its sentence tells of. */
function isInDatedSentence({ subject, reference: { kind, signals, isDated } }: Citation): boolean {
  return !!isDated && !subject.isTask && !isWorded(signals) && (kind === 'path' || kind === 'name');
}

/** Only a page that nothing else vouches for depends on being linked. */
function mustBeLinked({ note, isTask, isLive }: ReadSubject): boolean {
  return !isTask && !isLive && !isEntryPage(note.path) && !isKeptUp(note);
}

/** A link, a file or a script that a commit took away is wrong wherever it stands, unless its page is in doubt already. */
function speaksForItself({ subject, reference: { kind, target } }: Citation, breakage: Breakage): boolean {
  const isPlain = kind === 'path' ? /\w\.\w+$|\w\/\w/.test(target) : kind !== 'name' && kind !== 'value';
  return isPlain && !!breakage.removedBy && subject.signals.length === 0;
}

/**
 * Adds to each breakage the signals that only its whole document, or the whole repo, can give. Skills, commands and
 * manuals are often copied from elsewhere, and one of their paths or names may happen to look like one that this repo had.
 */
export async function addDocumentSignals(outcomes: Outcomes, view: RepoView | null): Promise<void> {
  const broken = groupBy(findBroken(outcomes), ({ subject }) => subject);
  if (broken.size === 0) return;
  const bySubject = groupBy(outcomes, ([citation]) => citation.subject);
  const unlinked =
    view && [...broken.keys()].some(mustBeLinked) ? await orFailure(findUnlinkedPages(view)) : null;
  const manualOf = view && (await orFailure(manualTest(view)));
  const isAnyRemoved = [...broken.values()].flat().some(({ breakage }) => breakage.removedBy);
  const history = view && isAnyRemoved ? await orFailure(view.past()) : null;
  const past = history instanceof GitFailure ? null : history;
  const present = view && (await orFailure(view.present()));
  const files = present instanceof GitFailure ? undefined : present?.files;
  for (const subject of broken.keys()) {
    await view?.repo.pace('Checking references', 0, 0);
    const checked = bySubject.get(subject) ?? [];
    const isInManual = !(manualOf instanceof GitFailure) && !!manualOf?.(subject);
    const page = { path: view?.pathOf(subject) ?? '', isInManual };
    const isChance = {
      'any-project': isForAnyProject(subject, checked),
      'other-code': isAboutOtherCode(subject, checked),
      'copied-page': isCopiedPage(checked, isInManual),
    };
    const isUnlinked = unlinked instanceof Set && mustBeLinked(subject) && unlinked.has(page.path);
    const isFrozen = isInManual && !subject.isLive && !!files && isInEarlierVersion(page.path, files);
    const isOfItsDay = tellsOfItsDay(subject, isInManual);
    const [isUnderBanner, isMadeByPage] = [bannerTest(checked), makingTest(checked)];
    for (const [citation, outcome] of checked) {
      if (!isBreakage(outcome)) continue;
      const signals: SignalId[] = testsFor(citation, outcome).filter((test) => isChance[test]);
      if (isUnlinked && !speaksForItself(citation, outcome)) signals.push('unlinked');
      if (isFrozen) signals.push('frozen-manual');
      if (past && isLongKept(citation, outcome, page, past.log)) signals.push('long-kept');
      if (past && files) signals.push(...chanceSignals(citation, outcome, page.path, past, files));
      if (isUnderBanner(citation.reference)) signals.push('page-says-removed');
      if (isInDatedSentence(citation)) signals.push('dated-sentence');
      if (isMadeByPage(citation, outcome)) signals.push('page-makes-it');
      if (isOfItsDay && outcome.removedBy && outcome.code !== 'broken_link') signals.push('paper-like');
      outcomes.set(citation, withSignals(outcome, signals));
    }
  }
}
