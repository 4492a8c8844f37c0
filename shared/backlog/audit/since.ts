import type { Assessment } from './assessment';
import { judgeNotes } from './judge';
import { audit, compareFindings } from './report';
import type { Audit } from './report';
import type { Workspace } from '../../engine/workspace';
import type { Note } from '../../document/notes/note';
import { STATES } from '../state/finding';
import type { Finding, Report, State } from '../state/finding';
import { readEarlierNotes } from '../../engine/since/earlier-notes';
import { auditedRepo, describeSince, findStart, mayHideNews } from '../../engine/since/start';
import type { Since, Start } from '../../engine/since/start';
import { newFinding } from './new-causes';
import { judgeCompletions } from './new-completions';
import type { ClosedWithWork, Warned } from './new-completions';
import { markProbablyDone } from './probably-done';

export interface AuditSince extends Since {
  /** How many notes git could not fully check, so that the change may have broken them unseen. */
  readonly unchecked: number;
  /** The items that the change does and closes. They pass, and `find-evidence` records their commits. */
  readonly closed_with_work: readonly ClosedWithWork[];
}

/** What the audit would have said of some notes before the change, by the same clock and settings. */
async function judgeAtStart(
  workspace: Workspace,
  start: Start,
  notes: readonly Note[],
  { now, strict }: { readonly now: Date; readonly strict?: boolean },
): Promise<(Assessment | null)[]> {
  if (start.commit === null || notes.length === 0) return [];
  const earlier = await readEarlierNotes(workspace, start);
  const versions = await Promise.all(notes.map((note) => earlier.versionOf(note)));
  const comparisons = new Map([[start.repo, { after: { kind: 'commit', sha: start.commit } as const }]]);
  const existing = versions.filter((note) => note !== null);
  const { byNote } = await judgeNotes(earlier.workspace, now, existing, {
    strict,
    comparisons,
    withOtherRepos: true,
  });
  return versions.map((version) => (version && byNote.get(version)) ?? null);
}

async function listCommitsSince({ repo, commit }: Start): Promise<Set<string>> {
  return new Set(
    commit === null ? [] : (await repo.git.text(['rev-list', `${commit}..HEAD`, '--'])).split('\n'),
  );
}

/**
 * The audit, without the warnings that were already there when HEAD left a revision. The lists `fresh` and
 * `deprecated` stay whole. The assessments are only those of the notes that have something new.
 */
export async function auditSince(
  workspace: Workspace,
  now: Date,
  { since: ref, strict }: { readonly since: string; readonly strict?: boolean },
): Promise<Audit & { readonly report: Report & { readonly since: AuditSince } }> {
  const start = await findStart(auditedRepo(workspace), ref);
  const { report, graph, assessments } = await audit(workspace, now, { strict, withoutFixes: true });
  const warned = assessments.filter(({ finding }) => finding.state !== 'fresh');
  const notes = warned.map(({ note }) => note);
  const [earlier, commits] = await Promise.all([
    judgeAtStart(workspace, start, notes, { now, strict }),
    listCommitsSince(start),
  ]);

  const change = { repo: start.repo, commits };
  const changed: Warned[] = [];
  const older: string[] = [];
  warned.forEach((present, index) => {
    const finding = newFinding(present, earlier[index] ?? null, change);
    if (finding) changed.push({ ...present, finding, wasDone: earlier[index]?.note.stage === 'done' });
    else if (present.finding.state !== 'deprecated') older.push(present.note.path);
  });
  const { left, closed } = await judgeCompletions(workspace, graph, changed, change);
  const recent = await markProbablyDone(workspace, graph, left);
  const listOf = (state: State): readonly Finding[] =>
    state === 'fresh' || state === 'deprecated'
      ? report[state]
      : recent.flatMap(({ finding }) => (finding.state === state ? finding : [])).sort(compareFindings);
  const lists = Object.fromEntries(STATES.map((state) => [state, listOf(state)]));
  const unchecked = warned.filter(({ obstacles }) => obstacles.some(mayHideNews)).length;
  return {
    graph,
    assessments: recent,
    report: {
      ...report,
      ...lists,
      since: { ...describeSince(start, older), unchecked, closed_with_work: closed },
    },
  };
}
