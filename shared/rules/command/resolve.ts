import { posix } from 'node:path';
import { getOrAdd, unique } from '../../base/collections';
import { isInside } from '../../base/globs';
import { once } from '../../base/once';
import { matchesOf, someOf } from '../../base/text';
import { isAgentFile, isPlanPath, isReusablePrompt } from '../../document/genre/paths';
import type { Note } from '../../document/notes/note';
import { removalsOfEntry } from '../../references/entry-history';
import type { EntryRemoval } from '../../references/entry-history';
import { unreadableManifest } from '../../references/manifests';
import { projectNames, submoduleTest } from '../../references/not-ours';
import {
  ABSENT,
  excused,
  goneOrMoved,
  HOLDS,
  isBreakage,
  uncheckedIn,
  withSignals,
} from '../../references/outcome';
import type { Breakage, Citation, Outcome, Outcomes } from '../../references/outcome';
import type { Past, RepoView } from '../../references/repo-view';
import { findCause, isNewLine, timesInARow, timingSignals } from '../../references/timing';
import { declaresOwnNames } from '../../repo/code/file-kinds';
import { likeness } from '../../repo/git/similarity';
import { manualTest } from '../link/manual';
import { readScriptHistory } from './history';
import type { ScriptHistory } from './history';
import { mayRunProgram, PresentScripts, readPresentScripts } from './present';
import { hasScripts, isTellingCommand, PACKAGE_NAME, UNREADABLE } from './scripts';
import type { Scripts } from './scripts';
import { isSelected, manifestsFor } from './workspaces';

const LIKE_COMMAND = 0.65;
const STARTS_PROJECT = /\b(?:npx|bunx|dlx) \S*create-|\b(?:npm|pnpm|yarn|bun) (?:create|init)\b/;
/** The name of a repo that is cloned, and entered by the next command. */
const CLONED = /\bgit clone [^\n]{0,200}\/([\w.-]+?)(?:\.git)?\s+(?:&& |\$ )?cd \1\s/g;

/** A page that shows a script's own entry is telling its reader to add it. */
const showsScript = ({ subject, reference }: Citation): boolean =>
  subject.note.text.includes(`"${reference.target}":`);

/** A script that never existed is no fault in a plan, or in a guide to another project. */
function mayBeUnwritten(citation: Citation, isInSubmodule: (path: string) => boolean): boolean {
  const { subject, reference } = citation;
  const { path, text } = subject.note;
  const isAhead = reference.isPlanned || subject.isTask || isPlanPath(path);
  const isElsewhere =
    showsScript(citation) ||
    STARTS_PROJECT.test(text) ||
    (text.match(/(?<=\bcd )[\w-][\w./-]*/g) ?? []).some(isInSubmodule);
  return isAhead || isElsewhere;
}

const clonesByPage = new WeakMap<Note, RegExpExecArray[]>();

/** Whether the last repo that its page clones before a command is another project's. */
function followsOtherClone(
  { subject: { note }, reference }: Citation,
  ownNames: ReadonlySet<string>,
): boolean {
  const clones = getOrAdd(clonesByPage, note, () => matchesOf(note.text, CLONED));
  const name = clones.findLast(({ index, 0: step }) => index + step.length <= reference.start)?.[1];
  // A package's name, and a clone's folder, may start with the owner.
  return name !== undefined && ![...ownNames].some((own) => own.endsWith(name.toLowerCase()));
}

type History = ScriptHistory & Pick<Past, 'log' | 'mentions'>;

/** For a command whose workspace was removed, or has another name now. */
function findLostWorkspace({ subject, reference }: Citation, history: History): Breakage | null {
  const { log, mentions, scripts, workspaces } = history;
  const selector = reference.command?.workspace ?? '';
  const selects = (id: string | null, path: string): boolean =>
    id !== null && isSelected({ path, name: scripts.get(id)?.get(PACKAGE_NAME) ?? '' }, selector);
  const removals = workspaces
    .flatMap((one) =>
      isSelected(one, selector) && declaresOwnNames(one.path) ? history.changesTo(one.path) : [],
    )
    .filter(({ path, before, after }) => before.some((id) => selects(id, path)) && !selects(after, path))
    .sort((a, b) => a.commit.index - b.commit.index);
  const found = findCause(log, mentions.of(subject, reference), removals);
  const message = `the workspace ${selector} is gone; it was ${found?.removal.path}`;
  return found && { ...found.cause, status: 'gone', code: 'cited_command_gone', message, identity: selector };
}

/** The two had one command, and much the same one today. It must do some work, and npm must run the same around it. */
function isSameScript(
  name: string,
  { change, successor }: EntryRemoval,
  scripts: Scripts,
  today: PresentScripts,
): boolean {
  const [before, after] = [change.before[0], change.after].map((id) => scripts.get(id ?? ''));
  const keepsHook = (hook: string): boolean =>
    !after?.has(successor ?? '') || before?.get(hook + name) === after.get(`${hook}${successor}`);
  const command = before?.get(name) ?? '';
  const [then, now] = [command, today.commandOf(change.path, successor ?? '') ?? command].map((one) =>
    one.split(/\s+/),
  );
  return (
    isTellingCommand(command) &&
    ['pre', 'post'].every(keepsHook) &&
    likeness(then ?? [], now ?? []) >= LIKE_COMMAND
  );
}

/** For a script that was removed from a manifest which the command means. */
function findLostScript(
  citation: Citation,
  own: string,
  today: PresentScripts,
  history: History,
): Breakage | null {
  const { log, mentions, scripts, workspaces } = history;
  const { text, target, command, isPlanned } = citation.reference;
  const mention = mentions.of(citation.subject, citation.reference);
  const others = today.elsewhere(citation);
  const mayBeReaders = command?.workspace === undefined && (isPlanned || showsScript(citation));
  if (others.length > 0 && mayBeReaders) return null;
  const meant = manifestsFor(citation, own, workspaces);
  // A script that no workspace has now is gone, whichever of them had it.
  const isAnywhere =
    others.length === 0 &&
    command?.workspace === undefined &&
    !meant.some((path) => path.includes('/') && isInside(own, posix.dirname(path)));
  const paths = isAnywhere
    ? unique(workspaces.map(({ path }) => path)).filter((path) => hasScripts(path, command?.program))
    : meant;
  const removals = paths
    .flatMap((path) => removalsOfEntry(target, history.changesTo(path), scripts))
    .sort((a, b) => a.change.commit.index - b.change.commit.index);
  const removal = removals.find(({ change }) => !mention.seen.has(change.commit)) ?? removals[0];
  if (!removal) return null;
  const { successor: name, change } = removal;
  // `npm test` needs no `run`, but a script of another name does.
  const start = text.slice(0, -target.length).replace(/^npm(?!.* run)( .*)$/, 'npm$1run ');
  const isThere = name !== null && (today.holds(citation, name) || today.has(change.path, name));
  const next = isThere
    ? { name, text: start + name, isCertain: isSameScript(target, removal, scripts, today) }
    : null;
  const again = removals.flatMap((one) => (one.change.path === change.path ? one.change.commit : []));
  const words = goneOrMoved(`the script ${target} of ${change.path}`, next, 'is now');
  const isInDoubt = others.length > 0 && command?.workspace === undefined && !next;
  return {
    code: 'cited_command_gone',
    target: change.path,
    removedBy: change.commit,
    times: timesInARow(log, again),
    signals: [...timingSignals(change.commit, mention), ...(isInDoubt ? (['other-workspace'] as const) : [])],
    ...words,
    ...(others.length > 0 && !next && { message: `${words.message}; it is only in ${someOf(others)}` }),
  };
}

/** For a script that the manifests which the command means never had. */
function judgeUnknown(
  citation: Citation,
  today: PresentScripts,
  isInSubmodule: (path: string) => boolean,
  mayBeOthers: boolean,
): Outcome {
  const { subject, reference } = citation;
  const [manifest] = today.manifestsFor(citation);
  const others = today.elsewhere(citation);
  const isForAgents = isAgentFile(subject.note.path);
  const namesWorkspace = reference.command?.workspace !== undefined && !today.lacksWorkspace(citation);
  // A guide is often about one package, and need not say so again before each command.
  if (others.length > 0 && !namesWorkspace && !isForAgents) return HOLDS;
  const isScript = others.length > 0 || (!!reference.command?.saysRun && !mayRunProgram(citation));
  if (manifest === undefined || !isScript || mayBeUnwritten(citation, isInSubmodule)) return ABSENT;
  const missing = { status: 'missing', code: 'cited_command_gone', target: manifest } as const;
  if (others.length > 0) {
    const message = `${manifest} has no script ${reference.target}; it is only in ${someOf(others)}`;
    return { ...missing, message, signals: ['other-workspace'] };
  }
  // A prompt may tell of a script in the reader's own project, and so may any guide of one as usual as `build`.
  const mayBeReaders = mayBeOthers || !/[:-]/.test(reference.target);
  const isOwn = !isReusablePrompt(subject.note.path) && (isForAgents || !mayBeReaders);
  const signals = isOwn ? [] : (['never-held'] as const);
  return { ...missing, message: `no package.json has a script ${reference.target}`, signals };
}

export async function checkCommands(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { ids, scripts } = await readPresentScripts(view);
  const today = new PresentScripts(view, ids, scripts);
  const ownNames = once(() => projectNames(view.repo));
  // The manual of `just` or of `pnpm` shows its readers' scripts, and not those of its own repo.
  const showsProduct = ({ subject, reference }: Citation): boolean =>
    !isAgentFile(subject.note.path) && ownNames().has(reference.command?.program ?? '');
  const absent = citations.filter((citation) => {
    const { target, isMoot } = citation.reference;
    if (today.holds(citation, target) && !today.lacksWorkspace(citation)) outcomes.set(citation, HOLDS);
    else if (isMoot) outcomes.set(citation, ABSENT);
    else if (showsProduct(citation)) outcomes.set(citation, excused('own-name'));
    else {
      const unreadable = today
        .manifestsFor(citation)
        .find((path) => today.has(path, UNREADABLE) && declaresOwnNames(path));
      if (unreadable !== undefined) outcomes.set(citation, unreadableManifest(unreadable));
    }
    return !outcomes.has(citation);
  });
  if (absent.length === 0) return;

  const { log, mentions } = await view.past();
  const [scriptHistory, isInSubmodule, manualOf] = await Promise.all([
    readScriptHistory(view),
    submoduleTest(view.repo),
    manualTest(view),
    mentions.load(absent),
  ]);
  const history = { log, mentions, ...scriptHistory };
  const judge = (citation: Citation): Outcome => {
    const { subject, reference } = citation;
    const lostWorkspace = today.lacksWorkspace(citation) ? findLostWorkspace(citation, history) : null;
    if (lostWorkspace) return lostWorkspace;
    if (today.holds(citation, reference.target)) return HOLDS;
    const lost = findLostScript(citation, view.pathOf(subject) ?? '', today, history);
    if (lost) return isInSubmodule(lost.target) ? excused('untracked') : lost;
    const isKnown = history.isComplete && mentions.of(subject, reference).isKnown;
    // A manual shows its readers' scripts, and a line that has stood for long may be run in a folder that it does not name.
    const mayBeOthers = !!manualOf(subject) || !isNewLine(history, citation);
    return isKnown || today.elsewhere(citation).length > 0
      ? judgeUnknown(citation, today, isInSubmodule, mayBeOthers)
      : uncheckedIn(view.repo);
  };
  for (const citation of absent) {
    const outcome = judge(citation);
    const isElsewhere = isBreakage(outcome) && followsOtherClone(citation, ownNames());
    outcomes.set(citation, isElsewhere ? withSignals(outcome, ['other-checkout']) : outcome);
  }
}
