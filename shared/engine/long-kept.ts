import { tidyPath } from '../base/globs';
import { isAgentFile, isEntryPage, isForContributors } from '../document/genre/paths';
import { DAY } from '../document/notes/dates';
import type { Breakage, Citation } from '../references/outcome';
import type { Past } from '../references/repo-view';
import { isRecent } from '../references/timing';

const MANY_EDITS = 10;
const YEAR = 365 * DAY;

/** A page by its path in the repo, and whether it is part of a site's manual. */
interface Page {
  readonly path: string;
  readonly isInManual: boolean;
}

/** A whole path through two folders is nobody else's, unless a command is given it as an example. */
function isWholePath({ reference: { kind, target, place } }: Citation, lost: string, page: Page): boolean {
  const [top, ...below] = target.split('/');
  // The reader of a site about sites has a `docs/public/` too.
  const mayBeReaders = page.isInManual && page.path.startsWith(`${top}/`);
  return kind === 'path' && place !== 'fence' && target === lost && below.length >= 2 && !mayBeReaders;
}

/** A folder is made again when something is put there, and the end of a path fits any project of the same layout. */
function isVaguePath(
  { reference: { kind, target, place } }: Citation,
  breakage: Breakage,
  past: Past,
): boolean {
  if (kind !== 'path' || place === 'tree') return false;
  return past.former.file(breakage.target) === null || (!breakage.isExact && tidyPath(target).includes('/'));
}

/**
 * People mend what is wrong on a page that they read, so what outlasts its removal there often means something else:
 * the reader's own file, another library's name, a line of thanks. The less git proves, and the more a page is read, the
 * sooner that is so. A link or a script fails whatever it means, and what contributors are told is about this repo.
 */
export function isLongKept(citation: Citation, breakage: Breakage, page: Page, past: Past): boolean {
  const { kind, place } = citation.reference;
  const { removedBy, successor } = breakage;
  const { log } = past;
  const isWord = ['path', 'name', 'value', 'flag'].includes(kind);
  if (!isWord || !removedBy || citation.subject.isTask || isForContributors(page.path)) return false;
  const isOld = !isRecent(log, removedBy);
  const isLongGone = isOld && !successor && (log.head?.time ?? 0) - removedBy.time > YEAR;
  if (kind === 'flag') return isLongGone;
  if (isOld && isVaguePath(citation, breakage, past)) return true;
  if (isWholePath(citation, breakage.target, page)) return false;
  const edits = log
    .changesTo(page.path)
    .filter(({ commit }) => commit.sha !== null && commit.index < removedBy.index).length;
  if (page.isInManual) return isOld || (kind === 'name' && edits > 0 && !successor);
  const isReadme = isEntryPage(page.path) && !isAgentFile(page.path);
  return (isReadme && edits >= MANY_EDITS) || (isLongGone && place !== 'tree');
}
