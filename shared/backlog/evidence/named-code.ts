import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { isGlob, isInside, matcher } from '../../base/globs';
import type { PathTest } from '../../base/globs';
import { parseEntry } from '../../repo/code/entry';
import type { Note } from '../../document/notes/note';

const LETTERS = String.raw`\w@\u00c0-\u1fff\u3040-\ud7ff-`;
/** Whatever has a slash or a dot inside it may be a path. It counts only if a commit changes such a file. */
const PATH_LIKE = new RegExp(`(?<![./${LETTERS}])[${LETTERS}]{0,300}[./][./${LETTERS}]{1,300}`, 'g');
const CODE_SPAN = /`([^`\n]{3,200})`/g;
/** `parseOrder`, `MAX_AGE` and `OrderLine`, or any word that is called, as in `run()`; but not `Order` or `true`. */
const NAME =
  /(?<![\w./-])(?:\w*(?:[a-z][A-Z]|[a-zA-Z\d]_[a-zA-Z\d])\w*(?![\w/-]|\.[a-z]{1,4}\b(?!\())|[a-zA-Z]{3,}(?=\())/g;

/** The endings of a path by which a note may name it: `a/b.ts` and `b.ts` for `a/b.ts`. */
export function endingsOf(path: string): string[] {
  const parts = path.split('/');
  return parts.map((_part, index) => parts.slice(index).join('/'));
}

/**
 * The code that a note is about. Unlike its references, this includes what the note plans to add and what its
 * ticked boxes say was changed, because the commit that does the work changes just those.
 */
export class NamedCode {
  /** The files and folders in its text. */
  readonly paths: ReadonlySet<string>;
  /** Its `sources` and `done_when`, each as a test of a path. */
  readonly entries: readonly PathTest[];
  private readonly byFileName: ReadonlyMap<string, readonly string[]>;

  constructor(private readonly note: Note) {
    const { text, fields } = note;
    const paths = (text.normalize('NFC').replaceAll('\\', '/').match(PATH_LIKE) ?? []).map((token) =>
      token.replace(/^(?:@|\.{0,2}\/)+|[./]+$/g, ''),
    );
    this.paths = new Set(paths.filter((path) => /[./]/.test(path)));
    this.byFileName = groupBy(this.paths, (path) => posix.basename(path));
    this.entries = [...fields.sources, ...fields.doneWhen]
      .map(parseEntry)
      .filter(({ isLink }) => !isLink)
      .map(({ target }) => {
        const matchesGlob = matcher(isGlob(target) ? [target] : [], { nocase: false });
        return (path) => isInside(path, target) || matchesGlob(path);
      });
  }

  /** The names in its code spans. */
  names(): string[] {
    return unique([...this.note.text.matchAll(CODE_SPAN)].flatMap(([, span = '']) => span.match(NAME) ?? []));
  }

  /** Whether the note lists a file, or its text names the file's path, the end of that path, or its very folder. */
  includes(path: string): boolean {
    const slash = path.lastIndexOf('/');
    const isEnding = (named: string): boolean => path === named || path.endsWith(`/${named}`);
    return (
      !!this.byFileName.get(path.slice(slash + 1))?.some(isEnding) ||
      this.paths.has(path.slice(0, Math.max(0, slash))) ||
      this.lists(path)
    );
  }

  lists(path: string): boolean {
    return this.entries.some((matches) => matches(path));
  }
}
