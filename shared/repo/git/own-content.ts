import { posix } from 'node:path';
import { contentKey } from '../../base/cache';
import type { Cache } from '../../base/cache';
import { getOrAdd, groupBy } from '../../base/collections';
import { once } from '../../base/once';
import { mapPaced } from '../../base/pace';
import type { LoggedChange } from './change-log';
import { commonEnd, dialectsOf, keepsName, SAME_FILE_AND_NAME, wasSplit } from './rename-pairs';
import type { Repo } from './repo';
import { isStored, readContents } from './revision';
import type { Revision } from './revision';
import { likeness, overlap, ownTextOf, partOf, profileOf, sortOf } from './similarity';

/** One content of one file. */
export type FileVersion = readonly [path: string, id: string];

/**
 * What two files have in common: content of their `own`, `boilerplate` that other files have too, a few `settings`
 * such as many folders have, or `nothing` but a licence.
 */
export type Common = 'own' | 'boilerplate' | 'settings' | 'nothing';

/** So many files beside the new one show what is usual there. */
const NEIGHBOURS = 8;
const MAX_SETTINGS_LENGTH = 1000;
const SETTINGS = /\.(?:json\w?|ya?ml|toml|ini|cfg|typed)$|\.config\.\w+$|(?:^|\/)(?:\.[^/]+|[^./]+)$/i;
const LICENCE_FILE = /(?:^|\/)(?:licen[cs]e|copying|notice)(?:-\w+)?(?:\.(?:md|txt))?$/i;
/** A file that only passes on what its neighbours declare reads the same in many folders. */
const RE_EXPORT = /^(?:export (?:type )?(?:\*|\{[^}]*\}).* from|(?:pub(?:\(\w+\))? )?(?:mod|use) ).*/gm;
/** Two files of different names may share one line by chance. */
const MIN_SHARED_BYTES = 40;
/** A commit that adds more files than this is not searched for the other half of a split. */
const MAX_NEW_FILES = 60;
const LIKE_WORDS = 0.5;

/** Reads versions of files to settle what their paths leave open. Each answer is cached by the contents that it is about. */
export class OwnContent {
  constructor(
    private readonly repo: Repo,
    private readonly revision: Revision,
    private readonly cache: Cache,
  ) {}

  private readonly filesByKind = once(() => groupBy(this.revision.files, ([path]) => kindOf(path)));
  private readonly filesByPlace = once(() => groupBy(this.revision.files, ([path]) => placeOf(path)));
  private readonly filesById = once(() => groupBy(this.revision.files, ([, id]) => id));
  private readonly filesByFolder = new Map<string, Map<string, FileVersion[]>>();

  /** For each old and new version that were paired, what ties them together. */
  inCommon(pairs: readonly (readonly [FileVersion, FileVersion])[]): Promise<(Common | undefined)[]> {
    const questions = pairs.map(([old, next]) => {
      const others = this.filesLike(old, next);
      return others.length > 0 || !isSameOrNamesake(old, next) ? [old, next, ...others] : [old];
    });
    return this.answer('common', questions, ([old = '', next, ...others], [from = '', to = '']): Common => {
      if (!/\S/.test(old)) return 'nothing';
      const isShort = old.length < MAX_SETTINGS_LENGTH;
      const isUsual =
        LICENCE_FILE.test(from) ||
        (isShort && (SETTINGS.test(from) || !/\w/.test(old.replace(RE_EXPORT, ''))));
      const isNamesake = keepsName({ from, to });
      if (next === undefined || (isUsual && isNamesake)) return isUsual ? 'settings' : 'own';
      if (next === old)
        return !isShort || !others.includes(old) ? 'own' : isNamesake ? 'settings' : 'boilerplate';
      const [before, after] = [profileOf(old), profileOf(next)];
      // A neighbour that is nearly the same file is its copy, or the file itself under a later name.
      const usual = others
        .map(profileOf)
        .filter((other) => isNamesake || overlap(after, other) < after.size * 0.9);
      const own = partOf(before, (line, length) => (usual.some(({ lines }) => lines.has(line)) ? 0 : length));
      if (overlap(own, after) > Math.max(own.size * SAME_FILE_AND_NAME, isNamesake ? 0 : MIN_SHARED_BYTES))
        return 'own';
      return isNamesake ? 'nothing' : 'boilerplate';
    });
  }

  /** Whether each pair has most of its words in common, as a file has that was given types or another format. */
  haveLikeWords(pairs: readonly (readonly [FileVersion, FileVersion])[]): Promise<(boolean | undefined)[]> {
    const wordsOf = (text = ''): string[] => [...new Set(text.match(/[a-z]\w*/gi))];
    return this.answer('words', pairs, ([old, next]) => likeness(wordsOf(old), wordsOf(next)) >= LIKE_WORDS);
  }

  /** Whether some edits put the name of a new file into a line that had that of an old one, and is otherwise the same. */
  async hasSwappedMention(
    files: readonly [FileVersion, FileVersion],
    edits: readonly LoggedChange[],
  ): Promise<boolean> {
    const [old = '', next = ''] = files.map(([path]) => posix.basename(path));
    const questions = edits.map(({ path, before, after }): FileVersion[] => [
      [path, before[0] ?? ''],
      [path, after ?? ''],
    ]);
    const answers = await this.answer(`mention ${old} ${next}`, questions, ([before = '', after = '']) =>
      before
        .split('\n')
        .some(
          (line) =>
            line.includes(old) && after.includes(line.split(old).join(next)) && !before.includes(next),
        ),
    );
    return answers.includes(true);
  }

  /** Whether each of these edits moved a good part of its file into new ones. */
  areSplits(edits: readonly LoggedChange[]): Promise<(boolean | undefined)[]> {
    const questions = edits.map(({ commit, path, before: [id], after }): FileVersion[] => {
      const added = commit.changes.filter(
        (one) => one.before.length === 0 && sortOf(one.path) === sortOf(path),
      );
      if (id === undefined || after === null || added.length === 0 || added.length > MAX_NEW_FILES) return [];
      return [[path, id], [path, after], ...added.map((one): FileVersion => [one.path, one.after ?? ''])];
    });
    return this.answer('splits', questions, (texts) => {
      const [old, heir, ...others] = texts.map(profileOf);
      return !!old && !!heir && wasSplit(old, heir, others);
    });
  }

  /** The files that show what the two versions share with others: its copies, its namesakes or its neighbours. */
  private filesLike([from, id]: FileVersion, [to, nextId]: FileVersion): FileVersion[] {
    if (commonEnd(from, to) > 1) return [];
    // One copy is the file itself, wherever it is by now.
    if (id === nextId) return (this.filesById().get(id) ?? []).slice(1, 2);
    if (!keepsName({ from, to })) return this.neighboursOf(to);
    const namesakes = this.revision.files.has(to) ? (this.filesByPlace().get(placeOf(to)) ?? []) : [];
    return namesakes.slice(0, NEIGHBOURS).filter(([other]) => other !== to);
  }

  /** Files of the same language, from the same folder if it has any. */
  private neighboursOf(path: string): FileVersion[] {
    const alike = this.filesByKind().get(kindOf(path)) ?? [];
    const byFolder = getOrAdd(this.filesByFolder, kindOf(path), () =>
      groupBy(alike, ([other]) => posix.dirname(other)),
    );
    const near = byFolder.get(posix.dirname(path)) ?? [];
    return (near.length > 1 ? near : alike).slice(0, NEIGHBOURS).filter(([other]) => other !== path);
  }

  /** An answer is undefined where this clone lacks one of its files. */
  private async answer<Answer>(
    topic: string,
    questions: readonly (readonly FileVersion[])[],
    decide: (texts: string[], paths: string[]) => Answer,
  ): Promise<(Answer | undefined)[]> {
    const table = this.cache.table<Answer>('likeness', this.repo.checkout.commonDir);
    const keys = questions.map((versions) => contentKey(topic, ...versions.flat()));
    const open = questions.filter((_versions, index) => !table.has(keys[index] ?? ''));
    const pathById = new Map(open.flat().map(([path, id]) => [id, path]));
    const textById = new Map<string, string>();
    await readContents(this.repo, pathById.keys(), (id, bytes) =>
      textById.set(id, ownTextOf(pathById.get(id) ?? '', bytes)),
    );
    return mapPaced([...questions.entries()], 'Following renames', this.repo.pace, ([index, versions]) => {
      const key = keys[index] ?? '';
      if (table.has(key)) return table.get(key);
      const texts = versions.flatMap(([, id]) => textById.get(id) ?? []);
      if (texts.length < versions.length) return undefined;
      const answer = decide(
        texts,
        versions.map(([path]) => path),
      );
      return versions.every(([, id]) => isStored(id)) ? table.set(key, answer) : answer;
    });
  }
}

function isSameOrNamesake([from, id]: FileVersion, [to, nextId]: FileVersion): boolean {
  return id === nextId || keepsName({ from, to });
}

/** A scaffold puts files of one name into folders that stand side by side, as in `plugins/fax/` and `plugins/tax/`. */
function placeOf(path: string): string {
  return path.replace(/[^/]+(?=\/[^/]+$)/, '*');
}

function kindOf(path: string): string {
  return dialectsOf(path)[0] ?? '';
}
