import type { CommitSet } from '../repo/git/ancestry';
import { NO_COMMITS } from '../repo/git/ancestry';
import type { Citation } from './outcome';
import type { RepoView } from './repo-view';
import { lookBack } from './timing';

/** To find when one line was written takes about as long as to search this many commits. */
const COMMITS_FOR_A_MENTION = 10;
/** Each further document has its own versions to read, and makes it likelier that some line is as old as the repo. */
const COMMITS_FOR_A_DOCUMENT = 1000;

/**
 * Asks history about names that the code lacks. Most of them never existed. For a few, it is quickest to find their
 * first mentions and search only the commits since. For many, it is quickest to search all commits, and then find the
 * first mentions of the few that were ever removed. Both ways give the same result.
 *
 * It gives a function that runs the search, which other rules may have joined by then. That gives the citations which
 * history may have broken, with their first mentions loaded. `mayBeLost` names those that it must not leave out.
 */
export async function askAboutAbsent(
  view: RepoView,
  citations: readonly Citation[],
): Promise<(mayBeLost?: (citation: Citation) => boolean) => Promise<Set<Citation>>> {
  const { log, mentions, declarations } = await view.past();
  const searched = declarations.searchedToTheRoot(citations.map(({ reference }) => reference.target));
  const unsearched = citations.filter(({ reference }) => !searched.has(reference.target));
  const documents = new Set(unsearched.map(({ subject }) => subject)).size;
  const costOfDating = unsearched.length * COMMITS_FOR_A_MENTION + (documents - 1) * COMMITS_FOR_A_DOCUMENT;
  // A name that has just been typed has seen every commit, so that its date leaves none to search.
  const isDatingQuicker = view.surroundings.cache.isDrafting || costOfDating < log.ownCommits.length;
  const dated = new Set(isDatingQuicker ? unsearched : []);
  await mentions.load([...dated]);
  const commitsToSkip = (citation: Citation): CommitSet => {
    const mention = dated.has(citation) && mentions.of(citation.subject, citation.reference);
    return mention && mention.isKnown ? lookBack(log, mention) : NO_COMMITS;
  };
  const questions = citations.map((one) => ({ name: one.reference.target, seen: commitsToSkip(one) }));
  declarations.expect(questions);

  return async (mayBeLost = () => false) => {
    await declarations.load(questions);
    const hasGaps = view.repo.isShallow || declarations.incomplete.size > 0;
    const wasRemoved = ({ reference }: Citation): boolean =>
      declarations.changesTo(reference.target).some(({ after }) => after === null);
    const suspects = citations.filter((one) => hasGaps || wasRemoved(one) || mayBeLost(one));
    await mentions.load(suspects);
    return new Set(suspects);
  };
}
