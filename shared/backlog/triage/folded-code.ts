import { unique } from '../../base/collections';
import { plainText } from '../../base/text';
import type { RepoView } from '../../references/repo-view';
import { isCode } from '../../repo/code/file-kinds';
import { loadOutliner } from '../../repo/code/symbols/languages';
import type { LoggedChange } from '../../repo/git/change-log';
import type { Repo } from '../../repo/git/repo';

/** A shorter line, such as `return null;`, stands in any file. */
const MIN_LINE_LENGTH = 16;
/** This many lines in common show it, however long the deleted file was. */
const ENOUGH_LINES = 8;
/** A deleted file is looked for by this many of its longest words. */
const SEARCH_WORDS = 6;
/** A commit that changes more files than this is not read whole. The search by words still finds their heirs. */
const MAX_CHANGED_FILES = 100;

function linesOf(text: string): Set<string> {
  const lines = text.split('\n').map((line) => line.trim());
  return new Set(lines.filter((line) => line.length >= MIN_LINE_LENGTH && !/^(?:\/[/*]|[*#]|--)/.test(line)));
}

function textOf({ blobs }: Repo, blob: string | undefined): string {
  return plainText(blobs.get(blob ?? '')?.toString() ?? '');
}

/** The words by which a deleted file's code is looked for. Its last blob must be loaded. */
export function searchWordsOf(repo: Repo, { path, before }: LoggedChange): string[] {
  const lines = isCode(path) ? [...linesOf(textOf(repo, before[0]))] : [];
  return unique(lines.flatMap((line) => line.match(/[A-Za-z_]\w{3,60}/g) ?? []))
    .sort((a, b) => b.length - a.length)
    .slice(0, SEARCH_WORDS);
}

/** The names that a file declares at its top level. */
async function declaredIn(path: string, text: string): Promise<string[]> {
  const outliner = text === '' ? null : await loadOutliner(path);
  return outliner?.(text).names.filter((name) => !name.includes('.')) ?? [];
}

/** A file's text today, and as it was when the deleted file was last edited. */
interface Versions {
  readonly path: string;
  readonly now: string;
  readonly then: string;
}

async function hasTakenIn(
  { path, now, then }: Versions,
  lines: ReadonlySet<string>,
  names: readonly string[],
): Promise<boolean> {
  const gained = [...lines].filter((line) => now.includes(line) && !then.includes(line)).length;
  if (gained > 0 && gained >= Math.min(ENOUGH_LINES, lines.size / 2)) return true;
  if (!names.some((name) => now.includes(name))) return false;
  const [declared, earlier] = [await declaredIn(path, now), await declaredIn(path, then)];
  return names.some((name) => declared.includes(name) && !earlier.includes(name));
}

/**
 * For each deleted file whose code lives on, the file that took it in. That file has gained, since the deleted one
 * was last edited, one of its declarations or half of its lines. `filesWithWord` answers for all of `searchWordsOf`.
 */
export async function findHeirs(
  view: RepoView,
  removals: readonly LoggedChange[],
  filesWithWord: ReadonlyMap<string, readonly string[]>,
): Promise<Map<string, string>> {
  const { repo } = view;
  const [{ revision }, { log }] = await Promise.all([view.present(), view.past()]);
  const searches = unique(removals)
    .filter(({ path }) => isCode(path))
    .map((removal) => {
      const { changes } = removal.commit;
      const lastEdit = log.changesTo(removal.path).find(({ after }) => after === removal.before[0])?.commit;
      const paths = unique([
        ...(changes.length <= MAX_CHANGED_FILES ? changes.map(({ path }) => path) : []),
        ...searchWordsOf(repo, removal).flatMap((word) => filesWithWord.get(word) ?? []),
      ]);
      const candidates = paths.filter(isCode).flatMap((path) => {
        const firstSince = log
          .changesTo(path)
          .findLast(({ commit }) => commit.index < (lastEdit?.index ?? Infinity));
        const now = revision.files.get(path);
        return firstSince && now ? { path, now, then: firstSince.before[0] } : [];
      });
      return { removal, candidates };
    });
  await repo.blobs.load(
    searches.flatMap(({ candidates }) => candidates.flatMap(({ now, then }) => [now, then ?? []].flat())),
  );

  const heirs = new Map<string, string>();
  for (const { removal, candidates } of searches) {
    const text = textOf(repo, removal.before[0]);
    const [lines, names] = [linesOf(text), await declaredIn(removal.path, candidates.length > 0 ? text : '')];
    for (const { path, now, then } of candidates) {
      if (!(await hasTakenIn({ path, now: textOf(repo, now), then: textOf(repo, then) }, lines, names)))
        continue;
      heirs.set(removal.path, path);
      break;
    }
  }
  return heirs;
}
