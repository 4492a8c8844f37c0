import { groupBy } from '../../base/collections';
import { once } from '../../base/once';
import type { LoggedChange, LoggedCommit } from '../git/change-log';
import { readChanges } from '../git/read-changes';
import type { Repo } from '../git/repo';
import { flagsIn, sourceIn } from './declarations';
import type { Declaration, DeclarationReader } from './declarations';
import { declaresOwnNames } from './file-kinds';
import { spellingsOfFlag } from './flags';
import { differingPieces, gapIn } from './pieces';
import { wordScanner } from './word-search';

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
}

/** Which names to look for in which commits. */
export interface Search {
  /** Newest first. */
  readonly commits: readonly LoggedCommit[];
  readonly names: readonly string[];
  readonly isAsked: (name: string, commit: LoggedCommit) => boolean;
}

/** Commits are compared in groups of about this many files, so that few declarations are in memory at once. */
const FILES_AT_ONCE = 8000;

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

const isFlag = (name: string): boolean => name.startsWith('--');

/**
 * Gives a function that finds, in some runs of pieces, the declarations of the names that are asked of a commit. Each
 * is given as a text. A flag's word may be as common as `all`, so a piece that has nothing else is read only for flags.
 */
function pieceReader(
  { names, isAsked }: Search,
  reader: DeclarationReader,
): (runs: readonly Buffer[], file: Buffer, commit: LoggedCommit) => Set<string> {
  const spellings = names.flatMap((name) =>
    (isFlag(name) ? spellingsOfFlag(name) : [name]).map((word) => ({ word, name })),
  );
  const byWord = groupBy(spellings, ({ word }) => word);
  const scan = wordScanner([...byWord.keys()]);
  return (runs, file, commit) => {
    const pieces: { text: string; hasName: boolean }[] = [];
    let gap: Buffer | undefined;
    for (const run of runs) {
      let end = 0;
      scan(run, (word, offset) => {
        for (const { name } of byWord.get(word) ?? []) {
          if (!isAsked(name, commit)) continue;
          if (offset >= end) {
            gap ??= gapIn(file);
            const [gapBefore, gapAfter] = [run.lastIndexOf(gap, offset), run.indexOf(gap, offset)];
            end = gapAfter === -1 ? run.length : gapAfter;
            pieces.push({
              text: run.toString('latin1', gapBefore === -1 ? 0 : gapBefore + gap.length, end),
              hasName: false,
            });
          }
          const piece = pieces.at(-1);
          if (piece && !isFlag(name)) piece.hasName = true;
        }
      });
    }
    const found = new Set<string>();
    for (const { text, hasName } of pieces) {
      for (const one of hasName ? reader.readPieces([text]) : flagsIn(text))
        if (isAsked(one.name, commit)) found.add(`${one.name} ${one.form} ${one.text}`);
    }
    return found;
  };
}

interface ComparedFile {
  readonly change: LoggedChange;
  /** Those of asked names that it no longer has, and all that it has of the same names. */
  readonly lost: readonly Declaration[];
  readonly left: readonly Declaration[];
  readonly gained: readonly Declaration[];
}

function compareFile(
  change: LoggedChange,
  [before = [], after = [], ...otherParents]: readonly Declaration[][],
  isAsked: Search['isAsked'],
): ComparedFile {
  const [old, now] = [new Set(before), new Set(after)];
  // A merge itself removed only what all of its parents still had.
  const lost = [...old].filter(
    (one) =>
      !now.has(one) &&
      isAsked(one.name, change.commit) &&
      otherParents.every((parent) => parent.includes(one)),
  );
  const names = new Set(lost.map(({ name }) => name));
  const left = [...now].filter(({ name }) => names.has(name));
  return { change, lost, left, gained: [...now].filter((one) => !old.has(one)) };
}

function compareCommit(files: readonly ComparedFile[]): DeclarationChange[] {
  const gainedAnywhere = new Map(files.flatMap(({ gained }) => gained).map((one) => [one.name, one]));
  const formsInNewFiles = new Set(
    files.flatMap(({ change, gained }) => (change.before.length === 0 ? gained.map(({ form }) => form) : [])),
  );
  return files.flatMap(({ change: { commit, path }, lost, left, gained }) => {
    if (lost.length === 0) return [];
    const [kept, changed] = [groupBy(left, ({ name }) => name), groupBy(gained, ({ name }) => name)];
    return lost.flatMap(({ name, form, text }): DeclarationChange[] => {
      const next = kept.has(name)
        ? changed.get(name)?.find((one) => one.form === form)
        : gainedAnywhere.get(name);
      if (kept.get(name)?.some((one) => one.text === text)) return [];
      if (next?.form === form && next.text !== text && text !== '' && next.text !== '')
        return [{ commit, name, form, path, before: text, after: next.text, mayBeRenamed: false }];
      if (kept.has(name)) return [];
      const mayBeRenamed = formsInNewFiles.has(form) || gained.some((one) => one.form === form);
      return [{ commit, name, form, path, before: '', after: null, mayBeRenamed }];
    });
  });
}

/** Gives a function that tells whether the pieces which a change took out, or put in, declare an asked name anew. */
function differenceReader(
  reader: DeclarationReader,
  search: Search,
): (change: LoggedChange, before: Buffer, after: Buffer) => { loses: () => boolean; gains: () => boolean } {
  const declarationsIn = pieceReader(search, reader);
  return ({ commit, path }, beforeBytes, afterBytes) => {
    const [before, after] = [sourceIn(path, beforeBytes), sourceIn(path, afterBytes)];
    const pieces = differingPieces(before, after);
    const lost = declarationsIn(pieces.lost, before, commit);
    const gained = once(() => declarationsIn(pieces.gained, after, commit));
    return {
      loses: () => [...lost].some((one) => !gained().has(one)),
      gains: () => [...gained()].some((one) => !lost.has(one)),
    };
  };
}

/**
 * What some commits did to the declarations of some names, and the changes of which this clone lacks a version.
 * Only the pieces that differ between two versions are looked at, and only those with a name are read for
 * declarations. That leaves few commits, in which the files that matter are then compared whole.
 */
export async function findDeclarationChanges(
  repo: Repo,
  reader: DeclarationReader,
  search: Search,
): Promise<{ found: DeclarationChange[]; lacking: ReadonlySet<LoggedChange> }> {
  const differenceIn = differenceReader(reader, search);
  const all = search.commits.flatMap(codeChanges);
  const suspects = new Set<LoggedCommit>();
  const lacking = await readChanges(repo, all, (change, before, after) => {
    if (before.length > 0 && differenceIn(change, before, after).loses()) suspects.add(change.commit);
  });

  const found: DeclarationChange[][] = [];
  const byCommit = groupBy(all, ({ commit }) => (suspects.has(commit) ? commit : null));
  let fileCount = 0;
  const groups = groupBy(byCommit.values(), ({ length }) =>
    Math.floor((fileCount += length) / FILES_AT_ONCE),
  );
  for (const group of groups.values()) {
    const files = new Map<LoggedChange, ComparedFile>();
    await readChanges(repo, group.flat(), (change, before, after, ...others) => {
      // A new file loses nothing, but it may be where a name went.
      const difference = change.before.length === 0 ? null : differenceIn(change, before, after);
      if (difference && !difference.loses() && !difference.gains()) return;
      const sides = [before, after, ...others].map((bytes) => reader.read(change.path, bytes));
      files.set(change, compareFile(change, sides, search.isAsked));
    });
    for (const changes of group) found.push(compareCommit(changes.flatMap((one) => files.get(one) ?? [])));
  }
  return { found: found.flat(), lacking };
}
