import { join, posix } from 'node:path';
import { contentKey } from '../base/cache';
import { extended } from '../base/objects';
import { eachPaced, finishPaced } from '../base/pace';
import type { Repo } from '../repo/git/repo';
import type { Note } from '../document/notes/note';
import type { Extraction } from './extract';
import { isCarriedOut, isInstruction, isRecord, specFolderOf } from '../document/genre/records';
import type { Reference } from '../references/reference';
import { checkedPartOf } from '../references/size-limit';
import { readsAsWorkingPaper } from '../document/genre/working-papers';

import type { ReadSubject, Subject, Surroundings } from '../references/subject';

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
  const { extractInSteps } = await import('./extract');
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
      isCarriedOut(extraction.boxes) ? 'finished' : 'open',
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
      (isRecord(note, isTask, extraction.boxes) ||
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
