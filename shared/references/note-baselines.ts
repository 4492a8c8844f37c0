import { eachPaced } from '../base/pace';
import { Baselines } from '../repo/code/baselines';
import type { Anchor, Baseline } from '../repo/code/baselines';
import type { WorkTree } from '../repo/code/snapshot';
import { GitFailure, orFailure } from '../repo/git/git';
import { failed, tooShallow } from '../repo/git/obstacle';
import type { Obstacle } from '../repo/git/obstacle';
import { parseCommit } from '../document/notes/identifiers';
import type { RepoView } from './repo-view';
import type { ReadSubject } from './subject';

/** The baselines of some notes in one repo. */
export interface NoteBaselines {
  /** Null for a note whose baseline is not known. */
  of(subject: ReadSubject): Baseline | null;
  /** For a note whose baseline was found by its date, the commit that brought that date. */
  datedIn(subject: ReadSubject): string | undefined;
  /** Why git could not give a note's baseline. */
  obstacleFor(subject: ReadSubject): Obstacle | null;
  /** The files that are not the same at HEAD and at all the baselines. */
  readonly changedPaths: readonly string[];
}

/**
 * A note's baseline is its `source_commit`, else its `baseline_commit`, else the commit that was reached at its
 * time. That time is looked for on the branch on which the note got it, since main may not have had that code yet.
 */
async function findAnchors(
  view: RepoView,
  subjects: readonly ReadSubject[],
  datedIn: Map<ReadSubject, string>,
): Promise<Map<ReadSubject, Anchor | null>> {
  const { repo } = view;
  await repo.pace('Comparing with git', 0, 0);
  await view.namedCommits();
  await repo.pace('Comparing with git', 0, 0);
  const anchors = new Map(
    subjects.map((subject): [ReadSubject, Anchor | null] => {
      const { anchor = null, time = null, isSourceCommit } = subject.baseline ?? {};
      if (subject.repo !== repo) return [subject, time];
      const recorded = isSourceCommit
        ? null
        : repo.commit(parseCommit(subject.note.fields.baselineCommit ?? '') ?? '');
      return [subject, recorded ?? anchor];
    }),
  );
  const dated = subjects.filter(
    (subject) =>
      subject.repo === repo && typeof anchors.get(subject) === 'number' && view.pathOf(subject) !== null,
  );
  if (dated.length === 0) return anchors;
  const { log, mentions } = await view.past();
  await mentions.loadNotes(dated);
  await eachPaced(dated, 'Comparing with git', view.surroundings.pace, (subject) => {
    const dating = mentions.commitOfDate(subject);
    if (dating?.sha) datedIn.set(subject, dating.sha);
    const commit = log.reachedAt(Number(anchors.get(subject)), dating);
    if (commit?.sha && !repo.shallowEdge.has(commit.sha)) anchors.set(subject, commit.sha);
  });
  return anchors;
}

/** With `since`, that commit is the baseline of every note. */
export async function loadNoteBaselines(
  view: RepoView,
  workTree: WorkTree,
  subjects: readonly ReadSubject[],
  since: string | undefined,
): Promise<NoteBaselines> {
  const none = (obstacle: Obstacle | null): NoteBaselines => ({
    of: () => null,
    datedIn: () => undefined,
    obstacleFor: () => obstacle,
    changedPaths: [],
  });
  if (subjects.length === 0) return none(null);
  const load = async (): Promise<NoteBaselines> => {
    const datedIn = new Map<ReadSubject, string>();
    const anchors =
      since === undefined
        ? await findAnchors(view, subjects, datedIn)
        : new Map(subjects.map((one) => [one, since]));
    const needsFiles = subjects.some(
      ({ references, note }) => references.length + note.fields.sources.length > 0,
    );
    const baselines = await Baselines.load(
      workTree,
      view.repo,
      [...anchors.values()].filter((anchor) => anchor !== null),
      needsFiles,
    );
    const of = (subject: ReadSubject): Baseline | null => {
      const anchor = anchors.get(subject) ?? null;
      return anchor === null ? null : baselines.at(anchor);
    };
    const isCutOff = (subject: ReadSubject): boolean =>
      (anchors.get(subject) ?? null) !== null && !of(subject);
    return {
      of,
      datedIn: (subject) => datedIn.get(subject),
      obstacleFor: (subject) => (isCutOff(subject) ? tooShallow(view.repo) : null),
      changedPaths: [...baselines.changedPaths],
    };
  };
  const loaded = await orFailure(load());
  return loaded instanceof GitFailure ? none(failed(loaded)) : loaded;
}
