import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { oneLine, shortSha, someOf } from '../../base/text';
import { isData, isTest } from '../../repo/code/file-kinds';
import { findNames } from '../../repo/code/find-names';
import type { FileIndex } from '../../repo/code/file-index';
import { GitFailure, orFailure } from '../../repo/git/git';
import { storyOf } from './changes';
import { pathInRepo } from './states';
import type { ReviewedBlock, Watcher } from './states';
import { referencesIn } from './texts';
import type { CheckedText } from './texts';

export interface Place {
  readonly text: CheckedText;
  readonly reviewed: ReviewedBlock;
}

const URL = /\b[a-z]+:\/\/\S+/g;
const TOKEN = /[\w./@-]+/g;
const FILE_NAME = /^[\w./@-]*[\w-]\.[a-z]{1,5}$|\/./;
const FILE_PATH = /^[\w-]+\/[\w./@-]*[\w-]\.[a-z]{1,5}$/;
/** A word that only code would spell so: with an underscore or an inner capital. */
const CODE_NAME = /\b(?:[A-Za-z]\w*_\w+|[A-Z]?[a-z][a-z\d]*[A-Z]\w*)\b/g;
const MAX_MENTIONS = 12;
const MAX_FILES = 20;

/** The names in a block's code spans, or in its fence. */
function namesIn(words: string): string[] {
  const code = /```|~~~|^ {4}/m.test(words) ? words : (words.match(/`[^`]+`/g) ?? []).join(' ');
  const withoutPaths = code.replace(URL, ' ').replace(TOKEN, (token) => (token.includes('/') ? ' ' : token));
  return unique(withoutPaths.match(CODE_NAME) ?? []).filter((name) => name.length <= 80);
}

const isProgram = (path: string): boolean => !isTest(path) && !isData(path);

/** A name that only tests or data have may well be gone from the program, and one that is everywhere points nowhere. */
function pointersOfName(name: string, paths: readonly string[]): string[] {
  if (paths.length === 0 || paths.length > MAX_FILES) return [];
  return [`${name} is ${paths.some(isProgram) ? 'in' : 'only in tests or data:'} ${someOf(paths, 1)}`];
}

function pointersOfPaths(words: string, folder: string, files: FileIndex): string[] {
  const tokens = (words.replace(URL, ' ').match(TOKEN) ?? []).map((token) => token.replace(/[./]+$/, ''));
  return unique(tokens.filter((token) => FILE_NAME.test(token))).flatMap((token) => {
    const exact = [posix.join(folder, token), posix.normalize(token)].find((path) => files.has(path));
    const found = exact === undefined ? files.endingIn(token) : [exact];
    if (found.length === 0) return FILE_PATH.test(token) ? `no file is at ${token}` : [];
    return found.length === 1 && found[0] === token ? `${token} exists` : `${token} is ${someOf(found, 2)}`;
  });
}

/** Why a block is false or reopened, with the diff of its evidence. */
export async function hintsOnVerdict(reviewed: ReviewedBlock): Promise<string[]> {
  const { match, state, changes, obstacle } = reviewed;
  if (!match || (state !== 'false' && state !== 'reopened'))
    return obstacle ? [`Its verdict does not count: ${obstacle.message}`] : [];
  const { verdict, why = '' } = match.judgement.stored;
  const judged = match.isEdited ? 'Edited since it was judged false' : 'Judged false';
  const hints = verdict === 'false' ? [`${judged}: ${oneLine(why, 1000)}`] : [];
  if (changes.length === 0) return hints;
  const { diff, commit } = await storyOf(reviewed);
  const cause = commit ? ` in ${shortSha(commit.sha)} (${oneLine(commit.subject, 80)})` : '';
  return [...hints, `Its evidence changed${cause}${match.isEdited ? ', and it was edited' : ''}:\n${diff}`];
}

/** For each block, what a reader would otherwise have to look up first. */
export async function findHints(watcher: Watcher, places: readonly Place[]): Promise<Map<Place, string[]>> {
  const wordsOf = ({ text, reviewed }: Place): string => text.outline.textOf(reviewed.block).slice(0, 20_000);
  const pointers = new Map<Place, string[]>();
  for (const [repo, group] of groupBy(places, ({ text }) => text.repo)) {
    const code = await orFailure(watcher.codeOf(repo));
    if (!code || code instanceof GitFailure) continue;
    const names = unique(group.flatMap((place) => namesIn(wordsOf(place))));
    const uses = await orFailure(findNames(repo, code.revision, names, code.view.surroundings.cache));
    if (uses instanceof GitFailure) continue;
    const { files } = await code.view.present();
    // Of the files that have a name, the one that has most of the text's other names is likeliest to be meant.
    const shares = groupBy([...uses.values()].flat(), (path) => path);
    const weightOf = (path: string): number => (isProgram(path) ? (shares.get(path)?.length ?? 0) : 0);
    for (const place of group) {
      const own = namesIn(wordsOf(place));
      const absent = own.filter((name) => !uses.get(name)?.length);
      const found = [
        ...pointersOfPaths(wordsOf(place), posix.dirname(pathInRepo(repo, place.text) ?? ''), files),
        ...own.flatMap((name) =>
          pointersOfName(
            name,
            (uses.get(name) ?? []).toSorted((a, b) => weightOf(b) - weightOf(a)),
          ),
        ),
      ];
      pointers.set(place, [
        ...(absent.length > 0 ? [`No code has ${someOf(absent, MAX_MENTIONS)}`] : []),
        ...(found.length > 0 ? [oneLine(found.slice(0, MAX_MENTIONS).join('; '), 1000)] : []),
      ]);
    }
  }
  const hintsOf = async (place: Place): Promise<[Place, string[]]> => [
    place,
    [
      ...(await hintsOnVerdict(place.reviewed)),
      ...referencesIn(place.text, place.reviewed.block).map(
        ({ confidence, message }) => `Broken (${confidence}): ${oneLine(message)}`,
      ),
      ...(pointers.get(place) ?? []),
    ],
  ];
  return new Map(await Promise.all(places.map(hintsOf)));
}
