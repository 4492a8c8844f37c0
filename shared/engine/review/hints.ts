import { posix } from 'node:path';
import { getOrAdd, groupBy, unique } from '../../base/collections';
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
const FENCE = /```|~~~|^ {4}/m;
/** How a sample gives a name: after a keyword, to a key that holds a function, or to a variable that it goes on to use. */
const DECLARED = [
  /\b(?:const|let|var|val|function|func|fn|def|class|interface|struct|enum|as|for)\s+(?:mut\s+)?(\w+)/g,
  /\b(\w+): (?:async )?\([^()\n]*\) =>/g,
  /^[ \t>]*(?:self\.|this\.)?(\w+) :?= (?=[^]{0,2000}?\b\1\b)/gm,
];
const MAX_MENTIONS = 12;
/** A name that more files of the program have points nowhere. */
const MAX_FILES = 2;

/** The names that the samples of a text declare. One sample often goes on from another. */
function declaredIn({ outline }: CheckedText): Set<string | undefined> {
  const samples = outline.blocks.map((block) => outline.textOf(block)).filter((words) => FENCE.test(words));
  const matches = samples.flatMap((words) => DECLARED.flatMap((form) => [...words.matchAll(form)]));
  return new Set(matches.map(([, name]) => name));
}

/** The names in a block's code spans, or in its fence. Those of files, and in a fence those that are `declared`, are none. */
function namesIn(words: string, files: FileIndex, declared: ReadonlySet<string | undefined>): string[] {
  const isSample = FENCE.test(words);
  const code = isSample ? words : (words.match(/`[^`]+`/g) ?? []).join(' ');
  const isPath = (token: string): boolean =>
    token.includes('/') || (FILE_NAME.test(token) && files.endingIn(token).length > 0);
  const withoutPaths = code.replace(URL, ' ').replace(TOKEN, (token) => (isPath(token) ? ' ' : token));
  return unique(withoutPaths.match(CODE_NAME) ?? []).filter(
    (name) => name.length <= 80 && !(isSample && declared.has(name)),
  );
}

/** Where a name stands, if that is worth saying. One that only tests or data have may well be gone from the program. */
function placeOfName(paths: readonly string[]): string | null {
  const program = paths.filter((path) => !isTest(path) && !isData(path));
  if (paths.length === 0 || program.length > MAX_FILES) return null;
  return program.length > 0 ? `in ${program.join(' and ')}` : `only in tests or data: ${someOf(paths, 1)}`;
}

function pointersOfNames(names: readonly string[], pathsOf: (name: string) => readonly string[]): string[] {
  return [...groupBy(names, (name) => placeOfName(pathsOf(name)))].flatMap(([place, group]) =>
    place === null ? [] : `${someOf(group, MAX_MENTIONS)} ${group.length > 1 ? 'are' : 'is'} ${place}`,
  );
}

/** A path gets a hint where it stands for one other, or for none. A sample's is made up unless its folder is there. */
function pointersOfPaths(words: string, folder: string, files: FileIndex): string[] {
  const tokens = (words.replace(URL, ' ').match(TOKEN) ?? []).map((token) => token.replace(/[./]+$/, ''));
  const resolve = (token: string): string | undefined =>
    [posix.join(folder, token), posix.normalize(token)].find((path) => files.has(path));
  return unique(tokens.filter((token) => FILE_NAME.test(token))).flatMap((token) => {
    const exact = resolve(token);
    const [found, ...others] = exact === undefined ? files.endingIn(token) : [exact];
    if (found !== undefined) return others.length > 0 || found === token ? [] : `${token} is ${found}`;
    const isMeant = FILE_PATH.test(token) && (!FENCE.test(words) || resolve(token.replace(/\/.*/, '')));
    return isMeant ? `no file is at ${token}` : [];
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
    const { files } = await code.view.present();
    const declared = new Map<CheckedText, Set<string | undefined>>();
    const namesOf = (place: Place): string[] =>
      namesIn(
        wordsOf(place),
        files,
        getOrAdd(declared, place.text, () => declaredIn(place.text)),
      );
    const names = unique(group.flatMap(namesOf));
    const uses = await orFailure(findNames(repo, code.revision, names, code.view.surroundings.cache));
    if (uses instanceof GitFailure) continue;
    const pathsOf = (name: string): readonly string[] => uses.get(name) ?? [];
    for (const place of group) {
      const own = namesOf(place);
      const absent = own.filter((name) => pathsOf(name).length === 0);
      const found = [
        ...pointersOfPaths(wordsOf(place), posix.dirname(pathInRepo(repo, place.text) ?? ''), files),
        ...pointersOfNames(own, pathsOf),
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
      ...unique(
        referencesIn(place.text, place.reviewed.block).map(
          ({ confidence, message }) => `Broken (${confidence}): ${oneLine(message)}`,
        ),
      ),
      ...(pointers.get(place) ?? []),
    ],
  ];
  return new Map(await Promise.all(places.map(hintsOf)));
}
