import { join, posix } from 'node:path';
import type { Cache } from '../base/cache';
import { extended } from '../base/objects';
import { eachPaced, finishPaced } from '../base/pace';
import type { Pace } from '../base/pace';
import type { Anchor } from '../code/baselines';
import type { Places } from '../code/locate';
import type { Obstacle } from '../git/obstacle';
import type { Repo } from '../git/repo';
import type { RevisionReader } from '../git/revision';
import type { Note } from '../notes/note';
import type { Settings } from '../vault/settings';
import type { Extraction } from './extract/extract';
import { isCarriedOut, isRecord, specFolderOf } from './records';
import type { Reference } from './reference';
import { checkedPartOf } from './size-limit';

/** What checking references needs from the workspace. */
export interface Surroundings extends Places {
  readonly settings: Settings;
  readonly cache: Cache;
  readonly pace: Pace;
  readonly readRevision: RevisionReader;
}

/** A note to check, with the repo that it is about. */
export interface Subject {
  readonly note: Note;
  readonly isTask: boolean;
  readonly repo: Repo | null;
  /** The repos of those of its sources that were found by looking in each repo, by the entry as it was typed. */
  readonly sourceRepos?: ReadonlyMap<string, Repo>;
  /** Why it has no repo or no baseline, where that is git's doing. */
  readonly obstacle?: Obstacle | null;
  /** Check its references even if it is a record, as when a person names the file. */
  readonly isLive?: boolean;
  /** When it was last known to be true. Without this, only its references are checked, and not its sources. */
  readonly baseline?: {
    /** In its own repo. Null when that is not known. */
    readonly anchor: Anchor | null;
    /** For sources in other repos. */
    readonly time: number | null;
    /** The anchor is its `source_commit`, which is compared with HEAD even if the note names nothing. */
    readonly isSourceCommit: boolean;
  };
}

/** A subject with the references in its text. */
export interface ReadSubject extends Subject {
  /** Its absolute path. */
  readonly file: string;
  readonly isRecord: boolean;
  readonly references: readonly Reference[];
}

/** What each note's text refers to. The Markdown parser is loaded only when the cache lacks an answer. */
export async function readExtractions(
  { cache, vault, pace }: Surroundings,
  notes: readonly Note[],
): Promise<Map<Note, Extraction>> {
  const table = cache.table<Extraction>('references', vault.root);
  const extractions = new Map<Note, Extraction>();
  const unknown: Note[] = [];
  await eachPaced(notes, 'Finding references', pace, (note) => {
    const known = table.get(note.textKey);
    if (known) extractions.set(note, known);
    else unknown.push(note);
  });
  if (unknown.length === 0) return extractions;
  const { extractInSteps } = await import('./extract/extract');
  // Parsing a note cannot be paused. A long one is far quicker once short ones have warmed the parser up.
  unknown.sort((a, b) => a.text.length - b.text.length);
  for (const [done, note] of unknown.entries()) {
    const steps = extractInSteps(checkedPartOf(note.text), note.bodyStart);
    const extraction = await finishPaced(steps, () => pace('Finding references', done, unknown.length));
    extractions.set(note, table.set(note.textKey, extraction));
  }
  return extractions;
}

/** The folders of the specs whose list of tasks has been carried out. Their other files tell of the past as well. */
async function findFinishedSpecs(
  surroundings: Surroundings,
  subjects: readonly Subject[],
): Promise<Set<string | null>> {
  const folders = new Set(
    subjects.flatMap(({ note, isTask }) => (isTask ? [] : (specFolderOf(note.path) ?? []))),
  );
  const lists = await Promise.all(
    [...folders].map((folder) => surroundings.notes.note(`${folder}/tasks.md`)),
  );
  const extractions = await readExtractions(
    surroundings,
    lists.filter((list) => list !== null),
  );
  return new Set(
    [...extractions]
      .filter(([, extraction]) => isCarriedOut(extraction))
      .map(([{ path }]) => posix.dirname(path)),
  );
}

/** Reads the references of some notes. A note about a repo that is not being looked at gets none. */
export async function readSubjects(
  surroundings: Surroundings,
  subjects: readonly Subject[],
  isLookedAt: (repo: Repo | null) => boolean,
): Promise<ReadSubject[]> {
  const { settings, vault, pace } = surroundings;
  const extractions = await readExtractions(
    surroundings,
    subjects.flatMap(({ note, repo }) => (isLookedAt(repo) ? note : [])),
  );
  const finishedSpecs = await findFinishedSpecs(surroundings, subjects);
  const read: ReadSubject[] = [];
  await eachPaced(subjects, 'Finding references', pace, (subject) => {
    const { note, isTask, isLive } = subject;
    const extraction = extractions.get(note);
    const isPast =
      !isLive &&
      !!extraction &&
      (isRecord(note, isTask, extraction) ||
        (!isTask && !note.path.endsWith('/tasks.md') && finishedSpecs.has(specFolderOf(note.path))));
    const kept = [...(extraction?.kept ?? []), ...settings.keep];
    const references = (extraction?.references ?? [])
      // A path in the frontmatter that is also listed as a source is judged as a source.
      .filter(({ place, text }) => place !== 'frontmatter' || !note.fields.sources.includes(text))
      .map((reference): Reference => {
        const isKept = kept.includes(reference.text) || kept.includes(reference.target);
        return isKept || isPast
          ? extended(reference, { exemption: isKept ? 'kept' : 'record', saysMade: undefined })
          : reference;
      });
    read.push(extended(subject, { file: join(vault.root, note.path), isRecord: isPast, references }));
  });
  return read;
}
