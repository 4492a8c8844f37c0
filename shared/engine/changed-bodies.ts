import { contentKey } from '../base/cache';
import { getOrAdd, groupBy } from '../base/collections';
import { once } from '../base/once';
import { finishPaced } from '../base/pace';
import type { Pace } from '../base/pace';
import { declarationAt, declaresAt, tokensOf, topStatementsOf } from '../repo/code/bodies';
import { declaresOwnNames } from '../repo/code/file-kinds';
import { loadOutliner } from '../repo/code/symbols/languages';
import type { Outline } from '../repo/code/symbols/outline';
import { normalised } from '../repo/code/version';
import type { ChangeLog, LoggedChange, LoggedCommit } from '../repo/git/change-log';
import { isStored, readContents } from '../repo/git/revision';
import type { RepoView } from '../references/repo-view';
import { keepsName } from '../repo/git/rename-pairs';

/** A function, with the version of its file that it is in now, and the commits that are news to the task. */
export interface QuotedFunction {
  readonly name: string;
  readonly path: string;
  readonly id: string;
  readonly isNews: (commit: LoggedCommit) => boolean;
}

type Place = Pick<QuotedFunction, 'name' | 'path' | 'id'>;

/** A function that came to its file in a commit of more files than this is not looked for in the others. */
const MAX_FILES_OF_MOVE = 100;

const keyOf = ({ id, name }: Place): string => `${id} ${name}`;

/** Gives a text that stands for a function, from the statements of its file that have its name. It is empty if they lack it. */
type Reading = (statements: string, place: Place) => string | Promise<string>;

/** A hash of what a reading makes of each function, or null where the file lacks that function. */
async function readHashes(
  { repo, surroundings }: RepoView,
  kind: string,
  all: readonly Place[],
  read: Reading,
): Promise<Map<string, string | null>> {
  const table = surroundings.cache.table<string | null>(kind, repo.checkout.commonDir);
  const places = new Map(all.map((place) => [keyOf(place), place]));
  const hashes = new Map([...places.keys()].map((key) => [key, table.get(key) ?? null]));
  const unknown = groupBy(places.values(), (place) => (table.has(keyOf(place)) ? null : place.id));
  const texts = new Map<string, string>();
  await readContents(repo, unknown.keys(), (id, bytes) => texts.set(id, normalised(bytes).toString()));
  for (const [done, [id, text]] of [...texts].entries()) {
    await surroundings.pace('Comparing declarations', done, texts.size);
    const statements = once(() => topStatementsOf(text));
    for (const place of unknown.get(id) ?? []) {
      const hasName = (code: string): boolean => code.includes(place.name);
      const found = hasName(text) ? await read(statements().filter(hasName).join(''), place) : '';
      const hash = found === '' ? null : contentKey(found);
      hashes.set(keyOf(place), isStored(id) ? table.set(keyOf(place), hash) : hash);
    }
  }
  return hashes;
}

/** Each function without its layout and comments. */
function readBodies(view: RepoView, places: readonly Place[]): Promise<Map<string, string | null>> {
  const pace = (): ReturnType<Pace> => view.repo.pace('Comparing declarations', 0, 0);
  let last: { text: string; outline: Outline | undefined } | undefined;
  return readHashes(view, 'bodies', places, async (text, { name, path }) => {
    // The methods of a class share its statement.
    if (last?.text !== text) {
      const outliner = await loadOutliner(path);
      const outline = outliner?.inSteps ? await finishPaced(outliner.inSteps(text), pace) : outliner?.(text);
      last = { text, outline };
    }
    const lines = text.split('\n');
    // In a language whose symbols are not read, a declaration reaches as far as its indentation.
    const asTyped = (_line: string, index: number): string[] =>
      declaresAt(view.declarationReader, lines, index, name) ? tokensOf(declarationAt(lines, index)) : [];
    return last.outline?.find(name)?.canonical ?? lines.flatMap(asTyped).join(' ');
  });
}

/** Those of some functions whose body is not what it was before the commits that are news. */
export async function findChangedBodies<One extends QuotedFunction>(
  view: RepoView,
  log: ChangeLog,
  functions: readonly One[],
): Promise<One[]> {
  const firstNews = ({ isNews }: One, path: string): LoggedChange | undefined =>
    log.changesTo(path).findLast(({ commit }) => isNews(commit));
  const placeBefore = (one: One, path: string): Place[] =>
    (firstNews(one, path)?.before ?? []).slice(0, 1).map((id) => ({ name: one.name, path, id }));
  const inEditedFile = functions.filter((one) => firstNews(one, one.path));
  const earlier = new Map(inEditedFile.map((one) => [one, placeBefore(one, one.path)]));
  const placesOf = (some: readonly One[]): Place[] =>
    some.flatMap((one) => [one, ...(earlier.get(one) ?? [])]);
  // Most edits of a file leave a given function just as it was typed.
  const typed = await readHashes(view, 'statements', placesOf(inEditedFile), (statements) => statements);
  const edited = inEditedFile.filter(
    (one) => !earlier.get(one)?.some((place) => typed.get(keyOf(place)) === typed.get(keyOf(one))),
  );
  const bodies = await readBodies(view, placesOf(edited));

  // A function that its file did not have then may have come from another file of the commit that first changed it.
  const othersBy = new Map<LoggedCommit, string[]>();
  const moved = edited.filter((one) => !earlier.get(one)?.some((place) => bodies.get(keyOf(place))));
  for (const one of moved) {
    const commit = firstNews(one, one.path)?.commit ?? log.uncommitted;
    const paths = getOrAdd(othersBy, commit, () =>
      commit.changes.flatMap(({ path, before }) => (before.length > 0 && declaresOwnNames(path) ? path : [])),
    );
    const likely =
      paths.length > MAX_FILES_OF_MOVE
        ? paths.filter((path) => keepsName({ from: path, to: one.path }))
        : paths;
    earlier.set(
      one,
      likely.slice(0, MAX_FILES_OF_MOVE).flatMap((path) => placeBefore(one, path)),
    );
  }
  for (const [key, body] of await readBodies(
    view,
    moved.flatMap((one) => earlier.get(one) ?? []),
  ))
    bodies.set(key, body);

  return edited.filter((one) => {
    const before = (earlier.get(one) ?? []).flatMap((place) => bodies.get(keyOf(place)) ?? []);
    const now = bodies.get(keyOf(one));
    return !!now && before.length > 0 && !before.includes(now);
  });
}
