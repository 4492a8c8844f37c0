import type { Assessment } from '../audit/assessment';
import type { Workspace } from '../../engine/workspace';
import { oneLine, someOf } from '../../base/text';
import { withAskedChange } from '../evidence/asked-change';
import { searchHistory } from '../evidence/matches';
import type { Match } from '../evidence/search';
import { suggestFromSearch } from '../evidence/suggestions';
import { subjectOf } from '../../repo/git/messages';
import type { Obstacle } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';
import { acceptanceBoxes } from '../../document/notes/boxes';
import { NoteIndex } from '../../document/notes/lookup';
import type { CommitName, TriageFacts } from '../state/triage';
import { WHOLE_VAULT } from '../../vault/listing';
import { whyNotEditable } from '../writing/note-change';
import { readCodeFacts } from './code-facts';
import type { Suggestion } from '../state/suggestion';
import { lacksItsRepo } from '../../repo/git/obstacle';
import { hasTick, isUnderWay } from '../state/open-item';
import type { LoggedCommit } from '../../repo/git/change-log';
import type { Search } from '../evidence/matches';
import { earliestDate } from '../../document/notes/note';

/** All that was gathered about one open item. */
export interface Dossier {
  readonly assessment: Assessment;
  readonly facts: TriageFacts;
  readonly suggestions: readonly Suggestion[];
  /** The repo of its commits, or else the one that it is about. */
  readonly repo: Repo | null;
  /** The tip of that repo's default branch. */
  readonly tip: string | null;
  readonly obstacle: Obstacle | null;
}

/** Another note with the same id bars closing even when it is finished or archived, as the id's commits may be its own. */
function barOf(assessment: Assessment, everyNote: NoteIndex): string | null {
  const { note } = assessment;
  const namesakes = everyNote.withId(note.id).filter(({ path }) => path !== note.path);
  if (namesakes.length > 0)
    return `a duplicate id: it is also that of ${someOf(namesakes.map(({ path }) => oneLine(path)))}`;
  const unread = note.problems.find(({ field }) => field === 'done_when' || field.startsWith('sources'));
  return (
    whyNotEditable(assessment) ?? unread?.message ?? assessment.obstacles.find(lacksItsRepo)?.message ?? null
  );
}

function nameOf({ commit }: Match): CommitName {
  return { sha: commit.sha, subject: subjectOf(commit.message) };
}

/** The earliest sign of an item: its first commit, or one of its dates. A file's time is none. */
function whenWritten({ note, facts }: Assessment, { searched }: Search): number | null {
  const { repo } = facts.placement;
  const committed = repo && searched.get(repo)?.of(note).firstCommit?.commit.time;
  const times = [committed, earliestDate(note)].filter((time) => typeof time === 'number');
  return times.length > 0 ? Math.min(...times) : null;
}

/** Where nothing dates an item, only the repo's first commit is surely older. */
function wasThereFirst({ time, parents }: LoggedCommit, writtenAt: number | null): boolean {
  return writtenAt === null ? parents.length === 0 : time <= writtenAt;
}

/** Asks git about all the items at once. */
export async function gatherDossiers(
  workspace: Workspace,
  assessments: readonly Assessment[],
): Promise<Dossier[]> {
  if (assessments.length === 0) return [];
  const everyNote = new NoteIndex(await workspace.notes.all(WHOLE_VAULT));
  const notes = assessments.map(({ note }) => note);
  const search = await searchHistory(workspace, notes);
  const suggestions = await suggestFromSearch(workspace, notes, search);
  const writtenAt = (assessment: Assessment): number | null => whenWritten(assessment, search);
  const { branches, factsOf } = await readCodeFacts(workspace, assessments, writtenAt);
  return assessments.map((assessment) => {
    const { note } = assessment;
    const { matches, obstacle } = search.resultFor(note);
    const { completedBy, ...code } = factsOf(assessment);
    const naming = matches.filter(
      (one) => one.isLanded && one.how !== 'turned_done' && !one.isBeforeReopening,
    );
    const waiting = matches.find(({ isLanded }) => !isLanded);
    const repo = completedBy?.repo ?? naming[0]?.repo ?? assessment.facts.placement.repo;
    const branch = repo ? branches.get(repo) : undefined;
    const suggested = withAskedChange(assessment, suggestions.get(note));
    const likely = suggested.find(({ probable }) => probable);
    const facts: TriageFacts = {
      ...code,
      bar: barOf(assessment, everyNote),
      branch: branch?.name ?? 'the default branch',
      completedBy: completedBy?.commit.sha ?? null,
      isGoalOlder: !!completedBy && wasThereFirst(completedBy.commit, writtenAt(assessment)),
      isUnderWay: isUnderWay(note),
      likely: likely ? { sha: likely.source_commit, subject: likely.subject } : null,
      hasTick: hasTick(note),
      boxes: acceptanceBoxes(note),
      commits: naming.filter((one) => one.repo === repo).map(nameOf),
      waiting: waiting ? nameOf(waiting) : null,
      obstacle: obstacle?.message ?? null,
    };
    return {
      assessment,
      facts,
      suggestions: suggested,
      repo,
      tip: branch?.tip ?? null,
      obstacle,
    };
  });
}
