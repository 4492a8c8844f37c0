import { unique } from '../base/collections';
import { GitFailure, orFailure } from '../repo/git/git';
import { listCommits } from '../repo/git/history';
import { subjectOf } from '../repo/git/messages';
import { positionFinder, lineStarts } from '../document/markdown/span';
import { stamp } from '../document/notes/dates';
import { isBreakage } from '../references/outcome';
import type { Breakage, Citation, Outcomes } from '../references/outcome';
import type { RepoView } from '../references/repo-view';
import type { Diagnostic, Confidence } from '../references/diagnostic';
import { contentKey } from '../base/cache';
import { composed } from '../base/text';
import { tidyPath } from '../base/globs';
import { SIGNALS } from '../signals/table';
import type { SignalId } from '../signals/table';
import { weigh } from '../signals/weigh';
import { listProperty } from '../document/notes/note';
import type { Settings } from '../vault/settings';

export type Broken = Citation & { readonly breakage: Breakage };

const MAX_LINE_LENGTH = 2000;

export function findBroken(outcomes: Outcomes): Broken[] {
  return [...outcomes].flatMap(([citation, breakage]) =>
    isBreakage(breakage) ? { breakage, ...citation } : [],
  );
}

/** The subject of each commit that broke something. Where git fails, a report simply goes without them. */
export async function readSubjects(
  { repo, surroundings }: RepoView,
  broken: readonly Broken[],
): Promise<Map<string, string>> {
  const table = surroundings.cache.table<string>('subjects', repo.checkout.commonDir);
  const shas = unique(broken.flatMap(({ breakage }) => breakage.removedBy?.sha ?? []));
  const unknown = shas.filter((sha) => !table.has(sha));
  const commits = unknown.length > 0 ? await orFailure(listCommits(repo.git, unknown, ['--no-walk'])) : [];
  for (const { sha, message } of commits instanceof GitFailure ? [] : commits)
    table.set(sha, subjectOf(message));
  return new Map(shas.map((sha) => [sha, table.get(sha) ?? '']));
}

function fingerprintOf({ reference: { kind, target, fragment = '' }, breakage }: Broken): string {
  const { identity = '', times = 1 } = breakage;
  return contentKey(kind, composed(tidyPath(target)), fragment, identity, String(Math.max(1, times))).slice(
    0,
    16,
  );
}

/** The key in which `verify` lists the fingerprints of the `likely` references that its reader let stand. */
export const SETTLED_KEY = 'settled_references';

/** A breakage, with all that speaks against reporting it and what that comes to. */
export interface Weighed extends Broken {
  readonly fingerprint: string;
  readonly signals: readonly SignalId[];
  readonly result: Confidence | 'hidden';
}

export function weighBroken(broken: Broken, { rules }: Settings): Weighed {
  const { subject, reference, breakage } = broken;
  const signals = unique([...(reference.signals ?? []), ...(breakage.signals ?? [])]);
  // What never held is reported without the help of history, so any real doubt leaves nothing to go on.
  const isDoubted = signals.some((id) => SIGNALS[id].weight === 'doubt');
  if (breakage.status === 'missing' && isDoubted && !signals.includes('never-held'))
    signals.push('never-held');
  const fingerprint = fingerprintOf(broken);
  if (weigh(signals) === 'likely' && listProperty(subject.note, SETTLED_KEY).includes(fingerprint))
    signals.push('settled');
  const result = weigh(signals);
  const isRaised = result === 'likely' && rules[reference.kind] === 'certain';
  return { ...broken, fingerprint, signals, result: isRaised ? 'certain' : result };
}

/** The broken references of one note, as they are reported. */
export function reportBroken(
  broken: readonly Weighed[],
  subjects: ReadonlyMap<string, string>,
): Diagnostic[] {
  const subject = broken[0]?.subject;
  if (!subject) return [];
  const { note, file } = subject;
  const starts = lineStarts(note.text);
  const textOfLine = (line: number): string =>
    note.text
      .slice(starts[line - 1], Math.min(starts[line] ?? Infinity, (starts[line - 1] ?? 0) + MAX_LINE_LENGTH))
      .replace(/^\uFEFF/, '')
      .trimEnd();
  const positionOf = positionFinder(note.text);
  // A sentence with several numbers is several references to one name's value, and is reported once.
  const distinct = new Map(
    broken.map((one) => [`${one.reference.start} ${one.reference.kind} ${one.reference.target}`, one]),
  );
  return [...distinct.values()]
    .sort((a, b) => a.reference.start - b.reference.start)
    .map(({ reference, breakage, result, signals, fingerprint }) => {
      const { start, kind, text } = reference;
      const { status, code, target, message, removedBy, successor, guess, isByHand, movedTo } = breakage;
      const sha = removedBy?.sha ?? null;
      const position = positionOf(start);
      return {
        path: note.path,
        ...position,
        kind,
        text,
        status,
        confidence: result === 'certain' ? result : 'likely',
        signals,
        fingerprint,
        ...(successor !== undefined && { successor }),
        ...(guess !== undefined && { guess }),
        ...(isByHand && { by_hand: true }),
        removed_by: sha,
        ...(removedBy &&
          sha !== null && { removed_in: { subject: subjects.get(sha) ?? '', date: stamp(removedBy.time) } }),
        code,
        target,
        ...(movedTo !== undefined && { moved_to: movedTo }),
        ...(breakage.heading !== undefined && { heading: breakage.heading }),
        message,
        file,
        line_text: textOfLine(position.line),
      };
    });
}
