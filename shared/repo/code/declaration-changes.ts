import { getOrAdd, groupBy } from '../../base/collections';
import type { LoggedChange, LoggedCommit } from '../git/change-log';
import { readChanges } from '../git/read-changes';
import type { Repo } from '../git/repo';
import { sourceIn } from './declarations';
import type { Declaration, DeclarationReader } from './declarations';
import { declaresOwnNames } from './file-kinds';
import { declarationsOf, suspectFinder } from './name-differences';
import { differingPieces } from './pieces';

/** A declaration that a commit removed, or gave another signature or value. */
export interface DeclarationChange {
  readonly commit: LoggedCommit;
  readonly name: string;
  readonly form: Declaration['form'];
  readonly path: string;
  readonly before: string;
  /** Null when it was removed. */
  readonly after: string | null;
  /** The commit declared something new of the same form, in the same file or in one that it added. */
  readonly mayBeRenamed: boolean;
  /** The commit declared the same name in another file. */
  readonly isMoved: boolean;
}

/** Which names to look for in which commits. */
export interface Search {
  /** Newest first. */
  readonly commits: readonly LoggedCommit[];
  readonly names: readonly string[];
  readonly isAsked: (name: string, commit: LoggedCommit) => boolean;
}

/** History is searched in portions of about this many changes, so that its length does not decide the memory needed. */
const CHANGES_AT_ONCE = 16_000;

/** The changes of a commit that can touch a declaration: not those that only move a file. */
export function codeChanges(commit: LoggedCommit): LoggedChange[] {
  const code = commit.changesWhere(declaresOwnNames);
  if (code.every(({ before, after }) => before.length > 0 && after !== null)) return code;
  const added = new Set(code.flatMap(({ before, after }) => (before.length === 0 ? [after] : [])));
  const removed = new Set(code.flatMap(({ before, after }) => (after === null ? before : [])));
  const edits = code.filter(({ before, after }) =>
    after === null ? !added.has(before[0] ?? '') : before.length > 0 || !removed.has(after),
  );
  return edits.some(({ before }) => before.length > 0) ? edits : [];
}

/** What one change did to the declarations of asked names, as far as its own file shows. */
interface Losses {
  /** Those that the file no longer has, each with the one that took its place there. */
  readonly changed: readonly (readonly [Declaration, Declaration])[];
  /** Those whose name the file no longer declares at all. */
  readonly removed: readonly Declaration[];
  /** The forms of all that the file declares anew, where it removed something. */
  readonly newForms: ReadonlySet<Declaration['form']>;
}

/** What the files of a commit gained, where one of them removed a declaration. */
interface Gains {
  readonly wanted: { readonly names: Set<string>; readonly forms: Set<Declaration['form']> };
  readonly byChange: Map<LoggedChange, Declaration[]>;
  readonly formsInNewFiles: Set<Declaration['form']>;
}

function without(all: readonly Declaration[], others: readonly Declaration[]): Declaration[] {
  const known = new Set(others);
  return [...new Set(all)].filter((one) => !known.has(one));
}

const differs = (old: Declaration, next: Declaration | undefined): next is Declaration =>
  next?.form === old.form && next.text !== old.text && old.text !== '' && next.text !== '';

/** `went` and `came` are those of the pieces that differ. The others are those of whole files. */
function compareFile(
  went: readonly Declaration[],
  came: readonly Declaration[],
  [after = [], ...otherParents]: readonly Declaration[][],
): Omit<Losses, 'newForms'> {
  // A merge itself removed only what all of its parents still had.
  const lost = without(went, after).filter((one) => otherParents.every((parent) => parent.includes(one)));
  const [kept, gained] = [after, without(came, went)].map((all) => groupBy(all, ({ name }) => name));
  const changed = lost.flatMap((old): Losses['changed'] => {
    const next = gained?.get(old.name)?.find(({ form }) => form === old.form);
    const isStillThere = kept?.get(old.name)?.some(({ text }) => text === old.text);
    return !isStillThere && differs(old, next) ? [[old, next]] : [];
  });
  return { changed, removed: lost.filter(({ name }) => !kept?.has(name)) };
}

/** Only the lines that differ between two versions are looked at, and only those with a name are read. */
async function findLosses(
  repo: Repo,
  reader: DeclarationReader,
  { names, isAsked }: Search,
  changes: readonly LoggedChange[],
): Promise<{ losses: Map<LoggedChange, Losses>; unread: ReadonlySet<LoggedChange> }> {
  const findSuspects = suspectFinder(names, reader);
  const losses = new Map<LoggedChange, Losses>();
  const unread = await readChanges(repo, changes, (change, versions) => {
    if (change.before.length === 0) return;
    const sides = versions.map((bytes) => sourceIn(change.path, bytes));
    const { lost, gained } = differingPieces(sides[0] as Buffer, sides[1] as Buffer);
    const suspects = findSuspects({ own: lost, other: gained }, (name) => isAsked(name, change.commit));
    if (suspects.size === 0) return;
    const [went, came] = [declarationsOf(suspects, lost, reader), declarationsOf(suspects, gained, reader)];
    const touched = new Set(without(went, came).map(({ name }) => name));
    const { changed, removed } = compareFile(
      went.filter(({ name }) => touched.has(name)),
      came,
      sides.slice(1).map((side) => declarationsOf(touched, [side], reader)),
    );
    const mayBeRenamed = removed.length > 0 && change.after !== null;
    const added = mayBeRenamed ? without(reader.readRuns(gained), reader.readRuns(lost)) : [];
    if (changed.length + removed.length > 0)
      losses.set(change, { changed, removed, newForms: new Set(added.map(({ form }) => form)) });
  });
  return { losses, unread };
}

/** A removed declaration may have gone to another file of the same commit, or have another name in a new one. */
async function findGains(
  repo: Repo,
  reader: DeclarationReader,
  losses: ReadonlyMap<LoggedChange, Losses>,
  changes: readonly LoggedChange[],
): Promise<Map<LoggedCommit, Gains>> {
  const gains = new Map<LoggedCommit, Gains>();
  for (const [{ commit }, { removed, newForms }] of losses) {
    for (const { name, form } of removed) {
      const { wanted } = getOrAdd(gains, commit, (): Gains => ({
        wanted: { names: new Set(), forms: new Set() },
        byChange: new Map(),
        formsInNewFiles: new Set(),
      }));
      wanted.names.add(name);
      if (!newForms.has(form)) wanted.forms.add(form);
    }
  }
  const mayGain = ({ commit, after }: LoggedChange): boolean => after !== null && gains.has(commit);
  await readChanges(repo, changes.filter(mayGain), (change, versions) => {
    const { wanted, byChange, formsInNewFiles } = gains.get(change.commit) as Gains;
    const [before, after] = versions.map((bytes) => sourceIn(change.path, bytes)) as [Buffer, Buffer];
    if (change.before.length === 0 && [...wanted.forms].some((form) => !formsInNewFiles.has(form)))
      for (const { form } of reader.readRuns([after])) formsInNewFiles.add(form);
    const declared = declarationsOf(wanted.names, differingPieces(before, after).gained, reader);
    const names = new Set(declared.map(({ name }) => name));
    if (names.size > 0) byChange.set(change, without(declared, declarationsOf(names, [before], reader)));
  });
  return gains;
}

function resultsOf(
  all: readonly LoggedChange[],
  losses: ReadonlyMap<LoggedChange, Losses>,
  gains: ReadonlyMap<LoggedCommit, Gains>,
): DeclarationChange[] {
  const changedCommits = new Set([...losses.keys()].map(({ commit }) => commit));
  const byCommit = groupBy(all, ({ commit }) => (changedCommits.has(commit) ? commit : null));
  return [...byCommit].flatMap(([commit, changes]) => {
    const { byChange, formsInNewFiles } = gains.get(commit) ?? {};
    const elsewhere = new Map(
      changes.flatMap((one) => byChange?.get(one) ?? []).map((one) => [one.name, one]),
    );
    return changes.flatMap((change): DeclarationChange[] => {
      const { changed = [], removed = [], newForms } = losses.get(change) ?? {};
      const resultOf = (old: Declaration, next: Declaration | undefined): DeclarationChange => {
        const [{ name, form }, { path }] = [old, change];
        if (differs(old, next))
          return {
            commit,
            name,
            form,
            path,
            before: old.text,
            after: next.text,
            mayBeRenamed: false,
            isMoved: false,
          };
        const mayBeRenamed = !!formsInNewFiles?.has(form) || !!newForms?.has(form);
        return { commit, name, form, path, before: '', after: null, mayBeRenamed, isMoved: !!next };
      };
      return [
        ...changed.map(([old, next]) => resultOf(old, next)),
        ...removed.map((old) => resultOf(old, elsewhere.get(old.name))),
      ];
    });
  });
}

/** The changes of some commits to the code, in portions that each end with a commit. */
async function* portionsOf({ pace }: Repo, commits: readonly LoggedCommit[]): AsyncGenerator<LoggedChange[]> {
  let portion: LoggedChange[] = [];
  for (const commit of commits) {
    for (const change of codeChanges(commit)) portion.push(change);
    const pause = pace('Comparing declarations', 0, 0);
    if (pause) await pause;
    if (portion.length < CHANGES_AT_ONCE) continue;
    yield portion;
    portion = [];
  }
  if (portion.length > 0) yield portion;
}

/** What some commits did to the declarations of some names, and the changes of which this clone lacks a version. */
export async function findDeclarationChanges(
  repo: Repo,
  reader: DeclarationReader,
  search: Search,
): Promise<{ found: DeclarationChange[]; lacking: LoggedChange[] }> {
  const [found, lacking]: [DeclarationChange[][], LoggedChange[][]] = [[], []];
  for await (const changes of portionsOf(repo, search.commits)) {
    const { losses, unread } = await findLosses(repo, reader, search, changes);
    found.push(resultsOf(changes, losses, await findGains(repo, reader, losses, changes)));
    lacking.push([...unread]);
  }
  return { found: found.flat(), lacking: lacking.flat() };
}
