import { getOrAdd, unique } from '../../base/collections';
import type { Pace } from '../../base/pace';
import { listCommits } from '../../repo/git/history';
import type { Commit } from '../../repo/git/history';
import { mergedPullRequest, subjectOf, titleOf } from '../../repo/git/messages';
import type { Repo } from '../../repo/git/repo';
import type { Note } from '../../document/notes/note';
import { itemId, prefixOf } from './item-ids';
import { TermIndex, WordReader } from './words';

/** Words are weighed, and likely commits are sought, among this many of the latest commits. */
const MAX_COMMITS = 5000;
/** A word that more of the subjects have than this share is not distinctive. */
const DISTINCTIVE_SHARE = 0.1;

/** How alike a title and a subject are. Each share is from 0 to 1, and counts words by their weight. */
export interface Likeness {
  readonly shareOfTitle: number;
  readonly shareOfSubject: number;
  /** The distinctive words that both have, as the title writes them. Empty when they are too few to tie the two. */
  readonly words: readonly string[];
}

/** What a commit says that it does. A merge's subject names only its branch, and its title stands below. */
function headline({ message, parents }: Commit): string {
  const subject = titleOf(message);
  if (parents.length < 2 || !/^merge/i.test(subject)) return subject;
  const branch = subject.replace(/ into \S+$/, '').replace(/ from [^\s/]+\//, ' ');
  return `${branch} ${subjectOf(message.slice(subjectOf(message).length).trimStart())}`;
}

/** The subjects of a squash's own commits, which hosts list in its message. */
function squashedSubjects({ message }: Commit): string[] {
  return mergedPullRequest(message) === null ? [] : (message.match(/(?<=\n\r?\n\* ).+/g) ?? []);
}

const subjectsByRepo = new WeakMap<Repo, Promise<Subjects>>();

/** The subjects of a repo's latest commits, which tell how rare each word is in that repo. */
export class Subjects {
  readonly reader = new WordReader();
  readonly index = new TermIndex<Commit>();
  private readonly stemsBySha = new Map<string, ReadonlySet<string>[]>();
  private readonly titles = new WeakMap<Note, ReadonlyMap<string, string>>();

  private constructor(readonly commits: readonly Commit[]) {}

  /** The commits are newest first. */
  static async of(commits: readonly Commit[], pace: Pace): Promise<Subjects> {
    const subjects = new Subjects(commits);
    await subjects.index.add(commits, (commit) => subjects.stemsOf(commit)[0] ?? [], pace);
    return subjects;
  }

  /** The same commits for every question, so that the gate and the audit weigh words alike. */
  static read(repo: Repo): Promise<Subjects> {
    const load = async (): Promise<Subjects> => {
      const { head, landed } = await repo.refs();
      const tips = head === null ? landed : [head, ...landed];
      const list = (): Promise<Commit[]> => listCommits(repo.git, tips, [`-${MAX_COMMITS}`]);
      return Subjects.of(tips.length > 0 ? await repo.remember('subjects', tips, list) : [], repo.pace);
    };
    const subjects = subjectsByRepo.get(repo) ?? load();
    subjectsByRepo.set(repo, subjects);
    return subjects;
  }

  /** The words of a note's title by their stems, without the word that starts its id. */
  titleWords(note: Note): ReadonlyMap<string, string> {
    const known = this.titles.get(note);
    if (known) return known;
    const words = this.reader.read(note.title);
    if (note.title.toLowerCase().includes(itemId(note)))
      for (const stem of this.reader.read(prefixOf(itemId(note)) ?? '').keys()) words.delete(stem);
    this.titles.set(note, words);
    return words;
  }

  /** The commits whose own subject has a distinctive word of a note's title. */
  sharingRareWord(note: Note): Commit[] {
    const rare = [...this.titleWords(note).keys()].filter((stem) =>
      this.index.isRare(stem, DISTINCTIVE_SHARE),
    );
    return unique(rare.flatMap((stem) => this.index.holding(stem)));
  }

  /** For a squash, the likeness of the closest among its own subject and those that it lists. */
  likeness(note: Note, commit: Commit): Likeness {
    const title = this.titleWords(note);
    return this.stemsOf(commit)
      .map((subject) => this.compare(title, subject))
      .reduce((best, one) => (one.shareOfTitle > best.shareOfTitle ? one : best));
  }

  private compare(title: ReadonlyMap<string, string>, subject: ReadonlySet<string>): Likeness {
    const { index } = this;
    const shared = [...title.keys()].filter((stem) => subject.has(stem));
    if (shared.length === 0) return { shareOfTitle: 0, shareOfSubject: 0, words: [] };
    const weight = index.totalWeight(shared);
    const shareOfTitle = weight / index.totalWeight(title.keys());
    const shareOfSubject = weight / index.totalWeight(subject);
    const distinctive = shared.filter((stem) => index.isRare(stem, DISTINCTIVE_SHARE));
    // One word ties the two only if it is most of the title. Several do if they are a fair part of either.
    const isTied =
      shareOfTitle > 0.5 || (distinctive.length >= 2 && (shareOfTitle >= 0.3 || shareOfSubject >= 0.5));
    const words = isTied ? distinctive.map((stem) => title.get(stem) ?? stem) : [];
    return { shareOfTitle, shareOfSubject, words };
  }

  private stemsOf(commit: Commit): ReadonlySet<string>[] {
    return getOrAdd(this.stemsBySha, commit.sha, () =>
      [headline(commit), ...squashedSubjects(commit)].map(
        (subject) => new Set(this.reader.read(subject).keys()),
      ),
    );
  }
}
