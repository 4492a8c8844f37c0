import type { Assessment } from '../audit/assessment';
import { subjectOf } from '../audit/facts';
import type { Workspace } from '../../engine/workspace';
import { groupBy } from '../../base/collections';
import { oneLine } from '../../base/text';
import { Locator } from '../../repo/code/locate';
import type { BadEntry, Source } from '../../repo/code/locate';
import { isBad } from '../../repo/code/source-check';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Repo } from '../../repo/git/repo';
import { checkReferences } from '../../engine/check';
import type { Drift } from '../../references/drift';
import type { Condition, SourceFate, TriageFacts } from '../state/triage';
import { readDefaultBranches } from './default-branch';
import type { DefaultBranch } from './default-branch';
import { checkGoals } from './done-when';
import type { GoalState } from './done-when';
import { weighLostSources } from './lost-sources';
import type { LostSource } from './lost-sources';
import { referenceFacts } from '../state/open-item';
import type { LoggedCommit } from '../../repo/git/change-log';

/** What the default branch shows of one item. */
export interface CodeFacts extends Pick<TriageFacts, 'doneWhen' | 'sources' | 'references'> {
  /** The commit that added the last of `done_when`, once all of it is there. */
  readonly completedBy: { readonly repo: Repo; readonly commit: LoggedCommit } | null;
}

/** An entry of `sources` or `done_when`. `place` is null when it is in no repo. */
interface Entry {
  readonly assessment: Assessment;
  readonly typed: string;
  readonly place: Source | BadEntry | null;
}

const sourceOf = ({ place }: Entry): Source | null => (place && !isBad(place) ? place : null);
const repoOf = (entry: Entry): Repo | null => sourceOf(entry)?.workTree.repo ?? null;

function whyUnchecked({ assessment, typed, place }: Entry): string {
  if (place && isBad(place)) return place.fault;
  return (
    assessment.facts.placement.obstacle?.message ??
    `${oneLine(typed)} is in no repo whose commits can be read`
  );
}

async function locateEntries(
  locator: Locator,
  assessments: readonly Assessment[],
  key: 'sources' | 'doneWhen',
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const assessment of assessments) {
    const { note, facts } = assessment;
    for (const typed of note.fields[key])
      entries.push({
        assessment,
        typed,
        place: await locator.locate(typed, facts.placement.repo, note.path),
      });
  }
  return entries;
}

/** Asks one question of each repo's default branch about its entries. A failure of git leaves its message. */
async function askBranches<Question, Answer>(
  branches: ReadonlyMap<Repo, DefaultBranch>,
  questions: ReadonlyMap<Entry, Question>,
  ask: (branch: DefaultBranch, questions: Question[]) => Promise<Map<Question, Answer>>,
): Promise<Map<Entry, Answer | string>> {
  const answers = new Map<Entry, Answer | string>();
  for (const [repo, group] of groupBy(questions, ([entry]) => repoOf(entry))) {
    const branch = branches.get(repo);
    const found =
      branch &&
      (await orFailure(
        ask(
          branch,
          group.map(([, question]) => question),
        ),
      ));
    for (const [entry, question] of group) {
      const answer = found instanceof GitFailure ? found.message : found?.get(question);
      if (answer !== undefined) answers.set(entry, answer);
    }
  }
  return answers;
}

/** A source that is surely there, has surely moved or could not be checked needs no closer look. */
function firstLook(
  entry: Entry,
  drift: Drift | undefined,
  writtenAt: number | null,
): SourceFate | LostSource {
  const [source, result] = [sourceOf(entry), drift?.sources.find(({ typed }) => typed === entry.typed)];
  const doubtful = (message: string): SourceFate => ({ state: 'doubtful', message });
  if (!source || !drift || !result || result.status === 'unchecked') {
    const fault = drift?.badEntries.find(({ typed }) => typed === entry.typed)?.fault;
    return doubtful(fault ?? drift?.obstacle?.message ?? whyUnchecked(entry));
  }
  if (result.status !== 'deleted')
    return { state: 'present', message: `its source ${oneLine(entry.typed)} is still there` };
  if (result.movedTo !== null) return doubtful(result.message);
  return {
    source,
    baseline: result.baseline?.sha ?? null,
    livingNames: drift.named.names,
    note: entry.assessment.note,
    writtenAt,
  };
}

/** Holds items against the default branches of their repos. The git processes do not grow with the items. */
export async function readCodeFacts(
  workspace: Workspace,
  assessments: readonly Assessment[],
  writtenAt: (assessment: Assessment) => number | null,
): Promise<{ branches: Map<Repo, DefaultBranch>; factsOf: (assessment: Assessment) => CodeFacts }> {
  const locator = new Locator(workspace);
  const goals = await locateEntries(locator, assessments, 'doneWhen');
  const sources = await locateEntries(locator, assessments, 'sources');
  const repos = [
    ...assessments.map(({ facts }) => facts.placement.repo),
    ...[...goals, ...sources].map(repoOf),
  ];
  const branches = await readDefaultBranches(
    workspace,
    repos.filter((repo) => repo !== null),
  );
  const comparisons = new Map([...branches].map(([repo, { view }]) => [repo, { after: view.revisionName }]));
  const subjects = assessments.map(({ note, facts }) => subjectOf(workspace, { note, ...facts }));
  const drifts = await checkReferences(workspace, subjects, { comparisons });
  const driftOf = new Map(assessments.map((assessment, index) => [assessment, drifts[index]]));

  const located = goals.flatMap((entry) => {
    const source = sourceOf(entry);
    return source ? [[entry, { note: entry.assessment.note, source }] as const] : [];
  });
  const goalStates = await askBranches(branches, new Map(located), checkGoals);
  const looks = new Map(
    sources.map((entry) => [
      entry,
      firstLook(entry, driftOf.get(entry.assessment), writtenAt(entry.assessment)),
    ]),
  );
  const lost = [...looks].filter((pair): pair is [Entry, LostSource] => 'source' in pair[1]);
  const fates = await askBranches(branches, new Map(lost), weighLostSources);

  const stateOf = (entry: Entry): GoalState => {
    const state = goalStates.get(entry) ?? whyUnchecked(entry);
    const unknown = (cause: string): Condition => ({ typed: entry.typed, state: 'unknown', cause });
    return typeof state === 'string' ? { condition: unknown(state), addedBy: null } : state;
  };
  const fateOf = (entry: Entry): SourceFate => {
    const look = looks.get(entry);
    const fate = look && 'state' in look ? look : (fates.get(entry) ?? whyUnchecked(entry));
    return typeof fate === 'string' ? { state: 'doubtful', message: fate } : fate;
  };
  const goalsOf = groupBy(goals, ({ assessment }) => assessment);
  const sourcesOf = groupBy(sources, ({ assessment }) => assessment);
  const factsOf = (assessment: Assessment): CodeFacts => {
    const states = (goalsOf.get(assessment) ?? []).map((entry) => ({
      repo: repoOf(entry),
      ...stateOf(entry),
    }));
    const [last] = states.toSorted(
      (a, b) =>
        (b.addedBy?.time ?? 0) - (a.addedBy?.time ?? 0) || (a.addedBy?.index ?? 0) - (b.addedBy?.index ?? 0),
    );
    const isComplete = states.every(({ condition }) => condition.state === 'present');
    return {
      doneWhen: states.map(({ condition }) => condition),
      completedBy:
        isComplete && last?.repo && last.addedBy ? { repo: last.repo, commit: last.addedBy } : null,
      sources: (sourcesOf.get(assessment) ?? []).map(fateOf),
      references: referenceFacts(driftOf.get(assessment)),
    };
  };
  return { branches, factsOf };
}
