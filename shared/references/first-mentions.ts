import { getOrAdd, unique } from '../base/collections';
import { statOf } from '../base/paths';
import type { CommitSet } from '../repo/git/ancestry';
import type { ChangeLog, LoggedCommit } from '../repo/git/change-log';
import type { Renames } from '../repo/git/renames';
import type { Repo } from '../repo/git/repo';
import { probeFor, probeForDate, readMentionHistories } from './mention-history';
import type { MentionHistory } from './mention-history';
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

const NOTHING_SEEN: FirstMention = { commit: null, seen: { has: () => false }, isKnown: true };

/** Finds when each reference was first written, and which commits it had seen by then. */
export class FirstMentions {
  private readonly histories = new Map<ReadSubject, MentionHistory>();
  /** The references that came with one version of a note share one answer. */
  private readonly byVersion = new Map<ReadSubject, Map<number | undefined, FirstMention>>();
  private loading = Promise.resolve();

  constructor(
    private readonly repo: Repo,
    private readonly log: ChangeLog,
    private readonly renames: Renames,
    private readonly surroundings: Surroundings,
    private readonly pathOf: (subject: ReadSubject) => string | null,
  ) {}

  /** Must have run for a note before anything is asked about it. */
  load(all: readonly ReadSubject[]): Promise<void> {
    const read = async (): Promise<void> => {
      const subjects = unique(all).filter((subject) => !this.histories.has(subject));
      const byPath = await readNoteVersions(
        this.log,
        this.renames,
        subjects.flatMap((one) => this.pathOf(one) ?? []),
      );
      const versions = new Map(subjects.map((one) => [one, byPath.get(this.pathOf(one) ?? '') ?? []]));
      for (const [subject, history] of await readMentionHistories(this.repo, this.surroundings, versions))
        this.histories.set(subject, history);
    };
    // Two checks may ask about one note at the same time, and the second must wait for the answer.
    return (this.loading = this.loading.then(read, read));
  }

  of(subject: ReadSubject, reference: Reference): FirstMention {
    const history = this.histories.get(subject);
    if (!history) throw new Error(`the history of ${subject.note.path} was not loaded`);
    const version = history.firstVersions[probeFor(reference)];
    const known = getOrAdd(this.byVersion, subject, () => new Map<number | undefined, FirstMention>());
    return getOrAdd(known, version, () => this.inVersion(subject, history, version));
  }

  /** The commit that brought the note's present date, and so the branch on which it was last looked at. */
  commitOfDate(subject: ReadSubject): LoggedCommit | null {
    const history = this.histories.get(subject);
    return history?.versions[history.firstVersions[probeForDate(subject.note)] ?? -1]?.commit ?? null;
  }

  /** Text that is in no version is not committed yet, and has seen HEAD. */
  private inVersion(
    subject: ReadSubject,
    history: MentionHistory,
    version: number | undefined,
  ): FirstMention {
    const commit = history.versions[version ?? -1]?.commit ?? null;
    const newest = commit ?? this.log.head;
    if (!newest) return NOTHING_SEEN;
    const mention = { commit, seen: this.log.ancestorsOf(newest), isKnown: history.isComplete };
    return version === 0 || history.versions.length === 0
      ? this.inFirstVersion(subject, history, mention)
      : mention;
  }

  /** A note may be committed long after it was written, so its first version has seen only what it says it has. */
  private inFirstVersion(
    { file }: ReadSubject,
    { origin }: MentionHistory,
    mention: FirstMention,
  ): FirstMention {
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

    // A file that git does not have cannot have seen what was committed after it was last saved.
    const date = origin.date ?? (commit ? Infinity : (statOf(file)?.mtimeMs ?? Infinity));
    const edges = [...repo.shallowEdge].flatMap((sha) => log.find(sha) ?? []);
    const isCutOff = edges.some((edge) => origin.commits.length > 0 || edge === commit || edge.time >= date);
    const wasBefore = (index: number): boolean => (log.commits[index]?.time ?? Infinity) < date;
    return {
      commit,
      seen:
        date === Infinity
          ? ancestors
          : { has: (one) => one === commit || (ancestors.has(one) && wasBefore(one.index)) },
      isKnown: mention.isKnown && !isCutOff,
    };
  }
}
