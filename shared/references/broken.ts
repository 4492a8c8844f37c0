import { unique } from '../base/collections';
import { GitFailure, orFailure } from '../git/git';
import { listCommits } from '../git/history';
import { subjectOf } from '../git/messages';
import { positionFinder } from '../markdown/span';
import { stamp } from '../notes/dates';
import { isBreakage } from './outcome';
import type { Breakage, Citation, Outcomes } from './outcome';
import type { BrokenReference, Reference } from './reference';
import type { RepoView } from './repo-view';

export type Broken = Citation & { readonly breakage: Breakage };

const REACH = 300;
/** A full stop, a blank line, or a line that starts with anything but a word or a code span. */
const SENTENCE_END = /[.!?]\s|\n(?![ \t]*(?:[a-z(]|`[^`]))/i;

export function findBroken(outcomes: Outcomes): Broken[] {
  return [...outcomes].flatMap(([citation, breakage]) =>
    isBreakage(breakage) ? { breakage, ...citation } : [],
  );
}

/** Those that were not yet broken at a commit: what they name was removed after it, or they were written after it. */
export async function brokenSince(view: RepoView, broken: readonly Broken[], sha: string): Promise<Broken[]> {
  if (broken.length === 0) return [];
  const { log, mentions } = await view.past();
  await mentions.load(broken.map(({ subject }) => subject));
  const base = log.find(sha);
  const earlier = base ? log.ancestorsOf(base) : { has: () => false };
  return broken.filter(({ subject, reference, breakage: { removedBy } }) => {
    if (removedBy && !earlier.has(removedBy)) return true;
    const changes = log.changesTo(view.pathOf(subject) ?? '');
    if (changes.length === 0) return false;
    // Moving a note breaks its relative links, without any change to its text.
    if (!removedBy && reference.kind === 'link' && !changes.some(({ commit }) => earlier.has(commit)))
      return true;
    const { commit } = mentions.of(subject, reference);
    return !commit || !earlier.has(commit);
  });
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

/** A sentence that already holds the successor probably tells of the change, and a repair would garble it. */
function isAlreadyThere(text: string, { start, end, kind }: Reference, successor: string): boolean {
  if (kind === 'link' || kind === 'anchor') return false;
  const before =
    text
      .slice(Math.max(0, start - REACH), start)
      .split(SENTENCE_END)
      .at(-1) ?? '';
  const after = text.slice(end, end + REACH).split(SENTENCE_END)[0] ?? '';
  const pieces = `${before} ${after}`.split(successor);
  return pieces
    .slice(1)
    .some((piece, index) => !/^[\w/-]|^\.\w/.test(piece) && !/[\w.-]$/.test(pieces[index] ?? ''));
}

/** The broken references of one note, as they are reported. */
export function reportBroken(
  broken: readonly Broken[],
  subjects: ReadonlyMap<string, string>,
): BrokenReference[] {
  const note = broken[0]?.subject.note;
  if (!note) return [];
  const positionOf = positionFinder(note.text);
  // A sentence with several numbers is several references to one name's value, and is reported once.
  const distinct = new Map(
    broken.map((one) => [`${one.reference.start} ${one.reference.kind} ${one.reference.target}`, one]),
  );
  return [...distinct.values()]
    .sort((a, b) => a.reference.start - b.reference.start)
    .map(({ reference, breakage }) => {
      const { start, kind, text, place } = reference;
      const isRisky =
        breakage.successor !== undefined &&
        place !== 'fence' &&
        isAlreadyThere(note.text, reference, breakage.successor);
      const { status, code, target, message, removedBy, successor, guess, movedTo }: Breakage = isRisky
        ? { ...breakage, status: 'gone', successor: undefined, guess: breakage.successor }
        : breakage;
      const sha = removedBy?.sha ?? null;
      return {
        path: note.path,
        ...positionOf(start),
        kind,
        text,
        status,
        ...(successor !== undefined && { successor }),
        ...(guess !== undefined && { guess }),
        removed_by: sha,
        ...(removedBy &&
          sha !== null && { removed_in: { subject: subjects.get(sha) ?? '', date: stamp(removedBy.time) } }),
        code,
        target,
        ...(movedTo !== undefined && { moved_to: movedTo }),
        message,
      };
    });
}
