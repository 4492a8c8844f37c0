import { contentKey } from '../base/cache';
import { getOrAdd } from '../base/collections';
import { differingPieces } from '../repo/code/pieces';
import type { LoggedChange } from '../repo/git/change-log';
import type { Repo } from '../repo/git/repo';
import { readContents } from '../repo/git/revision';
import { parseCommit } from '../document/notes/identifiers';
import { earliestDate, property } from '../document/notes/note';
import type { Note } from '../document/notes/note';
import { literalsOfSentence } from './literals';
import type { Citation } from './outcome';
import type { Reference } from './reference';
import type { Surroundings } from './subject';
import { once } from '../base/once';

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

/** Gives a function that tells whether one version holds a probe. The probes for one name's values share a search. */
function probeTest(bytes: Buffer): (probe: string) => boolean {
  const version = once(() => bytes.toString());
  const unwrapped = once(() => onOneLine(version()));
  const literalsByName = new Map<string, string[]>();
  const literalsNear = (name: string): string[] =>
    [...placesOf(version(), name, false)].flatMap((at) =>
      literalsOfSentence(version().slice(Math.max(0, at - NEAR), at + name.length + NEAR)),
    );
  return (probe) => {
    const [text = '', literal] = probe.slice(1).split('\n');
    return literal === undefined
      ? !placesOf(text.includes(' ') ? unwrapped() : version(), text, probe.startsWith('(')).next().done
      : getOrAdd(literalsByName, text, () => literalsNear(text)).includes(literal);
  };
}

/** The passages in which a version differs from an earlier one, each with the text around it. */
function newPassages(earlier: Buffer, bytes: Buffer): string {
  const around = ({ byteOffset, length }: Buffer): string => {
    const start = byteOffset - bytes.byteOffset;
    return bytes.toString('utf8', Math.max(0, start - 2 * NEAR), start + length + 2 * NEAR);
  };
  return differingPieces(earlier, bytes).gained.map(around).join('\n');
}

/**
 * Gives a function that takes the versions of a note, in any order, and notes the first that holds each probe. A
 * long page has hundreds of both, so a probe that an earlier version lacked is looked for only in what is new.
 */
function firstVersionFinder(
  { probes, versions }: Search,
  { firstVersions }: Findings,
): (index: number, bytes: Buffer) => void {
  const firstWords = probes.map((probe) => /[^ \n]*/.exec(probe.slice(1))?.[0] ?? '');
  let last: { index: number; bytes: Buffer } | null = null;
  let versionsLeft = versions.length;
  return (index, bytes) => {
    const news = last && last.index < index ? newPassages(last.bytes, bytes) : null;
    last = --versionsLeft > 0 ? { index, bytes } : null;
    const holds = probeTest(bytes);
    probes.forEach((probe, place) => {
      if ((firstVersions[probe] ?? Infinity) <= index || news?.includes(firstWords[place] ?? '') === false)
        return;
      if (holds(probe)) firstVersions[probe] = index;
    });
  };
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
  searches: ReadonlyMap<Key, Search>,
): Promise<Map<Key, MentionHistory>> {
  const table = cache.table<Findings & { probes: readonly string[] }>('mentions', repo.checkout.commonDir);
  const histories = new Map<Key, MentionHistory>();
  const pending: {
    subject: Key;
    key: string;
    probes: readonly string[];
    findings: Findings;
    versions: readonly LoggedChange[];
  }[] = [];
  const readersById = new Map<string, ((bytes: Buffer) => void)[]>();
  for (const [subject, { note, probes, versions }] of searches) {
    const findings: Findings = { origin: originOf(note), firstVersions: {} };
    if (versions.length === 0) {
      histories.set(subject, { versions, isComplete: true, ...findings });
      continue;
    }
    // A date without a zone is local, so the zone is part of the question.
    const zone = String(new Date(0).getTimezoneOffset());
    const key = contentKey(zone, versions.map(({ after }) => after).join());
    // Each rule and each edit adds a few probes, so the answers to the others are kept from earlier searches.
    const known = table.get(key);
    const answered = new Set(known?.probes);
    const unanswered = probes.filter((probe) => !answered.has(probe));
    findings.origin = known?.origin ?? findings.origin;
    Object.assign(findings.firstVersions, known?.firstVersions);
    if (known && unanswered.length === 0) {
      histories.set(subject, { versions, isComplete: true, ...findings });
      continue;
    }
    pending.push({ subject, key, probes: [...answered, ...unanswered], findings, versions });
    const find = firstVersionFinder({ note, probes: unanswered, versions }, findings);
    for (const [index, { after, path }] of versions.entries()) {
      getOrAdd(readersById, after ?? '', () => []).push((bytes) => {
        if (index === 0 && !known) findings.origin = originOf(notes.parse(path, bytes.toString()));
        find(index, bytes);
      });
    }
  }
  const unread = await readContents(repo, readersById.keys(), (id, bytes) => {
    for (const read of readersById.get(id) ?? []) read(bytes);
  });
  for (const { subject, key, probes, findings, versions } of pending) {
    const isComplete = !versions.some(({ after }) => unread.has(after ?? ''));
    if (isComplete) table.set(key, { ...findings, probes });
    histories.set(subject, { versions, isComplete, ...findings });
  }
  return histories;
}
