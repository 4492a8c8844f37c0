import { oneLine, shortSha, someOf } from '../../base/text';
import { turnedDoneByWork } from '../state/tie';
import type { Connection } from '../state/tie';
import type { How } from './search';
import type { Suggestion } from '../state/suggestion';

/** What a commit that `find-evidence` takes does to its item. */
export const HOW: Readonly<Record<How, string>> = {
  names_id: 'names it',
  turned_done: 'turned it done',
  both: 'names it and turned it done',
};

/** What speaks for a commit that does not name the item. */
export function whyLikely(connection: Connection): string {
  const { isInSession, titleWords, changesNamed } = connection;
  const quoted = titleWords.map((word) => `"${word}"`);
  const signs = [
    turnedDoneByWork(connection) && HOW.turned_done,
    isInSession && 'was made in a session on it',
    titleWords.length > 0 && `shares ${someOf(quoted, 4)} with its title`,
    changesNamed.length > 0 && `changes ${oneLine(someOf(changesNamed, 2))}, which it names`,
  ];
  return signs.filter(Boolean).join('; ') || 'has words of its title in its message';
}

/** `a1b2c3d "Add the login form" (names it)`. */
export function suggestionLine({ source_commit: sha, subject, why }: Suggestion): string {
  return `${shortSha(sha)} "${oneLine(subject, 72)}" (${oneLine(why, 160)})`;
}
