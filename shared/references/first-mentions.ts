import { contentKey } from '../base/cache';
import { getOrAdd, unique } from '../base/collections';
import { statOf } from '../base/paths';
import type { CommitSet } from '../git/ancestry';
import type { ChangeLog, LoggedChange, LoggedCommit } from '../git/change-log';
import type { Renames } from '../git/renames';
import type { Repo } from '../git/repo';
import { readContents } from '../git/revision';
import { parseCommit } from '../notes/identifiers';
import { earliestDate, property } from '../notes/note';
import type { Note } from '../notes/note';
import { literalsOfSentence } from './extract/literals';
import { readNoteVersions } from './note-versions';
import type { Reference } from './reference';
import type { ReadSubject, Surroundings } from './subject';

/** What the author of a reference could have known when it was first written. */
export interface FirstMention {
  /** The oldest commit in which the note held it. Null when it is in no commit of this repo. */
  readonly commit: LoggedCommit | null;
  /** The commits that it had seen. A removal by any other commit breaks it. */
  readonly seen: CommitSet;
  /** False when this clone lacks the commit or the content that would show an earlier mention. */
  readonly isKnown: boolean;
}

/** What a note says about the time of its writing, which may be long before it was committed. */
interface Origin {
  readonly commits: readonly string[];
  readonly date: number | null;
}

/** What the versions of one note show. The numbers count its versions, from 0 for the oldest. */
interface Stored {
  readonly origin: Origin;
  readonly firstVersions: Record<string, number>;
}

const NEAR = 300;

export function commitsOf({ fields }: Note): string[] {
  return [fields.commit, fields.baselineCommit].flatMap((typed) => parseCommit(typed ?? '') ?? []);
}

const originOf = (note: Note): Origin => ({ commits: commitsOf(note), date: earliestDate(note) });
const timeTextOf = (note: Note): string => property(note, note.fields.timeKey ?? '') ?? '';

/** The text to look for in earlier versions. For a value, it is the name, a line end and the literal. */
const probeOf = ({ text, literals }: Reference): string => ` ${literals ? `${text}\n${literals[0]}` : text}`;

function holdsProbe(version: string, probe: string): boolean {
  const [text = '', literal] = probe.slice(1).split('\n');
  for (
    let at = version.indexOf(text);
    at !== -1 && text !== '';
    at = version.indexOf(text, at + text.length)
  ) {
    const end = at + text.length;
    // An underscore continues a name, but after a file's extension it closes emphasis.
    const goesOn = /\w$/.test(text) && /^_*[A-Za-z0-9]/.test(version.slice(end, end + 3));
    if (goesOn || /[A-Za-z0-9]_*$/.test(version.slice(Math.max(0, at - 3), at))) continue;
    if (
      literal === undefined ||
      literalsOfSentence(version.slice(Math.max(0, at - NEAR), end + NEAR)).includes(literal)
    )
      return true;
  }
  return false;
}

/** Finds when each reference was first written, by reading the note's own earlier versions. */
export class FirstMentions {
  private readonly histories = new Map<
    ReadSubject,
    { versions: readonly LoggedChange[]; stored: Stored; isKnown: boolean }
  >();
  private readonly mentions = new Map<ReadSubject, Map<number | undefined, FirstMention>>();
  private loading = Promise.resolve();

  constructor(
    private readonly repo: Repo,
    private readonly log: ChangeLog,
    private readonly renames: Renames,
    private readonly surroundings: Surroundings,
    private readonly pathOf: (subject: ReadSubject) => string | null,
  ) {}

  /** Must have run for a note before anything is asked about it. */
  load(subjects: readonly ReadSubject[]): Promise<void> {
    // Two checks may ask about one note at the same time, and the second must wait for the answer.
    const read = (): Promise<void> => this.read(subjects);
    return (this.loading = this.loading.then(read, read));
  }

  private async read(all: readonly ReadSubject[]): Promise<void> {
    const subjects = unique(all).filter((subject) => !this.histories.has(subject));
    const versionsOf = await readNoteVersions(
      this.log,
      this.renames,
      subjects.flatMap((one) => this.pathOf(one) ?? []),
    );
    const table = this.surroundings.cache.table<Stored>('mentions', this.repo.checkout.commonDir);
    const readers = new Map<string, ((text: string) => void)[]>();
    const unread: { subject: ReadSubject; key: string; versions: readonly LoggedChange[]; stored: Stored }[] =
      [];
    for (const subject of subjects) {
      const { note, references } = subject;
      const versions = versionsOf.get(this.pathOf(subject) ?? '') ?? [];
      // A date without a zone is local, so the zone is part of the question.
      const key =
        versions.length === 0
          ? ''
          : contentKey(
              note.text,
              String(new Date(0).getTimezoneOffset()),
              ...versions.map(({ after }) => after ?? ''),
            );
      const known = versions.length === 0 ? { origin: originOf(note), firstVersions: {} } : table.get(key);
      const stored = known ?? { origin: originOf(note), firstVersions: {} as Record<string, number> };
      if (known) {
        this.histories.set(subject, { versions, stored, isKnown: true });
        continue;
      }
      unread.push({ subject, key, versions, stored });
      const probes = unique([...references.map(probeOf), ` ${timeTextOf(note)}`]);
      versions.forEach(({ after, path }, index) => {
        getOrAdd(readers, after ?? '', () => []).push((text) => {
          if (index === 0)
            Object.assign(stored, { origin: originOf(this.surroundings.notes.parse(path, text)) });
          for (const probe of probes)
            if ((stored.firstVersions[probe] ?? Infinity) > index && holdsProbe(text, probe))
              stored.firstVersions[probe] = index;
        });
      });
    }
    const lacking = await readContents(this.repo, readers.keys(), (id, bytes) => {
      const text = bytes.toString();
      for (const read of readers.get(id) ?? []) read(text);
    });
    for (const { subject, key, versions, stored } of unread) {
      const isKnown = !versions.some(({ after }) => lacking.has(after ?? ''));
      if (isKnown) table.set(key, stored);
      this.histories.set(subject, { versions, stored, isKnown });
    }
  }

  of(subject: ReadSubject, reference: Reference): FirstMention {
    const version = this.histories.get(subject)?.stored.firstVersions[probeOf(reference)];
    return getOrAdd(
      getOrAdd(this.mentions, subject, () => new Map<number | undefined, FirstMention>()),
      version,
      () => this.inVersion(subject, version),
    );
  }

  /** The commit that brought the note's present date, and so the branch on which it was last looked at. */
  commitOfDate(subject: ReadSubject): LoggedCommit | null {
    const { versions = [], stored } = this.histories.get(subject) ?? {};
    return versions[stored?.firstVersions[` ${timeTextOf(subject.note)}`] ?? -1]?.commit ?? null;
  }

  private inVersion(subject: ReadSubject, version: number | undefined): FirstMention {
    const { versions = [], stored, isKnown: hasContents = false } = this.histories.get(subject) ?? {};
    const commit = versions[version ?? -1]?.commit ?? null;
    const newest = commit ?? this.log.head;
    if (!newest || !stored) return { commit, seen: { has: () => false }, isKnown: true };
    const ancestors = this.log.ancestorsOf(newest);
    const isFirstVersion = version === 0 || versions.length === 0;
    if (!isFirstVersion) return { commit, seen: ancestors, isKnown: hasContents };

    const baselines = stored.origin.commits.flatMap((prefix) => this.log.find(prefix) ?? []);
    if (baselines.length > 0) {
      const sets = baselines.map((baseline) => this.log.ancestorsOf(baseline));
      return {
        commit,
        seen: { has: (one) => ancestors.has(one) && sets.some((set) => set.has(one)) },
        isKnown: hasContents,
      };
    }
    // A file that git does not have cannot have seen what was committed after it was last saved.
    const date = stored.origin.date ?? (commit ? null : (statOf(subject.file)?.mtimeMs ?? null));
    const isCutOff = [...this.repo.shallowEdge].some((sha) => {
      const edge = this.log.find(sha);
      return !!edge && (edge === commit || edge.time >= (date ?? Infinity));
    });
    const isBefore = (index: number): boolean =>
      (this.log.commits[index]?.time ?? Infinity) < (date ?? Infinity);
    const seen: CommitSet =
      date === null
        ? ancestors
        : { has: (one) => one === commit || (ancestors.has(one) && isBefore(one.index)) };
    return { commit, seen, isKnown: hasContents && !isCutOff };
  }
}
