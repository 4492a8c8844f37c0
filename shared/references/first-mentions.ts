import { getOrAdd, groupBy, unique } from '../base/collections';
import { tidyPath } from '../base/globs';
import { once } from '../base/once';
import { mapPaced } from '../base/pace';
import { NO_COMMITS } from '../repo/git/ancestry';
import type { CommitSet } from '../repo/git/ancestry';
import type { ChangeLog, LoggedCommit } from '../repo/git/change-log';
import { readIndex } from '../repo/git/contents';
import type { Tree } from '../repo/git/contents';
import type { Renames } from '../repo/git/renames';
import type { Repo } from '../repo/git/repo';
import { probeFor, probeForDate, probeForQuote, probesOf, readMentionHistories } from './mention-history';
import type { MentionHistory, Search } from './mention-history';
import { findDepartures } from './moved-lines';
import type { Arrival } from './moved-lines';
import { NewPassages } from './new-passages';
import { readNoteVersions } from './note-versions';
import type { Citation } from './outcome';
import type { Reference } from './reference';
import type { ReadSubject, Surroundings } from './subject';

/** What the author of a reference could have known when it was first written. */
export interface FirstMention {
  /** The oldest commit that held it, in this note or in the one that its line came from. Null when it is in no commit of this repo. */
  readonly commit: LoggedCommit | null;
  /** The commits that it had seen. A removal by any other commit breaks it. */
  readonly seen: CommitSet;
  /** False when this clone lacks the commit or the content that would show an earlier mention. */
  readonly isKnown: boolean;
}

const NOTHING_SEEN: FirstMention = { commit: null, seen: NO_COMMITS, isKnown: true };

/** A line is followed back through no more than this many moves and respellings. */
const MAX_MOVES = 6;

/** Finds when each reference was first written, and which commits it had seen by then. */
export class FirstMentions {
  private readonly histories = new Map<ReadSubject, MentionHistory>();
  /** The references that came with one version of a note share one answer. */
  private readonly byVersion = new Map<MentionHistory, Map<number | undefined, FirstMention>>();
  /** Of the references whose lines were looked for elsewhere. It is null for one that was written where it stands. */
  private readonly beforeMoves = new Map<Reference, FirstMention | null>();
  /** The notes that are in no commit, and not even staged. */
  private readonly outsideGit = new Set<MentionHistory>();
  private readonly index = once((): Promise<Tree> => readIndex(this.repo.git));
  private readonly passages: NewPassages;
  private loading = Promise.resolve();

  constructor(
    private readonly repo: Repo,
    private readonly log: ChangeLog,
    private readonly renames: Renames,
    private readonly surroundings: Surroundings,
    private readonly pathOf: (subject: ReadSubject) => string | null,
  ) {
    this.passages = new NewPassages(repo);
  }

  /** Must have run for a reference before anything is asked about it. */
  load(citations: readonly Citation[]): Promise<void> {
    return this.inTurn(async () => {
      const unread = citations.filter(({ reference }) => !this.beforeMoves.has(reference));
      const bySubject = groupBy(unread, ({ subject }) => subject);
      await this.readHistories(
        [...bySubject.keys()],
        (subject) => bySubject.get(subject)?.flatMap(probesOf) ?? [],
      );
      await this.followLines(unread);
    });
  }

  /** Must have run for a note before its date is asked about. */
  loadNotes(subjects: readonly ReadSubject[]): Promise<void> {
    return this.inTurn(() => this.readHistories(unique(subjects), ({ note }) => [probeForDate(note)]));
  }

  of(subject: ReadSubject, reference: Reference): FirstMention {
    return this.beforeMoves.get(reference) ?? this.ofProbe(this.historyOf(subject), probeFor(reference));
  }

  /** For a name: when its code span got the text that it has now. */
  ofQuote(subject: ReadSubject, reference: Reference): FirstMention {
    const history = this.historyOf(subject);
    const quote = this.ofProbe(history, probeForQuote(subject.note, reference));
    return quote === this.ofProbe(history, probeFor(reference)) ? this.of(subject, reference) : quote;
  }

  /** The commit that brought the note's present date, and so the branch on which it was last looked at. */
  commitOfDate(subject: ReadSubject): LoggedCommit | null {
    const history = this.histories.get(subject);
    return history?.versions[history.firstVersions[probeForDate(subject.note)] ?? -1]?.commit ?? null;
  }

  /** Two checks may ask about one note at the same time, and the second must wait for the answer. */
  private inTurn(read: () => Promise<void>): Promise<void> {
    return (this.loading = this.loading.then(read, read));
  }

  private historyOf(subject: ReadSubject): MentionHistory {
    const history = this.histories.get(subject);
    if (!history) throw new Error(`the history of ${subject.note.path} was not loaded`);
    return history;
  }

  /** Only what is asked is looked for, since most references of a note hold and need no history. */
  private async readHistories(
    subjects: readonly ReadSubject[],
    probesFor: (subject: ReadSubject) => string[],
  ): Promise<void> {
    const paths = subjects.flatMap((subject) =>
      this.histories.has(subject) ? [] : (this.pathOf(subject) ?? []),
    );
    const byPath = await readNoteVersions(this.log, this.renames, paths);
    const searchOf = (subject: ReadSubject): Search => {
      const known = this.histories.get(subject);
      const versions = known?.versions ?? byPath.get(this.pathOf(subject) ?? '') ?? [];
      return {
        note: subject.note,
        probes: versions.length > 0 ? unique(probesFor(subject)) : [],
        versions,
      };
    };
    const searches = new Map(
      await mapPaced(
        subjects,
        'Finding first mentions',
        this.repo.pace,
        (one) => [one, searchOf(one)] as const,
      ),
    );
    for (const [subject, history] of await readMentionHistories(
      this.repo,
      this.surroundings,
      this.passages,
      searches,
    )) {
      const known = this.histories.get(subject);
      if (known) {
        Object.assign(known.firstVersions, history.firstVersions);
        continue;
      }
      const path = this.pathOf(subject);
      if (history.versions.length === 0 && (path === null || !(await this.index()).has(path)))
        this.outsideGit.add(history);
      this.histories.set(subject, history);
    }
  }

  /** A line that came from another file, or that had another spelling, keeps the first mention that it had there. */
  private async followLines(citations: readonly Citation[]): Promise<void> {
    const { log, repo, surroundings } = this;
    for (const { reference } of citations) this.beforeMoves.set(reference, null);
    let open = citations.filter(({ subject }) => this.pathOf(subject) !== null);
    for (let step = 0; step < MAX_MOVES && open.length > 0; step++) {
      const arrivals = open.map((citation): Arrival => {
        const { commit } = this.of(citation.subject, citation.reference);
        return { citation, commit: commit ?? log.uncommitted };
      });
      const departures = await findDepartures(repo, surroundings, arrivals);
      const groups = groupBy(departures, ([, { change }]) => change);
      const byPath = await readNoteVersions(
        log,
        this.renames,
        unique([...groups.keys()].map(({ path }) => path)),
      );
      const probeOf = ({ citation }: Arrival, spelling: string): string =>
        probeFor({ ...citation.reference, text: spelling });
      const searches = [...groups].flatMap(([{ path, commit }, moved]) => {
        const earlier = log.ancestorsOf(commit);
        const versions = (byPath.get(path) ?? []).filter(
          (one) => one.commit !== commit && earlier.has(one.commit),
        );
        const probes = unique(moved.map(([arrival, { spelling }]) => probeOf(arrival, spelling)));
        const note = moved[0]?.[0].citation.subject.note;
        return note ? [[moved, { note, probes, versions }] as const] : [];
      });
      const histories = await readMentionHistories(repo, surroundings, this.passages, new Map(searches));
      open = [...histories].flatMap(([moved, history]) =>
        moved.flatMap(([arrival, { spelling }]) => {
          const mention = this.ofProbe(history, probeOf(arrival, spelling));
          if (!mention.commit || !this.couldMean(arrival.citation.reference, spelling, mention.commit))
            return [];
          this.beforeMoves.set(arrival.citation.reference, mention);
          return arrival.citation;
        }),
      );
    }
  }

  /** `a.ts` is a spelling of `lib/a.ts` only if that was there then. Otherwise the line was repaired, and is new. */
  private couldMean({ kind, target }: Reference, spelling: string, commit: LoggedCommit): boolean {
    const endOf = (path: string): string => `/${tidyPath(path).replace(/^(?:\.{0,2}\/)+/, '')}`;
    const end = endOf(target);
    if ((kind !== 'path' && kind !== 'link') || end === endOf(spelling)) return true;
    const earlier = this.log.ancestorsOf(commit);
    const wasThere = (path: string): boolean =>
      !!this.log.changesTo(path).find((one) => earlier.has(one.commit))?.after;
    return [...this.log.paths].some((path) => `/${path}/`.includes(`${end}/`) && wasThere(path));
  }

  private ofProbe(history: MentionHistory, probe: string): FirstMention {
    const version = history.firstVersions[probe];
    const known = getOrAdd(this.byVersion, history, () => new Map<number | undefined, FirstMention>());
    return getOrAdd(known, version, () => this.inVersion(history, version));
  }

  /** Text that is in no version is not committed yet, and has seen HEAD. */
  private inVersion(history: MentionHistory, version: number | undefined): FirstMention {
    const commit = history.versions[version ?? -1]?.commit ?? null;
    const newest = commit ?? this.log.head;
    if (!newest) return NOTHING_SEEN;
    const mention = { commit, seen: this.log.ancestorsOf(newest), isKnown: history.isComplete };
    return version === 0 || history.versions.length === 0 ? this.inFirstVersion(history, mention) : mention;
  }

  /** A note may be committed long after it was written, so its first version has seen only what it says it has. */
  private inFirstVersion(history: MentionHistory, mention: FirstMention): FirstMention {
    const { origin } = history;
    const { log, repo } = this;
    const { commit, seen: ancestors } = mention;
    const baselines = origin.commits
      .flatMap((prefix) => log.find(prefix) ?? [])
      .map((one) => log.ancestorsOf(one));
    if (baselines.length > 0)
      return {
        ...mention,
        seen: { has: (one) => ancestors.has(one) && baselines.some((set) => set.has(one)) },
      };

    // A file is saved without being read, so its time does not show what its author had seen.
    const date = origin.date ?? (this.outsideGit.has(history) ? -Infinity : Infinity);
    const edges = [...repo.shallowEdge].flatMap((sha) => log.find(sha) ?? []);
    const isCutOff = edges.some((edge) => origin.commits.length > 0 || edge === commit || edge.time >= date);
    const wasBefore = (index: number): boolean => (log.commits[index]?.time ?? Infinity) < date;
    // A note outside git was written beside no branch, so it has seen only what had landed by its date.
    const visible = once(() => (this.outsideGit.has(history) ? this.landedBy(date) : ancestors));
    return {
      commit,
      seen:
        date === Infinity
          ? ancestors
          : { has: (one) => one === commit || (wasBefore(one.index) && visible().has(one)) },
      isKnown: mention.isKnown && !isCutOff,
    };
  }

  private landedBy(date: number): CommitSet {
    const commit = this.log.reachedAt(date - 1, this.log.head);
    return commit ? this.log.ancestorsOf(commit) : NO_COMMITS;
  }
}
