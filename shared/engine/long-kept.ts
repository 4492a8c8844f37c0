import { isAgentFile, isEntryPage, isForContributors, isPlanPath } from '../document/genre/paths';
import { DAY } from '../document/notes/dates';
import type { Breakage, Citation } from '../references/outcome';
import { isRecent } from '../references/timing';
import type { ChangeLog } from '../repo/git/change-log';

const MANY_EDITS = 10;
const YEAR = 365 * DAY;
/** adr-tools and MADR give each record a number of four digits. */
const DECISION_RECORD = /(?:^|\/)(?:adr-)?\d{4}-[a-z][^/]*$/i;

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

/**
 * People mend what is wrong on a page that they read, so what outlasts its removal there often means something else:
 * the reader's own file, another library's name, a line of thanks. The less git proves, and the more a page is read, the
 * sooner that is so. A link or a script fails whatever it means, and what contributors are told is about this repo.
 */
export function isLongKept(citation: Citation, breakage: Breakage, page: Page, log: ChangeLog): boolean {
  const { kind, place, isInOpenBox } = citation.reference;
  const { removedBy, successor } = breakage;
  const isWord = ['path', 'name', 'value', 'flag'].includes(kind);
  if (!isWord || !removedBy || citation.subject.isTask || isForContributors(page.path)) return false;
  const isOld = !isRecent(log, removedBy);
  const isLongGone = isOld && !successor && (log.head?.time ?? 0) - removedBy.time > YEAR;
  if (kind === 'flag') return isLongGone;
  // What a plan or a decision names is mostly gone because it was acted on, unless a box is still open.
  const isActedOn = (isPlanPath(page.path) || DECISION_RECORD.test(page.path)) && !isInOpenBox;
  if (isOld && (breakage.isVague || isActedOn)) return true;
  if (isWholePath(citation, breakage.target, page)) return false;
  const edits = log
    .changesTo(page.path)
    .filter(({ commit }) => commit.sha !== null && commit.index < removedBy.index).length;
  if (page.isInManual) return isOld || (kind === 'name' && edits > 0 && !successor);
  const isReadme = isEntryPage(page.path) && !isAgentFile(page.path);
  return (isReadme && edits >= MANY_EDITS) || (isLongGone && place !== 'tree');
}
