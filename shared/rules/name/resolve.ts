import { getOrAdd } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import { differsByWords } from '../../base/text';
import type { DeclarationChange } from '../../repo/code/declaration-history';
import { moduleNameOf } from '../../repo/code/file-index';
import { hasBorrowedKeys, isTest, isData } from '../../repo/code/file-kinds';
import type { LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import { isReusablePrompt, isPlanPath } from '../../document/genre/paths';
import { isHyphenated, looksLikeCode, ownVariablesIn } from './tokens';
import { askAboutAbsent } from '../../references/absent-names';
import { followMoves } from '../../references/moves';
import { projectNames, submoduleTest } from '../../references/not-ours';
import { ABSENT, goneOrMoved, HOLDS, uncheckedIn, excused } from '../../references/outcome';
import type { Citation, Outcomes } from '../../references/outcome';
import type { Past, RepoView } from '../../references/repo-view';
import { manualTest } from '../link/manual';
import { findModuleRemoval, readDeclaredNames, versionAtMention } from './losses';
import type { NameSuccessor } from './swaps';
import { followRenames } from './renames';
import { lastRemoval, lookBack, timesInARow, timesRemoved, timingSignals } from '../../references/timing';
import type { SignalId } from '../../signals/table';

/** A name that more tests than this use belongs to the tests. */
const MAX_TESTS_LEFT_BEHIND = 3;
const SHELL_SCRIPT = /\.(?:ba|z)?sh$|(?:^|\/)Makefile$/;

/**
 * Whether a declaration can be the one that a mention meant. Keys are plain words that many programs share, so those
 * of another tool's settings do not count, and none counts for a prompt, which may set out a reply of its own.
 */
function wasOwn({ form, path, name }: DeclarationChange, { subject }: Citation): boolean {
  const isKey = form === 'field' && name !== name.toUpperCase();
  return !isKey || !(hasBorrowedKeys(path) || isReusablePrompt(subject.note.path));
}

const mayNameModule = (word: string): boolean => looksLikeCode(word) || isHyphenated(word);

/** Whether a note may be asking for a name, and not quoting it. The code in a task or a plan is often a sketch. */
function mayAskFor({ subject, reference }: Citation): boolean {
  const isSketch = reference.place === 'fence' && (subject.isTask || isPlanPath(subject.note.path));
  return isSketch || !!reference.isPlanned;
}

/** An environment variable, or a key in a file of settings. A dependency or another tool may read it now. */
function isOnlyAString({ form, name, path }: DeclarationChange): boolean {
  const isVariable = name === name.toUpperCase() && (form === 'field' || SHELL_SCRIPT.test(path));
  return isVariable || (form !== 'function' && isData(path));
}

/**
 * A name that keeps its prefix, or only gains or loses words, where the code reads it is the project's own.
 * `OPENAI_KEY` may give way to another's, and a prefix that was dropped may be put back by a library.
 */
function isRespelt(name: string, next: NameSuccessor | undefined): boolean {
  const prefixOf = (one: string): string | undefined => one.split(/[-_]/)[0];
  if (!next?.isCertain || name.endsWith(next.name)) return false;
  return differsByWords(name, next.name) || prefixOf(name) === prefixOf(next.name);
}

/**
 * Of the names whose declarations were removed, those that are not wrong for it: one that has moved into a test, and
 * one that the note asked for before it was made.
 */
async function findHarmless(
  view: RepoView,
  past: Past,
  removals: ReadonlyMap<Citation, DeclarationChange>,
): Promise<Citation[]> {
  const [{ revision }, filesWithName] = await Promise.all([view.present(), view.filesWithName()]);
  const questions = [...removals].map(([citation, removal]) => {
    const { subject, reference } = citation;
    const tests = (filesWithName.get(removal.name) ?? []).flatMap((path) => revision.files.get(path) ?? []);
    const then = mayAskFor(citation)
      ? versionAtMention(past, removal, past.mentions.of(subject, reference))
      : null;
    return { citation, name: removal.name, tests, then };
  });
  const declared = await readDeclaredNames(
    view,
    questions.flatMap(({ tests, then }) => (then ? [...tests, then] : tests)),
  );
  return questions.flatMap(({ citation, name, tests, then }) => {
    const declares = (id: string): boolean => !!declared.get(id)?.includes(name);
    return tests.some(declares) || (mayAskFor(citation) && !declares(then ?? '')) ? citation : [];
  });
}

async function reportNames(
  view: RepoView,
  past: Past,
  removals: ReadonlyMap<Citation, DeclarationChange>,
  outcomes: Outcomes,
): Promise<void> {
  const successors = await followRenames(view, past, [...removals.values()]);
  await eachPaced([...removals], 'Checking names', view.repo.pace, ([citation, removal]) => {
    const { name, path, commit } = removal;
    const mention = past.mentions.of(citation.subject, citation.reference);
    const since = past.declarations
      .changesTo(name)
      .filter((one) => one.after === null && !mention.seen.has(one.commit));
    const again = since.flatMap((one) => (one.path === path ? one.commit : []));
    // Many types have a field of one name. The line may mean one that lost it earlier, without this rename.
    const hadNamesake = since.some(
      (one) =>
        one.form === 'field' &&
        name !== name.toUpperCase() &&
        !one.isMoved &&
        one.path !== path &&
        one.commit !== commit,
    );
    const found = successors.get(removal);
    const next = found && { ...found, isCertain: found.isCertain && !hadNamesake };
    outcomes.set(citation, {
      code: 'cited_name_gone',
      target: path,
      removedBy: commit,
      // A field or a constant may live on as a setting, or in the replies of another program.
      isVague: !next?.isCertain && ['field', 'constant'].includes(removal.form),
      times: timesInARow(past.log, again),
      signals: [
        ...timingSignals(commit, mention),
        ...(isOnlyAString(removal) && !isRespelt(name, next) ? (['only-a-string'] as const) : []),
      ],
      ...goneOrMoved(name, next ? { ...next, text: next.name } : null, 'was renamed to'),
      ...(!next && { message: `${name} is gone; it was in ${path}` }),
    });
  });
}

async function reportModules(
  view: RepoView,
  { log, mentions }: Past,
  removals: ReadonlyMap<Citation, LoggedChange>,
  outcomes: Outcomes,
): Promise<void> {
  const moves = await followMoves(
    view,
    [...removals.values()].map(({ path }) => path),
  );
  const manualOf = await manualTest(view);
  for (const [citation, { path, commit }] of removals) {
    const name = citation.reference.target;
    const move = moves.get(path);
    // A module that became `index.ts` has no name that could take the place of its old one.
    const newName = moduleNameOf(move?.to ?? '');
    // A manual's word is apt to be that of a parameter or an idea, for which the module was only named.
    // One with a capital may be that of its class, which a file's new spelling leaves as it is.
    const keepsStyle = /^[A-Z]/.test(name) === /^[A-Z]/.test(newName);
    const isCertain = !!move?.isCertain && !manualOf(citation.subject) && keepsStyle;
    const next = move && mayNameModule(newName) ? { isCertain, name: newName, text: newName } : null;
    outcomes.set(citation, {
      code: 'cited_name_gone',
      target: path,
      removedBy: commit,
      times: timesRemoved(log.changesTo(path)),
      signals: timingSignals(commit, mentions.of(citation.subject, citation.reference)),
      ...goneOrMoved(name, next, 'was renamed to'),
      ...(!next && { message: `${name} is gone; it was the file ${path}` }),
    });
  }
}

/**
 * A name holds when some code file uses it. It is broken only if the project itself had declared it, which leaves
 * out the names of other projects, of examples and of planned work. A test that was left behind keeps no name alive.
 */
export async function checkNames(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const [{ files: present }, filesWithName] = await Promise.all([view.present(), view.filesWithName()]);
  const isInTests = ({ reference }: Citation): boolean => !!filesWithName.get(reference.target)?.length;
  const doubtful = citations.filter((citation) => {
    const { subject, reference } = citation;
    const { target, isPlanned } = reference;
    const isExempt = !!reference.isMoot || (isPlanned && (subject.isTask || isPlanPath(subject.note.path)));
    const files = filesWithName.get(target) ?? [];
    if (files.length > 0) outcomes.set(citation, HOLDS);
    else if (isExempt) outcomes.set(citation, reference.isMoot ? ABSENT : excused('planned'));
    return !isExempt && files.length <= MAX_TESTS_LEFT_BEHIND && files.every(isTest);
  });
  if (doubtful.length === 0) return;

  const past = await view.past();
  const findSuspects = await askAboutAbsent(view, doubtful);
  const isModule = ({ reference: { target } }: Citation): boolean =>
    mayNameModule(target) && [present, past.former].some((files) => files.modulesNamed(target).length > 0);
  const suspects = await findSuspects(isModule);
  const removals = new Map<Citation, DeclarationChange>();
  const moduleRemovals = new Map<Citation, LoggedChange>();
  for (const citation of doubtful) {
    if (!suspects.has(citation)) {
      if (!isInTests(citation)) outcomes.set(citation, ABSENT);
      continue;
    }
    const mention = past.mentions.of(citation.subject, citation.reference);
    const { target: name, isPlanned } = citation.reference;
    const isUnseen = (commit: LoggedCommit): boolean => !mention.seen.has(commit);
    const earlier = lookBack(past.log, mention);
    const removal = lastRemoval(
      past.declarations
        .changesTo(name)
        .filter((change) => change.after === null && !earlier.has(change.commit) && wasOwn(change, citation)),
      mention,
    );
    // A field's name is too plain to tell it from a module, or from a key in a test's data.
    const livesOn = (): boolean => isInTests(citation) || present.modulesNamed(name).length > 0;
    const moduleRemoval =
      mayAskFor(citation) || !mayNameModule(name) ? null : findModuleRemoval(past, name, mention);
    if (removal && !(removal.form === 'field' && livesOn())) removals.set(citation, removal);
    else if (moduleRemoval && !livesOn()) moduleRemovals.set(citation, moduleRemoval);
    else if (mayNameModule(name) && present.modulesNamed(name).length > 0) outcomes.set(citation, HOLDS);
    else if (!isInTests(citation)) {
      const isInDoubt = !mention.isKnown || [...past.declarations.incomplete].some(isUnseen);
      outcomes.set(citation, isInDoubt && !isPlanned ? uncheckedIn(view.repo) : ABSENT);
    }
  }
  const lost = [...removals.keys(), ...moduleRemovals.keys()];
  if (lost.length === 0) return;

  const ownNames = projectNames(view.repo);
  const isInSubmodule = await submoduleTest(view.repo);
  const harmless = new Set(await findHarmless(view, past, removals));
  const variables = new Map<string, Set<string>>();
  const variablesOf = (text: string): Set<string> => getOrAdd(variables, text, () => ownVariablesIn(text));
  const excuseFor = (citation: Citation): SignalId | null => {
    const { subject, reference } = citation;
    if (ownNames.has(reference.target.toLowerCase())) return 'own-name';
    if (reference.place === 'fence' && variablesOf(subject.note.text).has(reference.target))
      return 'sample-variable';
    if (isInSubmodule((removals.get(citation) ?? moduleRemovals.get(citation))?.path ?? ''))
      return 'untracked';
    return harmless.has(citation) ? 'planned' : null;
  };
  for (const citation of lost) {
    const excuse = excuseFor(citation);
    if (excuse === null) continue;
    outcomes.set(citation, isInTests(citation) ? HOLDS : excused(excuse));
    removals.delete(citation);
    moduleRemovals.delete(citation);
  }
  await reportNames(view, past, removals, outcomes);
  await reportModules(view, past, moduleRemovals, outcomes);
}
