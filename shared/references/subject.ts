import { join, posix } from 'node:path';
import { contentKey } from '../base/cache';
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
import { isCarriedOut, isInstruction, isRecord, specFolderOf } from './records';
import type { Reference } from './reference';
import { checkedPartOf } from './size-limit';
import { readsAsWorkingPaper } from './working-papers';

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

type SpecStages = ReadonlyMap<string | null, 'open' | 'finished'>;

/** What each note's text refers to. The Markdown parser is loaded only when the cache lacks an answer. */
export async function readExtractions(
  { cache, vault, pace }: Surroundings,
  notes: readonly Note[],
): Promise<Map<Note, Extraction>> {
  const table = cache.table<Extraction>('references', vault.root);
  const extractions = new Map<Note, Extraction>();
  const unknown: { note: Note; key: string }[] = [];
  // Hashing or parsing a note cannot be paused. A long one is far quicker once short ones have warmed that code up.
  const shortestFirst = notes.toSorted((a, b) => a.text.length - b.text.length);
  await eachPaced(shortestFirst, 'Finding references', pace, (note) => {
    const key = note.textKey ?? contentKey(note.text);
    const known = table.get(key);
    if (known) extractions.set(note, known);
    else unknown.push({ note, key });
  });
  if (unknown.length === 0) return extractions;
  const { extractInSteps } = await import('./extract/extract');
  for (const [done, { note, key }] of unknown.entries()) {
    const steps = extractInSteps(checkedPartOf(note.text), note.bodyStart);
    const extraction = await finishPaced(steps, () => pace('Finding references', done, unknown.length));
    extractions.set(note, table.set(key, extraction));
  }
  return extractions;
}

/** For the folder of each spec with a list of tasks, whether that has been carried out. Its other files follow suit. */
async function readSpecStages(surroundings: Surroundings, subjects: readonly Subject[]): Promise<SpecStages> {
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
  return new Map(
    [...extractions].map(([{ path }, extraction]) => [
      posix.dirname(path),
      isCarriedOut(extraction) ? 'finished' : 'open',
    ]),
  );
}

/** The plan of a spec is live for as long as its list of tasks is, and agents' instructions always are. */
function isWorkingPaper(note: Note, specs: SpecStages): boolean {
  return !specs.has(specFolderOf(note.path)) && !isInstruction(note.path) && readsAsWorkingPaper(note);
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
  const specs = await readSpecStages(surroundings, subjects);
  const read: ReadSubject[] = [];
  await eachPaced(subjects, 'Finding references', pace, (subject) => {
    const { note, isTask, isLive } = subject;
    const extraction = extractions.get(note);
    const isJudged = !isLive && !!extraction;
    const isPaper = isJudged && !isTask && isWorkingPaper(note, specs);
    const isPast =
      isJudged &&
      (isRecord(note, isTask, extraction) ||
        (isPaper && extraction.boxes.open === 0) ||
        (!isTask && !note.path.endsWith('/tasks.md') && specs.get(specFolderOf(note.path)) === 'finished'));
    const kept = [...(extraction?.kept ?? []), ...settings.keep];
    const references = (extraction?.references ?? [])
      // A path in the frontmatter that is also listed as a source is judged as a source.
      .filter(({ place, text }) => place !== 'frontmatter' || !note.fields.sources.includes(text))
      .map((reference): Reference => {
        const isKept = kept.includes(reference.text) || kept.includes(reference.target);
        return isKept || isPast || (isPaper && !reference.isInOpenBox)
          ? extended(reference, { exemption: isKept ? 'kept' : 'record', saysMade: undefined })
          : reference;
      });
    read.push(extended(subject, { file: join(vault.root, note.path), isRecord: isPast, references }));
  });
  return read;
}
