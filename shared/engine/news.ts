import { unique } from '../base/collections';
import { eachPaced } from '../base/pace';
import type { Baseline } from '../repo/code/baselines';
import type { CommitSet } from '../repo/git/ancestry';
import type { LoggedCommit } from '../repo/git/change-log';
import { commitsOf } from '../references/mention-history';
import type { Reference } from '../references/reference';
import type { Past, RepoView } from '../references/repo-view';
import type { ReadSubject } from '../references/subject';

/** A task, with the names that it quotes and the files that it names. */
export interface Quoting {
  readonly subject: ReadSubject;
  readonly baseline: Baseline;
  /** The commit that brought the note's date. What was committed together with it is no news to the note. */
  readonly datedIn: string | undefined;
  readonly names: readonly string[];
  readonly files: readonly string[];
}

/** One name of one task, and the commits that its lines may have missed. */
export interface Quote {
  readonly task: Quoting;
  readonly name: string;
  /** Some line that quotes it was written without this commit, and nobody has verified the task since. */
  readonly isNews: (commit: LoggedCommit) => boolean;
  /** Neither git nor a date shows when its line was written, so it may have missed any commit. */
  readonly isUnplaced: boolean;
  /** Commits that are certainly no news, and so need not be read. */
  readonly seen: CommitSet;
}

const NO_COMMITS: CommitSet = { has: () => false };

/** Someone has said that the whole note held at its baseline. A date such as `updated` only tells of an edit. */
function wasRead({ note }: ReadSubject): boolean {
  return (
    commitsOf(note).length > 0 || ['last_verified_at', 'last_reviewed'].includes(note.fields.timeKey ?? '')
  );
}

/** Without `countsUncommitted`, git is asked when each line was written. With it, one change is looked at. */
export async function findQuotes(
  view: RepoView,
  tasks: readonly Quoting[],
  countsUncommitted: boolean,
): Promise<{ past: Pick<Past, 'log' | 'declarations'>; quotes: Quote[] } | null> {
  const isInRepo = ({ subject }: Quoting): boolean => !countsUncommitted && view.pathOf(subject) !== null;
  const isUndated = ({ subject }: Quoting): boolean =>
    !countsUncommitted && !wasRead(subject) && subject.note.fields.timeKey === null;
  const looksBack = (task: Quoting): boolean => isUndated(task) || (isInRepo(task) && !wasRead(task.subject));
  const behind = tasks.filter((task) => {
    const { sha, position } = task.baseline;
    return (
      task.names.length > 0 && sha !== null && (countsUncommitted || position.behind > 0 || looksBack(task))
    );
  });
  if (behind.length === 0) return null;

  const whole = behind.some((task) => isInRepo(task) || isUndated(task)) ? await view.past() : null;
  const { baseline: oldest } = behind.reduce((a, b) =>
    a.baseline.position.lineIndex > b.baseline.position.lineIndex ? a : b,
  );
  const past =
    whole ??
    (await view.declarationsSince(
      unique(behind.flatMap(({ baseline }) => baseline.sha ?? [])),
      oldest.joinsAt,
    ));
  const { log } = past;
  const linesOf = (task: Quoting): Reference[] =>
    isInRepo(task)
      ? task.subject.references.filter(({ kind, target }) => kind === 'name' && task.names.includes(target))
      : [];
  await whole?.mentions.load(
    behind.flatMap((task) => linesOf(task).map((reference) => ({ subject: task.subject, reference }))),
  );

  const quotes: Quote[] = [];
  await eachPaced(behind, 'Reading history', view.surroundings.pace, (task) => {
    const { subject, baseline, datedIn } = task;
    const baselineCommit = log.find(baseline.sha ?? '');
    if (!baselineCommit) return;
    const [atBaseline, isRead, lines] = [log.ancestorsOf(baselineCommit), wasRead(subject), linesOf(task)];
    for (const name of task.names) {
      const mentions = unique(
        lines.flatMap((line) => (line.target === name && whole?.mentions.ofQuote(subject, line)) || []),
      );
      const writings = mentions.map(({ seen, commit }) => ({
        seen,
        builtOn: commit && !isRead ? log.ancestorsOf(commit) : null,
      }));
      const isNews = (commit: LoggedCommit): boolean => {
        if (commit.sha === null) return countsUncommitted;
        const isAfterBaseline = !atBaseline.has(commit) && commit.sha !== datedIn;
        if (writings.length === 0) return isAfterBaseline;
        return writings.some(
          ({ seen, builtOn }) => !seen.has(commit) && (isAfterBaseline || builtOn?.has(commit) === false),
        );
      };
      const isUnplaced =
        isUndated(task) &&
        (mentions.length === 0 || mentions.some(({ commit, seen }) => !commit && !seen.has(baselineCommit)));
      const seen: CommitSet = { has: (one) => !isNews(log.commits[one.index] as LoggedCommit) };
      quotes.push({
        task,
        name,
        isNews,
        isUnplaced,
        seen: isUnplaced ? NO_COMMITS : looksBack(task) ? seen : atBaseline,
      });
    }
  });
  return { past, quotes };
}
