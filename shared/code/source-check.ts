import { didYouMean } from '../base/suggest';
import { oneLine } from '../base/text';
import type { Lines } from './entry';
import { ABSENT, fingerprint, HASH_OF_NOTHING, UNREADABLE } from './fingerprint';
import type { BadEntry, Source } from './locate';
import { shiftedRange } from './ranges';
import type { Snapshot } from './snapshot';

export interface SourceCheck {
  readonly source: Source;
  /** `unchecked`: it has no pin, and git cannot say what it was. */
  readonly status: 'same' | 'changed' | 'deleted' | 'unchecked';
  readonly isPinned: boolean;
  /** Its pin, or else its hash at the baseline. */
  readonly oldHash: string | null;
  readonly newHash: string | null;
  /** Where a range's lines stand now, when they only shifted. */
  readonly shiftedTo: Lines | null;
  /** For a range: the file that its line numbers refer to, where git still has it. */
  readonly textBefore: string | null;
}

export interface Comparison {
  readonly pin: string | undefined;
  /** Null when the baseline cannot be had. */
  readonly before: Snapshot | null;
  readonly after: Snapshot;
  readonly ownPath: string | null;
}

export function isPart(source: Source): boolean {
  return source.lines !== null || (source.symbol !== null && source.outliner !== null);
}

export function covers(source: Source, path: string): boolean {
  return source.path === path || source.pattern.test(path);
}

/** Why a source is not in a snapshot, in words. */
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

export function checkSource(
  source: Source,
  { pin, before, after, ownPath }: Comparison,
): SourceCheck | BadEntry {
  const now = fingerprint(source, after, ownPath);
  if (now === UNREADABLE)
    return { typed: source.typed, fault: `the source "${oneLine(source.typed, 80)}" cannot be read` };
  const then = pin ?? (before ? fingerprint(source, before, ownPath) : UNREADABLE);
  const textBefore = (source.lines && before?.file(source.path)?.text) ?? null;
  const result = (status: SourceCheck['status'], shiftedTo: Lines | null = null): SourceCheck => ({
    source,
    status,
    isPinned: pin !== undefined,
    oldHash: then === UNREADABLE ? null : then === ABSENT ? HASH_OF_NOTHING : then,
    newHash: shiftedTo ? then : now === ABSENT ? null : now,
    shiftedTo,
    textBefore,
  });
  const isGenerated = source.workTree.repo?.roles.isGenerated(source.path);
  if (isGenerated || (now === then && now !== ABSENT)) return result('same');

  const file = after.file(source.path);
  if (now === ABSENT && !file) return result('deleted');
  if (now === ABSENT && (then === ABSENT || then === UNREADABLE))
    return { typed: source.typed, fault: whyAbsent(source, after) };
  // An old file that git lacks is known, by its id, to be another; an old part of one is not.
  if (then === UNREADABLE) return result(before && !isPart(source) ? 'changed' : 'unchecked');
  if (!source.lines) return result(now === ABSENT ? 'deleted' : 'changed');
  const shiftedTo = shiftedRange(source.lines, then, textBefore, file?.text ?? '');
  return result(shiftedTo ? 'same' : 'changed', shiftedTo);
}

export function isBad(checked: SourceCheck | Source | BadEntry): checked is BadEntry {
  return 'fault' in checked;
}
