import { NONE } from '../../base/collections';
import { oneLine, someOf } from '../../base/text';
import type { Assessment } from '../../audit/assessment';
import type { Workspace } from '../../audit/workspace';
import { NoteIndex } from '../../notes/lookup';
import { Locator } from '../../code/locate';
import { WHOLE_VAULT } from '../../vault/listing';
import { searchHistory } from '../../evidence/matches';
import { suggestFromSearch } from '../../evidence/suggestions';
import { whyNotEditable } from '../common/note-change';
import { lookAtHead } from './at-head';
import { acceptanceBoxes } from '../../notes/boxes';
import { fatesOf } from './deletions';
import type { Dossier } from './decide';

/** A namesake bars closing even when it is finished or archived: the id's commits may be its own. */
function barOf(assessment: Assessment, everyNote: NoteIndex): string | null {
  const { note } = assessment;
  const namesakes = everyNote.withId(note.id).filter(({ path }) => path !== note.path);
  if (namesakes.length > 0)
    return `a duplicate id: it is also that of ${someOf(namesakes.map(({ path }) => oneLine(path)))}`;
  const unread = note.problems.find(({ field }) => field === 'done_when' || field.startsWith('sources'));
  return whyNotEditable(assessment) ?? unread?.message ?? null;
}

/** Asks git about all the items at once. */
export async function gatherDossiers(
  workspace: Workspace,
  assessments: readonly Assessment[],
): Promise<Dossier[]> {
  if (assessments.length === 0) return [];
  const locator = new Locator(workspace);
  const everyNote = new NoteIndex(await workspace.notes.all(WHOLE_VAULT));
  const notes = assessments.map(({ note }) => note);
  const search = await searchHistory(workspace, notes);
  const suggestions = await suggestFromSearch(workspace, notes, search);
  const doneWhen = await lookAtHead(locator, assessments, ({ note }) => note.fields.doneWhen);
  const sources = await lookAtHead(locator, assessments, ({ note }) => note.fields.sources);
  const fates = await fatesOf(sources);
  return assessments.map((assessment) => {
    const { matches, obstacle } = search.resultFor(assessment.note);
    return {
      assessment,
      bar: barOf(assessment, everyNote),
      doneWhen: doneWhen.get(assessment) ?? NONE,
      boxes: acceptanceBoxes(assessment.note),
      commits: matches.filter((one) => one.isLanded && one.how !== 'turned_done' && !one.isBeforeReopening),
      waiting: matches.find(({ isLanded }) => !isLanded) ?? null,
      sources: sources.get(assessment) ?? NONE,
      fates: fates.get(assessment) ?? NONE,
      suggestions: suggestions.get(assessment.note) ?? [],
      obstacle,
    };
  });
}
