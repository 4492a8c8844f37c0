import { getOrAdd, unique } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { READING_COMMITS } from '../../base/progress';
import type { Commit } from '../../repo/git/history';
import { DAY } from '../../document/notes/dates';
import type { Note } from '../../document/notes/note';
import { predatesItem } from '../state/tie';
import type { ItemDates } from '../state/tie';
import type { Connections } from './connections';
import { endingsOf } from './named-code';
import { TermIndex } from './words';

/** How much each sign counts. All but a session are from 0 to 1 before they are weighed. */
const WEIGHTS = { title: 1, subject: 0.5, body: 0.4, files: 0.6, session: 1 };
/** A commit from the day of one of the note's dates counts this much more than one from long after. */
const NEAR_DATE_BONUS = 0.6;
const NEAR_DATE_DAYS = 3;

export interface Ranked {
  readonly commit: Commit;
  readonly score: number;
}

/** Ranks a repo's commits by how much each looks like the work on an item, without going by its id. */
export class CommitRanking {
  private readonly messages = new TermIndex<Commit>();
  private readonly files = new TermIndex<Commit>();
  private readonly codeBySha = new Map<string, readonly string[]>();
  private readonly commits: Commit[] = [];

  private constructor(private readonly connections: Connections) {}

  /** Takes those of some commits that change code, apart from a repo's first, which has every file that any note names. */
  static async of(connections: Connections, given: readonly Commit[], pace: Pace): Promise<CommitRanking> {
    const ranking = new CommitRanking(connections);
    const { commits, codeBySha, messages, files } = ranking;
    await eachPaced(given, READING_COMMITS, pace, (commit) => {
      const code = commit.parents.length > 0 ? connections.filesOf(commit).code.map(({ path }) => path) : [];
      codeBySha.set(commit.sha, code);
      if (code.length > 0) commits.push(commit);
    });
    const endings = new Map<string, string[]>();
    const endingsIn = (commit: Commit): Set<string> =>
      new Set(ranking.codeOf(commit).flatMap((path) => getOrAdd(endings, path, () => endingsOf(path))));
    await messages.add(commits, ({ message }) => connections.subjects.reader.read(message).keys(), pace);
    await files.add(commits, endingsIn, pace);
    return ranking;
  }

  /** Best first. Commits that share nothing with the item, or are older than it, are left out. */
  rank(note: Note, dates: ItemDates): Ranked[] {
    const { subjects, isInSession } = this.connections;
    const inMessage = this.sharesOf(this.messages, [...subjects.titleWords(note).keys()]);
    const inFiles = this.fileScores(note);
    const times = [dates.created, dates.earliest, note.fields.time?.at ?? null].filter(
      (time) => time !== null,
    );
    const inSession = this.commits.filter((commit) => isInSession(note, commit));
    return unique([...inMessage.keys(), ...inFiles.keys(), ...inSession])
      .filter(({ time }) => !predatesItem(time, dates))
      .map((commit) => {
        const { shareOfTitle, shareOfSubject } = subjects.likeness(note, commit);
        const score =
          WEIGHTS.title * shareOfTitle +
          WEIGHTS.subject * shareOfSubject +
          WEIGHTS.body * (inMessage.get(commit) ?? 0) +
          WEIGHTS.files * (inFiles.get(commit) ?? 0) +
          WEIGHTS.session * Number(inSession.includes(commit));
        const days = Math.min(...times.map((time) => Math.abs(commit.time - time) / DAY));
        return { commit, score: score * (1 + NEAR_DATE_BONUS / (1 + days / NEAR_DATE_DAYS)) };
      })
      .sort((a, b) => b.score - a.score);
  }

  private codeOf({ sha }: Commit): readonly string[] {
    return this.codeBySha.get(sha) ?? [];
  }

  /** For each commit that has any of some terms, the share of their weight that it has. */
  private sharesOf(index: TermIndex<Commit>, terms: readonly string[]): Map<Commit, number> {
    const total = index.totalWeight(terms);
    const shares = new Map<Commit, number>();
    for (const term of terms) {
      const share = index.weight(term) / total;
      for (const commit of index.holding(term)) shares.set(commit, (shares.get(commit) ?? 0) + share);
    }
    return shares;
  }

  /** High for a commit that changes the rare ones of the files that the note names, and few others. */
  private fileScores(note: Note): Map<Commit, number> {
    const named = this.connections.namedCode(note);
    const paths = [...named.paths].filter((path) => this.files.holding(path).length > 0);
    const shares = this.sharesOf(this.files, paths);
    // A listed folder or glob is in no index.
    for (const commit of named.entries.length > 0 ? this.commits : []) {
      const listed = named.entries.filter((matches) => this.codeOf(commit).some(matches));
      if (listed.length > 0)
        shares.set(commit, Math.max(shares.get(commit) ?? 0, listed.length / named.entries.length));
    }
    for (const [commit, share] of shares) {
      const focus = Math.min(1, (paths.length + named.entries.length) / this.codeOf(commit).length);
      shares.set(commit, share * (0.5 + 0.5 * Math.sqrt(focus)));
    }
    return shares;
  }
}
