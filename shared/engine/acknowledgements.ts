import { join } from 'node:path';
import { groupBy } from '../base/collections';
import { isInside } from '../base/globs';
import { statOf } from '../base/paths';
import { sha256 } from '../base/sha256';
import { compareText, lineEndOf, plainText } from '../base/text';
import { stamp } from '../document/notes/dates';
import type { Note } from '../document/notes/note';
import type { Change, Vault } from '../vault/vault';
import type { Diagnostic } from '../references/diagnostic';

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
}

interface StoredFile {
  readonly path: string;
  readonly text: string;
  /** `entry` is null for a line that is blank or cannot be read. */
  readonly lines: readonly { readonly text: string; readonly entry: Acknowledgement | null }[];
}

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

export function acknowledgementOf(note: Note, { cause, about, fingerprint }: Cause): Acknowledgement {
  return { path: note.path.normalize('NFC'), cause, about, fingerprint, id: note.fields.id ?? undefined };
}

/** The warnings that people have said they know of. A line that cannot be read acknowledges nothing. */
export class Acknowledgements {
  readonly entries: readonly Acknowledgement[];
  private readonly byPath: ReadonlyMap<string, Acknowledgement[]>;
  private readonly byId: ReadonlyMap<string, Acknowledgement[]>;

  private constructor(
    private readonly vault: Vault,
    private readonly files: readonly StoredFile[],
  ) {
    this.entries = files.flatMap(({ lines }) => lines.flatMap(({ entry }) => entry ?? []));
    this.byPath = groupBy(this.entries, ({ path }) => path);
    this.byId = groupBy(this.entries, ({ id }) => id ?? null);
  }

  static async read(vault: Vault): Promise<Acknowledgements> {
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
    return new Acknowledgements(vault, files);
  }

  /** Names the first line of each file that cannot be read, as `path:line`. */
  get damagedLines(): string[] {
    return this.files.flatMap(({ path, lines }) => {
      const index = lines.findIndex(({ text, entry }) => !entry && text.trim() !== '');
      return index === -1 ? [] : `${path}:${index + 1}`;
    });
  }

  /** The entries of a note, with those that were recorded before it was moved. */
  entriesOf({ path, fields: { id } }: Note): Acknowledgement[] {
    const own = path.normalize('NFC');
    const moved = ((id !== null && this.byId.get(id)) || []).filter(
      (entry) => entry.path !== own && !statOf(join(this.vault.root, entry.path)),
    );
    return [...(this.byPath.get(own) ?? []), ...moved];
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
