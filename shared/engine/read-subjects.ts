import { join, posix } from 'node:path';
import { contentKey } from '../base/cache';
import type { CacheTable } from '../base/cache';
import { extended } from '../base/objects';
import { eachPaced, finishPaced } from '../base/pace';
import { readAhead } from '../repo/git/change-log';
import type { Repo } from '../repo/git/repo';
import { dialectOf } from '../document/markdown/dialect';
import type { Note } from '../document/notes/note';
import type { Extraction } from './extract';
import type { Reference } from '../references/reference';
import { checkedPartOf } from '../references/size-limit';

import type { ReadSubject, Subject, Surroundings } from '../references/subject';
import { isCarriedOut, specFolderOf } from '../document/genre/specs';
import { genreOf } from '../signals/genre';
import { hasProof, weigh } from '../signals/weigh';
import type { SignalId } from '../signals/table';
import { matcher } from '../base/globs';
import { pathWithin } from '../base/paths';
import type { Settings } from '../vault/settings';

type SpecStages = ReadonlyMap<string | null, 'open' | 'finished'>;

/** So much Markdown takes a while to parse, and nearly always names something that only history can explain. */
const MUCH_TEXT = 200_000;

/** What each note's text refers to. The Markdown parser is loaded only when the cache lacks an answer. */
export async function readExtractions(
  { cache, vault, pace }: Surroundings,
  notes: readonly Note[],
  beforeLongParse?: () => void,
): Promise<Map<Note, Extraction>> {
  // These are most of the cache. They are kept in sixteen parts, so that a check of one file reads and writes one.
  const tableOf = (key: string): CacheTable<Extraction> =>
    cache.table(`references${key.charAt(0)}`, vault.root);
  const extractions = new Map<Note, Extraction>();
  const unknown: { note: Note; key: string }[] = [];
  // Hashing or parsing a note cannot be paused. A long one is far quicker once short ones have warmed that code up.
  const shortestFirst = notes.toSorted((a, b) => a.text.length - b.text.length);
  await eachPaced(shortestFirst, 'Looking in the cache', pace, (note) => {
    const key = `${note.textKey ?? contentKey(note.text)} ${dialectOf(note.path)}`;
    const known = tableOf(key).get(key);
    if (known) extractions.set(note, known);
    else unknown.push({ note, key });
  });
  if (unknown.length === 0) return extractions;
  if (unknown.reduce((length, { note }) => length + note.text.length, 0) > MUCH_TEXT) beforeLongParse?.();
  const { extractInSteps } = await import('./extract');
  for (const [done, { note, key }] of unknown.entries()) {
    const { text, bodyStart, path } = note;
    const steps = extractInSteps(checkedPartOf(text), bodyStart, dialectOf(path), cache.recallParts());
    const extraction = await finishPaced(steps, () => pace('Finding references', done, unknown.length));
    extractions.set(note, tableOf(key).set(key, extraction));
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

/** What the user has said of a reference, in its file or in the settings. */
function chosenSignals(
  { kind, text, target }: Reference,
  kept: readonly string[],
  { rules }: Settings,
): SignalId[] {
  if (kept.includes(text) || kept.includes(target)) return ['kept'];
  if (rules[kind] === 'off') return ['rule-off'];
  return rules[kind] === 'likely' ? ['rule-likely'] : [];
}

/** Gives a reference all the signals that are known before history is asked. */
function withSignals(
  reference: Reference,
  ofDocument: readonly SignalId[],
  chosen: readonly SignalId[],
  isExplained: boolean,
): Reference {
  // A large manual has a hundred thousand references, and most of them need no copy.
  const isAsRead = !reference.signals || (!reference.saysMade && weigh(reference.signals) !== 'hidden');
  if (isAsRead && ofDocument.length + chosen.length === 0) return reference;
  // An open box is work that is left, so it takes proof to hide it with its document.
  const inherited = reference.isInOpenBox && !hasProof(ofDocument) ? ofDocument.slice(0, 1) : ofDocument;
  const others = [...inherited, ...chosen];
  const signals = others.concat(reference.signals ?? []);
  const isMoot = isExplained ? hasProof(signals) : weigh(signals) === 'hidden';
  // A ticked box which says that a file was made claims that much, even though it is done.
  return reference.saysMade && weigh(others) !== 'hidden'
    ? extended(reference, { signals: others })
    : extended(reference, { signals, isMoot, saysMade: undefined });
}

/** Gives a test for the setting `records`, whose globs may start at the vault's root or at the repo's. */
export function listedRecordTest({
  settings,
  vault,
}: Surroundings): (path: string, repo: Repo | null) => boolean {
  const matches = matcher(settings.records, { nocase: true });
  return (path, repo) =>
    settings.records.length > 0 &&
    (matches(path) || (!!repo && matches(pathWithin(repo.root, join(vault.root, path)) ?? path)));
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
    () => {
      for (const repo of new Set(subjects.map((one) => one.repo)))
        if (repo && isLookedAt(repo)) readAhead(repo);
    },
  );
  const specs = await readSpecStages(surroundings, subjects);
  const isListedRecord = listedRecordTest(surroundings);
  const signalsOf = ({ note, isTask, repo }: Subject, { boxes }: Extraction): SignalId[] =>
    isListedRecord(note.path, repo)
      ? ['listed-record']
      : genreOf(note, { isTask, boxes, spec: specs.get(specFolderOf(note.path)) ?? null });
  const read: ReadSubject[] = [];
  await eachPaced(subjects, 'Sorting references', pace, (subject) => {
    const { note, isLive, isExplained = false } = subject;
    const extraction = extractions.get(note);
    const signals = extraction && !isLive ? signalsOf(subject, extraction) : [];
    const isRecord = hasProof(signals) || (weigh(signals) === 'hidden' && extraction?.boxes.open === 0);
    const kept = [...(extraction?.kept ?? []), ...settings.keep];
    const references = (extraction?.references ?? [])
      // A path in the frontmatter that is also listed as a source is judged as a source.
      .filter(({ place, text }) => place !== 'frontmatter' || !note.fields.sources.includes(text))
      .map((one) => withSignals(one, signals, chosenSignals(one, kept, settings), isExplained));
    read.push(extended(subject, { file: join(vault.root, note.path), signals, isRecord, references }));
  });
  return read;
}
