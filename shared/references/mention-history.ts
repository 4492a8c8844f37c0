import { contentKey } from '../base/cache';
import { getOrAdd } from '../base/collections';
import type { LoggedChange } from '../repo/git/change-log';
import type { Repo } from '../repo/git/repo';
import { parseCommit } from '../document/notes/identifiers';
import { earliestDate, property } from '../document/notes/note';
import type { Note } from '../document/notes/note';
import { literalsOfSentence } from './literals';
import type { NewPassages, Passages } from './new-passages';
import type { Citation } from './outcome';
import type { Reference } from './reference';
import type { Surroundings } from './subject';
import { once } from '../base/once';
import { eachPaced } from '../base/pace';

/** What a note says about the time of its writing, which may be long before it was committed. */
interface Origin {
  readonly commits: readonly string[];
  readonly date: number | null;
}

/** What the earlier versions of a note show. */
interface Findings {
  /** Of its first version, or of the note as it stands if it has none. */
  origin: Origin;
  /** For each probe, the oldest version that holds it. The oldest of all is 0. */
  readonly firstVersions: Record<string, number>;
}

export interface MentionHistory extends Findings {
  /** Oldest first. */
  readonly versions: readonly LoggedChange[];
  /** False when this clone lacks the content of one of them. */
  readonly isComplete: boolean;
}

/** What to look for in the versions of one file. The note is that which has the references now. */
export interface Search {
  readonly note: Note;
  readonly probes: readonly string[];
  /** Oldest first. */
  readonly versions: readonly LoggedChange[];
}

/** How far from its name a value may stand. */
const NEAR = 300;

/** The commits that a note gives as its source and its baseline. */
export function commitsOf({ fields }: Note): string[] {
  return [fields.commit, fields.baselineCommit].flatMap((typed) => parseCommit(typed ?? '') ?? []);
}

/** A text that is wrapped anew has the same probes. */
const onOneLine = (text: string): string => text.replace(/[^\S\n]*\n[\s>]*|\s{2,}|[^\S ]/g, ' ');

const originOf = (note: Note): Origin => ({ commits: commitsOf(note), date: earliestDate(note) });

/**
 * A probe is a text to look for in earlier versions. For a value, it is the name, a line end and the literal. Its
 * first character says how it matches: after a space, it may be the end of a longer path; after `(`, it is the whole
 * target of a link.
 */
export function probeFor({ kind, text, literals }: Reference): string {
  if (kind === 'link') return `(${text}`;
  const words = onOneLine(kind === 'path' ? text.replace(/^(?:\.{0,2}\/)+(?=.*[./])/, '') : text);
  return ` ${literals ? `${words}\n${literals[0]}` : words}`;
}

/** For a name: all of its code span, which is new once someone has rewritten the call that it shows. */
export function probeForQuote({ text }: Note, { start, end }: Reference): string {
  const [from, to] = [text.lastIndexOf('`', start) + 1, text.indexOf('`', end)];
  return ` ${onOneLine(text.slice(from, Math.max(end, to)).trim())}`;
}

export function probeForDate(note: Note): string {
  return ` ${property(note, note.fields.timeKey ?? '') ?? ''}`;
}

/** The offsets at which a version has the text of a probe. */
export function* placesOf(version: string, text: string, isLink: boolean): Generator<number> {
  if (text === '') return;
  for (let at = version.indexOf(text); at !== -1; at = version.indexOf(text, at + text.length)) {
    const end = at + text.length;
    // An underscore continues a name, but after a file's extension it closes emphasis.
    const goesOn = /\w$/.test(text) && /^_*[A-Za-z0-9]/.test(version.slice(end, end + 3));
    if (goesOn || /[A-Za-z0-9]_*$/.test(version.slice(Math.max(0, at - 3), at))) continue;
    if (!isLink || !/[/.-]/.test(version.charAt(at - 1))) yield at;
  }
}

/** Gives a function that tells whether some text holds a probe. The probes for one name's values share a search. */
function probeTest(version: string): (probe: string) => boolean {
  const unwrapped = once(() => onOneLine(version));
  const literalsByName = new Map<string, string[]>();
  const literalsNear = (name: string): string[] =>
    [...placesOf(version, name, false)].flatMap((at) =>
      literalsOfSentence(version.slice(Math.max(0, at - NEAR), at + name.length + NEAR)),
    );
  return (probe) => {
    const [text = '', literal] = probe.slice(1).split('\n');
    return literal === undefined
      ? !placesOf(text.includes(' ') ? unwrapped() : version, text, probe.startsWith('(')).next().done
      : getOrAdd(literalsByName, text, () => literalsNear(text)).includes(literal);
  };
}

/** For each probe that a note has ever held, the oldest version that did. It first stood in what that one brought. */
function findFirstVersions(
  probes: readonly string[],
  passages: readonly (Passages | null)[],
): Record<string, number> {
  const tests = passages.map((one) => once(() => probeTest(one?.text() ?? '')));
  return Object.fromEntries(
    probes.flatMap((probe) => {
      const firstWord = Buffer.from(/[^ \n]*/.exec(probe.slice(1))?.[0] ?? '').toString('latin1');
      const first = passages.findIndex(
        (one, index) => one?.bytes.includes(firstWord) && tests[index]?.()(probe),
      );
      return first === -1 ? [] : [[probe, first]];
    }),
  );
}

/** All that may be asked about a reference. */
export function probesOf({ subject: { note, isTask }, reference }: Citation): string[] {
  return [
    probeFor(reference),
    ...(isTask && reference.kind === 'name' ? [probeForQuote(note, reference)] : []),
  ];
}

/** Reads the earlier versions of some notes, to see which of them first held each reference. */
export async function readMentionHistories<Key>(
  repo: Repo,
  { cache, notes }: Surroundings,
  passages: NewPassages,
  searches: ReadonlyMap<Key, Search>,
): Promise<Map<Key, MentionHistory>> {
  const table = cache.table<Findings & { probes: readonly string[] }>('mentions', repo.checkout.commonDir);
  const histories = new Map<Key, MentionHistory>();
  // A date without a zone is local, so the zone is part of the question.
  const zone = String(new Date(0).getTimezoneOffset());
  const pending = [...searches].flatMap(([subject, { note, probes, versions }]) => {
    const key = versions.length === 0 ? '' : contentKey(zone, versions.map(({ after }) => after).join());
    // Each rule and each edit adds a few probes, so the answers to the others are kept from earlier searches.
    const known = key === '' ? undefined : table.get(key);
    const answered = new Set(known?.probes);
    const unanswered = probes.filter((probe) => !answered.has(probe));
    const { origin = originOf(note), firstVersions = {} } = known ?? {};
    const history = { versions, isComplete: true, origin, firstVersions };
    histories.set(subject, history);
    return key === '' || (known && unanswered.length === 0) ? [] : { key, known, unanswered, history };
  });
  await passages.load(pending.map(({ history }) => history.versions));
  await eachPaced(pending, 'Finding first mentions', repo.pace, ({ key, known, unanswered, history }) => {
    const { versions, firstVersions } = history;
    const texts = passages.of(versions);
    if (!known && texts[0]) history.origin = originOf(notes.parse(versions[0]?.path ?? '', texts[0].text()));
    Object.assign(firstVersions, findFirstVersions(unanswered, texts));
    history.isComplete = !texts.includes(null);
    const probes = [...(known?.probes ?? []), ...unanswered];
    if (history.isComplete) table.set(key, { origin: history.origin, firstVersions, probes });
  });
  return histories;
}
