import { unique } from '../../base/collections';
import { matchesOf } from '../../base/text';
import { whyNotOurs } from '../../document/genre/paths';
import { readFacts, versionsWhere } from '../../references/entry-history';
import { oncePerState } from '../../references/repo-view';
import { isLockFile } from '../../repo/code/file-kinds';
import { packageKey } from './tokens';

/** How an entry starts: in TOML and composer.lock, in package-lock.json, and for pnpm and Yarn. */
const ENTRY = /^ *"?name"?(?: =|:) "([^"]+)"|node_modules\/([^"\n]+)": \{|^ {0,2}["']?\/?(@?[\w./-]+)@/gm;

const packagesIn = (lock: string): string[] =>
  unique(matchesOf(lock, ENTRY).map((match) => packageKey(match[1] ?? match[2] ?? match[3] ?? '')));

/** The keys of the packages that get installed, also those that only another package asks for. */
export const readLockedPackages = oncePerState(async (view): Promise<Set<string>> => {
  const { files } = (await view.present()).revision;
  const locks = versionsWhere(files, (path) => isLockFile(path) && whyNotOurs(path) === null);
  return new Set([...(await readFacts(view, 'locked-packages', locks, packagesIn)).values()].flat());
});
