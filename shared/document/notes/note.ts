import { contentKey } from '../../base/cache';
import type { CacheTable } from '../../base/cache';
import { lineAt } from '../../base/text';
import { mergeMarkerLine } from './conflicts';
import { parseMoment } from './dates';
import { readFields } from './fields';
import type { Fields } from './fields';
import { findBlock, findEntry, splitEntries, Unreadable } from './frontmatter';
import type { Block, Entry } from './frontmatter';
import { listOf, textOf } from './properties';
import type { FieldProblem, Properties } from './properties';
import { readFrontmatter } from './read-frontmatter';
import { findStatus } from './status';
import type { Status, StatusPlace } from './status';
import { stageOf } from './status-words';
import type { Stage, StatusWords } from './status-words';
import { NoteTop } from './top';
import { TIME_KEYS } from './vocabulary';
import { parseLink } from './identifiers';

/** A fault that stops a note from being judged or edited. */
export interface Damage {
  readonly code: 'unreadable' | 'merge_markers';
  readonly message: string;
  readonly line: number | null;
}

/** One Markdown file, with what its frontmatter and the top of its body say. */
export interface Note {
  readonly path: string;
  readonly text: string;
  /** Stands for the text in the keys of the cache. Null where reading the note did not need it. */
  readonly textKey: string | null;
  /** The offset of the first character after the frontmatter. */
  readonly bodyStart: number;
  readonly id: string;
  readonly title: string;
  readonly stage: Stage;
  /** Where `fields.status` was read. It is null for a note that has no status. */
  readonly statusPlace: StatusPlace | null;
  readonly properties: Properties;
  readonly fields: Fields;
  readonly damage: Damage | null;
  readonly problems: readonly FieldProblem[];
}

const NO_PROPERTIES: Properties = new Map();
const NO_FIELDS = readFields(NO_PROPERTIES, null, () => undefined);

export function isInArchive(path: string): boolean {
  return /(?:^|\/)archive\//i.test(path);
}

export function fileStem(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.md$/i, '');
}

function entryOf(text: string, block: Block, field: string): Entry | undefined {
  return findEntry(splitEntries(text.slice(block.start, block.end)), field);
}

function lineIn(text: string, block: Block | null, field: string): number | null {
  const entry = block && entryOf(text, block, field);
  return entry ? lineAt(text, block.start) + entry.line : null;
}

/** The line of a key, where the first line is 1. It is null if the note lacks the key or is damaged. */
export function lineOfField(note: Note, field: string): number | null {
  return note.damage ? null : lineIn(note.text, findBlock(note.text), field);
}

function titleInFrontmatter(text: string, block: Block | null, properties: Properties): string | null {
  const value = properties.get('title');
  if (typeof value === 'string' && value.trim() !== '') return value;
  // `title: [WIP]` is a list to YAML and a title to its author.
  const entry = block && textOf(value) !== null && entryOf(text, block, 'title');
  if (entry) return text.slice(block.start + entry.valueStart, block.start + entry.end).trim();
  return null;
}

/** Tools that keep a folder for each piece of work give the files in every such folder the same names. */
const GENERIC_NAME =
  /^(?:_?index|readme|tasks?|todo|spec|plan|proposal|design|requirements|research|story|skill)$/i;

/** The file's name. Where that says nothing, as in `add-export/tasks.md`, it is the name of its folder. */
function titleFromPath(path: string): string {
  const folder = path.split('/').at(-2);
  return folder && folder !== '..' && GENERIC_NAME.test(fileStem(path)) ? folder : fileStem(path);
}

/** Stands in for a file that cannot be read, so that it still appears in every report. */
export function unreadableNote(path: string, text: string, cause: string, line: number | null): Note {
  return {
    path,
    text,
    textKey: null,
    bodyStart: 0,
    id: path,
    title: fileStem(path) || path,
    stage: 'open',
    statusPlace: null,
    properties: NO_PROPERTIES,
    fields: NO_FIELDS,
    damage: { code: 'unreadable', message: line === null ? cause : `line ${line}: ${cause}`, line },
    problems: [],
  };
}

/** What parsing finds in a note. Parsing is slow, and this depends only on the note's path and text, so it is cached. */
export interface Parsed {
  readonly block: Block | null;
  readonly entries: readonly (readonly [string, unknown])[];
  readonly warnings: readonly FieldProblem[];
  readonly status: Status | null;
  readonly title: string;
}

function parse(path: string, text: string): Parsed {
  if (text.includes('\0')) throw new Unreadable('the file is not UTF-8 text; save it as UTF-8', null);
  const { block, properties, warnings } = readFrontmatter(text);
  const top = new NoteTop(text, block?.bodyStart ?? 0);
  const status = findStatus(path, properties, top);
  const title = titleInFrontmatter(text, block, properties) ?? top.title() ?? titleFromPath(path);
  return { block, entries: [...properties], warnings, status, title };
}

function parseOnce(
  path: string,
  text: string,
  textKey: string | null,
  table: CacheTable<Parsed> | undefined,
): Parsed {
  if (!table || textKey === null) return parse(path, text);
  const key = textKey + JSON.stringify(path);
  const known = table.get(key);
  if (known) return known;
  const parsed = parse(path, text);
  // As JSON, a YAML anchor is written out wherever it is used, which for one that holds itself never ends.
  return /&\S/.test(text.slice(0, parsed.block?.end ?? 0)) ? parsed : table.set(key, parsed);
}

function readNote(path: string, text: string, statuses: StatusWords, table?: CacheTable<Parsed>): Note {
  const textKey = table ? contentKey(text) : null;
  const { block, entries, warnings, status, title } = parseOnce(path, text, textKey, table);
  const properties: Properties = new Map(entries);
  let problems = warnings;
  const fields = readFields(properties, status?.text ?? null, (field, message) => {
    if (problems.some((problem) => problem.field === field)) return;
    problems = [...problems, { code: 'bad_field', message, field, line: lineIn(text, block, field) }];
  });
  return {
    path,
    text,
    textKey,
    bodyStart: block?.bodyStart ?? 0,
    id: fields.id ?? path,
    title,
    stage: isInArchive(path) ? 'dropped' : stageOf(fields.status, statuses),
    statusPlace: status?.place ?? null,
    properties,
    fields,
    damage: null,
    problems,
  };
}

export function unresolvedMerge(line: number): Damage {
  return { code: 'merge_markers', message: `line ${line}: a merge was left unresolved`, line };
}

/** Reads a note from its text. It never throws: a text that cannot be read comes back as a note with `damage`. */
export function parseNote(
  path: string,
  text: string,
  statuses: StatusWords,
  table?: CacheTable<Parsed>,
): Note {
  let note: Note;
  try {
    note = readNote(path, text, statuses, table);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    note = unreadableNote(path, text, error.message, error.line);
  }
  const line = mergeMarkerLine(text);
  if (line === null) return note;
  const id = note.damage ? /^id: +["']?([\w.-]{1,80})["']?\s*?$/im.exec(text)?.[1] : undefined;
  return {
    ...note,
    id: id ?? note.id,
    damage: unresolvedMerge(line),
  };
}

/** Reads any property as one text. It gives null when the property is absent or has another shape. */
export function property(note: Note, key: string): string | null {
  return textOf(note.properties.get(key)) ?? null;
}

export function listProperty(note: Note, key: string): readonly string[] {
  return listOf(note.properties.get(key)) ?? [];
}

/** The names in a note's `project`. A wikilink such as `[[Projects/api|The API]]` gives `api`. */
export function projectNames(note: Note): string[] {
  return listProperty(note, 'project').map((typed) => {
    const link = parseLink(typed);
    return link ? fileStem(`${link.target.replace(/\.md$/i, '')}.md`) : typed;
  });
}

/** The name of the folder under `Backlog/` that holds a note, at any depth. */
export function backlogFolderOf(path: string): string | null {
  return /^backlog\/([^/]+)\//i.exec(path)?.[1] ?? null;
}

/** The `project` property, or else the name of the note's folder under `Backlog/`. */
export function projectOf(note: Note): string | null {
  return projectNames(note)[0] ?? backlogFolderOf(note.path);
}

/** Whether the note has sources, and a pin for each of them. */
export function isPinnedThroughout({ fields }: Note): boolean {
  return fields.sources.length > 0 && fields.sources.every((entry) => fields.pins.has(entry));
}

/** The start of the earliest of a note's dates, in milliseconds. Null when it has no date that can be read. */
export function earliestDate(note: Note): number | null {
  const times = TIME_KEYS.flatMap((key) => parseMoment(property(note, key) ?? '')?.earliest ?? []);
  return times.length > 0 ? Math.min(...times) : null;
}
