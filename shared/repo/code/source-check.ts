import { didYouMean } from '../../base/suggest';
import { oneLine } from '../../base/text';
import type { Lines } from './entry';
import { ABSENT, fingerprint, HASH_OF_NOTHING, UNREADABLE } from './fingerprint';
import type { BadEntry, Source } from './locate';
import { changedPointer, hashWithPointers } from './pointers';
import { findShift } from './ranges';
import type { Snapshot } from './snapshot';

/** What became of one source between two snapshots, or since it was pinned. */
export interface SourceCheck {
  readonly source: Source;
  /** It is `unchecked` when it has no pin, and git cannot say what it was. */
  readonly status: 'same' | 'changed' | 'deleted' | 'unchecked';
  readonly isPinned: boolean;
  /** Its pin, or else its hash at the baseline. It is null where that is not known, or was not needed. */
  readonly oldHash: string | null;
  readonly newHash: string | null;
  /** Where a range's lines stand now, when they only shifted. */
  readonly shiftedTo: Lines | null;
  /** For a range that changed, the text that its line numbers refer to, where git still has it. */
  readonly textBefore: string | null;
  /** For a range that counts as changed, a place that has its old text and may be either a copy or the lines themselves. */
  readonly lookalike?: Lines;
  /** The symlink or the submodule that made it change. */
  readonly pointer?: string;
}

export interface Comparison {
  readonly pin: string | undefined;
  /** The repo at the note's baseline, or null when git cannot give it. */
  readonly before: Snapshot | null;
  readonly after: Snapshot;
  /** The note's own file, which is never part of a folder that it rests on. */
  readonly ownPath: string | null;
  /** For a folder without a pin, whether it is as it was. This saves hashing it at the baseline. */
  readonly isSameFolder?: boolean;
  /** For a range, the text in which it was pinned, where that is not the baseline's. */
  readonly pinnedText?: string;
}

/** Whether a source is a symbol or a range of lines, and not whole files. */
export function isPart(source: Source): boolean {
  return source.lines !== null || (source.symbol !== null && source.outliner !== null);
}

/** Whether a file is the source, or one of its files. */
export function covers(source: Source, path: string): boolean {
  return source.path === path || source.pattern.test(path);
}

/** Says in words why a source is not in a snapshot. */
export function whyAbsent(source: Source, snapshot: Snapshot): string {
  const file = snapshot.file(source.path);
  const quoted = `the source "${oneLine(source.typed, 80)}"`;
  if (!file && source.workTree.isIgnored(source.path))
    return `${quoted} holds only files that git ignores; name one of them`;
  if (!file) return `${quoted} matches no file`;
  if (source.lines) return `${quoted} starts past the end of its file`;
  const names = (source.outliner && file.outline(source.outliner)?.names) ?? [];
  return `${quoted} names no symbol in ${source.path}.${didYouMean(source.symbol ?? '', names)}`;
}

function hashBefore(source: Source, { pin, before, ownPath, isSameFolder }: Comparison, now: string): string {
  if (pin !== undefined) return pin;
  if (isSameFolder) return now;
  return before && isSameFolder === undefined ? fingerprint(source, before, ownPath) : UNREADABLE;
}

/** Compares a source with its pin or, if it has none, with what it was before. */
export function checkSource(source: Source, comparison: Comparison): SourceCheck | BadEntry {
  const { pin, before, after, ownPath, pinnedText } = comparison;
  const now = fingerprint(source, after, ownPath);
  if (now === UNREADABLE)
    return { typed: source.typed, fault: `the source "${oneLine(source.typed, 80)}" cannot be read` };
  const then = hashBefore(source, comparison, now);
  const result = (status: SourceCheck['status'], more?: Partial<SourceCheck>): SourceCheck => ({
    source,
    status,
    isPinned: pin !== undefined,
    oldHash: then === UNREADABLE ? null : then === ABSENT ? HASH_OF_NOTHING : then,
    newHash: now === ABSENT ? null : now,
    shiftedTo: null,
    textBefore: null,
    ...more,
  });
  if (source.workTree.repo?.roles.isGenerated(source.path)) return result('same');
  if (now !== ABSENT) {
    if (pin !== undefined && pin !== now && pin === hashWithPointers(now, source, after))
      return result('same', { newHash: pin });
    const pointer = before && changedPointer(source, before, after);
    if (pointer) return result('changed', { pointer, newHash: hashWithPointers(now, source, after) });
    if (now === then) return result('same');
  }

  const file = after.file(source.path);
  const textBefore = source.lines && (pinnedText ?? before?.file(source.path)?.text ?? null);
  if (now === ABSENT && !file) return result('deleted', { textBefore });
  if (now === ABSENT && (then === ABSENT || then === UNREADABLE))
    return { typed: source.typed, fault: whyAbsent(source, after) };
  // A blob's id is enough to show that a whole file was different. For a part of the file it is not.
  if (then === UNREADABLE) return result(before && !isPart(source) ? 'changed' : 'unchecked');
  if (!source.lines) return result(now === ABSENT ? 'deleted' : 'changed');
  const shift = findShift(source.lines, then, textBefore, file?.text ?? '');
  return shift?.isCertain
    ? result('same', { shiftedTo: shift.to, newHash: then })
    : result('changed', { textBefore, lookalike: shift?.to });
}

export function isBad(checked: SourceCheck | Source | BadEntry): checked is BadEntry {
  return 'fault' in checked;
}
