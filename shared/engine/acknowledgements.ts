import { join, relative } from 'node:path';
import { groupBy, unique } from '../base/collections';
import { isInside, tidyPath } from '../base/globs';
import { pathWithin, statOf } from '../base/paths';
import { sha256 } from '../base/sha256';
import { compareText, lineEndOf, plainText } from '../base/text';
import { stamp } from '../document/notes/dates';
import type { Note } from '../document/notes/note';
import { RepoView } from '../references/repo-view';
import { orFailure } from '../repo/git/git';
import { WORK_TREE } from '../repo/git/revision';
import type { Change } from '../vault/vault';
import type { Diagnostic } from '../references/diagnostic';
import type { Workspace } from './workspace';

/**
 * Each run of `acknowledge` adds one sorted file here, named after its content. Two branches therefore never write
 * different text to one file, and merge without the help of a merge driver, which hosts do not run.
 */
export const ACKNOWLEDGED_FOLDER = '.obsx/acknowledged';

/**
 * One cause of a warning, in a form that stays the same for as long as the cause does. So it holds no line number,
 * no count of days or commits, and no message.
 */
export interface Cause {
  readonly cause: string;
  /** What tells it from other causes of its kind, such as the path that is gone. */
  readonly about?: string;
  /** For a broken reference. An entry without one, as 0.2 wrote them, goes by the two keys above. */
  readonly fingerprint?: string;
}

export type CauseTest = (cause: Cause) => boolean;

export function causeOfBroken({ kind, text, fingerprint }: Diagnostic): Cause {
  return { cause: `broken_${kind}`, about: text.normalize('NFC'), fingerprint };
}

export function markBroken<T extends Diagnostic>(reference: T, isAcknowledged: CauseTest): T {
  return isAcknowledged(causeOfBroken(reference)) ? { ...reference, acknowledged: true } : reference;
}

/** One line of such a file. */
export interface Acknowledgement extends Cause {
  /** The note's path from the vault's root. */
  readonly path: string;
  /** The note's own id, by which it is found again after it has been moved. */
  readonly id?: string;
  /** A note without an id is found again by git's history, or by this hash of its words. */
  readonly words?: string;
}

interface StoredFile {
  readonly path: string;
  readonly text: string;
  /** `entry` is null for a line that is blank or cannot be read. */
  readonly lines: readonly { readonly text: string; readonly entry: Acknowledgement | null }[];
}

const entriesIn = (files: readonly StoredFile[]): Acknowledgement[] =>
  files.flatMap(({ lines }) => lines.flatMap(({ entry }) => entry ?? []));

function parseLine(line: string): Acknowledgement | null {
  try {
    const entry = JSON.parse(line) as Partial<Acknowledgement> | null;
    return typeof entry?.path === 'string' && typeof entry.cause === 'string'
      ? (entry as Acknowledgement)
      : null;
  } catch {
    return null;
  }
}

const hashOfWords = ({ text }: Note): string => sha256(text.replace(/\s+/g, '')).slice(0, 12);

export function acknowledgementsOf(note: Note, causes: readonly Cause[]): Acknowledgement[] {
  const { id } = note.fields;
  const [path, own] = [note.path.normalize('NFC'), id === null ? { words: hashOfWords(note) } : { id }];
  return causes.map(({ cause, about, fingerprint }) => ({ path, cause, about, fingerprint, ...own }));
}

/** Where git shows some absent notes to be now. All the paths start at the vault's root. */
async function followNotes(workspace: Workspace, paths: readonly string[]): Promise<Map<string, string>> {
  const { vault, repos } = workspace;
  const found = new Map<string, string>();
  for (const repo of paths.length === 0 ? [] : unique([repos.holder, repos.current, ...repos.known])) {
    if (!repo) continue;
    const own = new Map(paths.map((path) => [pathWithin(repo.root, join(vault.root, path)), path]));
    const inRepo = [...own.keys()].filter((path) => path !== null);
    const view = new RepoView(repo, workspace, [], WORK_TREE, []);
    const trails =
      inRepo.length > 0 && (await orFailure(view.past().then(({ renames }) => renames.follow(inRepo))));
    for (const { from, to, isCertain } of trails instanceof Map ? trails.values() : [])
      if (isCertain)
        found.set(own.get(from) ?? '', tidyPath(relative(vault.root, join(repo.root, to))).normalize('NFC'));
  }
  return found;
}

/** The warnings that people have said they know of. A line that cannot be read acknowledges nothing. */
export class Acknowledgements {
  readonly entries: readonly Acknowledgement[];
  private readonly byPath: ReadonlyMap<string, Acknowledgement[]>;
  /** These two hold the entries whose notes are no longer where they were. */
  private readonly byId: ReadonlyMap<string, Acknowledgement[]>;
  private readonly byWords: ReadonlyMap<string, Acknowledgement[]>;

  private constructor(
    private readonly files: readonly StoredFile[],
    strays: readonly Acknowledgement[],
    moves: ReadonlyMap<string, string>,
  ) {
    this.entries = entriesIn(files);
    this.byPath = groupBy(this.entries, ({ path }) => moves.get(path) ?? path);
    this.byId = groupBy(strays, ({ id }) => id ?? null);
    this.byWords = groupBy(strays, ({ path, words }) => (moves.has(path) ? null : (words ?? null)));
  }

  static async read(workspace: Workspace): Promise<Acknowledgements> {
    const { vault } = workspace;
    const paths = (await vault.list((folder) => isInside(ACKNOWLEDGED_FOLDER, folder))).filter(
      (path) => isInside(path, ACKNOWLEDGED_FOLDER) && path.endsWith('.jsonl'),
    );
    const files = await Promise.all(
      paths.sort().map(async (path): Promise<StoredFile> => {
        const text = (await vault.read(path).catch(() => null)) ?? '';
        const lines = plainText(text).split('\n');
        return { path, text, lines: lines.map((line) => ({ text: line, entry: parseLine(line) })) };
      }),
    );
    const strays = [...groupBy(entriesIn(files), ({ path }) => path)].flatMap(([path, entries]) =>
      workspace.notes.has(path) || statOf(join(vault.root, path)) ? [] : entries,
    );
    const withoutId = unique(strays.flatMap(({ path, id }) => (id === undefined ? path : [])));
    return new Acknowledgements(files, strays, await followNotes(workspace, withoutId));
  }

  /** Names the first line of each file that cannot be read, as `path:line`. */
  get damagedLines(): string[] {
    return this.files.flatMap(({ path, lines }) => {
      const index = lines.findIndex(({ text, entry }) => !entry && text.trim() !== '');
      return index === -1 ? [] : `${path}:${index + 1}`;
    });
  }

  /** The entries of a note, with those that were recorded before it was moved. */
  entriesOf(note: Note): Acknowledgement[] {
    const { id } = note.fields;
    const moved =
      id !== null ? this.byId.get(id) : this.byWords.size > 0 && this.byWords.get(hashOfWords(note));
    return unique([...(this.byPath.get(note.path.normalize('NFC')) ?? []), ...(moved || [])]);
  }

  /** Tells which causes of a note are acknowledged. It is null for a note that has no entry. */
  testFor(note: Note): CauseTest | null {
    const keyOf = ({ cause, about = '' }: Cause): string => `${cause} ${about}`;
    const keys = new Set(this.entriesOf(note).map((entry) => entry.fingerprint ?? keyOf(entry)));
    return keys.size === 0 ? null : (cause) => keys.has(keyOf(cause)) || keys.has(cause.fingerprint ?? '');
  }

  planAdding(entries: readonly Acknowledgement[], now: Date): Change[] {
    if (entries.length === 0) return [];
    const lines = [...new Set(entries.map((entry) => JSON.stringify(entry)))].sort(compareText);
    const after = `${lines.join('\n')}\n`;
    const pathFor = (suffix: string): string =>
      `${ACKNOWLEDGED_FOLDER}/${stamp(now).slice(0, 10)}-${sha256(after + suffix).slice(0, 12)}.jsonl`;
    // The file is there already when the same warnings were acknowledged and undone today. It is reused if that emptied it.
    let path = pathFor('');
    while (this.files.some((file) => file.path === path && file.text !== '')) path = pathFor(path);
    return [{ path, before: this.files.some((file) => file.path === path) ? '' : null, after }];
  }

  planRemoving(entries: ReadonlySet<Acknowledgement>): Change[] {
    return this.files.flatMap(({ path, text: before, lines }) => {
      const kept = lines.filter(({ entry }) => !entry || !entries.has(entry));
      const after = kept.map(({ text }) => text).join(lineEndOf(before));
      return kept.length === lines.length ? [] : { path, before, after };
    });
  }
}
