import { groupBy, unique } from '../../base/collections';
import { GuardError } from '../../base/errors';
import { compareText, oneLine, plural } from '../../base/text';
import type { Assessment } from '../audit/assessment';
import { judgeNotes } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import type { Repo } from '../../repo/git/repo';
import type { Note } from '../../document/notes/note';
import { decide } from '../state/triage';
import type { Decision } from '../state/triage';
import { findNotes } from '../../engine/notes/find';
import { gatherDossiers } from './dossiers';
import type { Dossier } from './dossiers';
import { askJudge } from './outside-judge';
import type { Judge } from './outside-judge';
import type { Suggestion } from '../state/suggestion';

export interface TriageInput {
  readonly ids?: readonly string[];
  readonly idle_days?: number;
  readonly judge?: string;
  readonly judge_timeout?: number;
}

export interface TriageVerdict extends Omit<Decision, 'suggested'> {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  /** The repo that it was held against. */
  readonly source_repo: string | null;
  /** For `already-done`: the commit that names the item, if there is one. */
  readonly source_commit: string | null;
  /** The tip of the default branch, which is what was judged. */
  readonly head: string | null;
  readonly decided_by: 'rules' | 'judge';
  readonly idle_days: number | null;
  /** Commits that may have done the work. They close nothing. */
  readonly suggestions: readonly Suggestion[];
  /** For an item that is kept although all that it names is gone. */
  readonly suggested_verdict: 'obsolete' | null;
}

export interface Triaged {
  readonly assessment: Assessment;
  /** For `already-done`: the commit to close it with. */
  readonly evidence: string | null;
  /** The repo of that commit. */
  readonly repo: Repo | null;
  readonly verdict: TriageVerdict;
  /** What was wrong with the judge's answer. */
  readonly judgeFault: string | null;
}

const IDLE_DAYS = 14;
const JUDGE_TIMEOUT_SECONDS = 120;

function judgeOf({ host }: Workspace, input: TriageInput): Judge | null {
  const { judge: commandLine, judge_timeout: timeoutSeconds = JUDGE_TIMEOUT_SECONDS } = input;
  if (commandLine === undefined) return null;
  if (host.runProgram && commandLine.trim() !== '')
    return { commandLine, timeoutSeconds, run: host.runProgram };
  throw new GuardError('UsageError', '--judge needs a command line to run', 'See obsx triage --help.');
}

/** A note that is asked for by name is taken however young it is. One whose age is not known counts as idle. */
async function selectItems(
  workspace: Workspace,
  { ids = [], idle_days: idleDays = IDLE_DAYS }: TriageInput,
  now: Date,
): Promise<{ items: Assessment[]; warnings: string[] }> {
  const named = ids.length > 0 ? await findNotes(workspace, ids) : null;
  const isTask = ({ path }: Note): boolean => workspace.kindOf(path) === 'task';
  const notes =
    named ??
    (await workspace.notes.all(workspace.scope)).filter((note) => note.stage === 'open' && isTask(note));
  const { assessments } = await judgeNotes(workspace, now, notes);
  const isOpen = ({ note, finding }: Assessment): boolean =>
    note.stage === 'open' && isTask(note) && finding.state !== 'deprecated';
  const items = assessments
    .filter((one) => isOpen(one) && (named !== null || (one.finding.age_days ?? Infinity) >= idleDays))
    .sort((a, b) => compareText(a.note.id, b.note.id));
  const closed = named ? assessments.filter((one) => !isOpen(one)) : [];
  const warnings = closed.map(
    ({ note }) => `${oneLine(note.id)} was left alone: it is ${isTask(note) ? 'not open' : 'a document'}`,
  );
  return { items, warnings };
}

async function settle(dossier: Dossier, judge: Judge | null): Promise<Triaged> {
  const { assessment, facts, repo, tip, suggestions } = dossier;
  const { note, finding } = assessment;
  const ruled = decide(facts);
  const answer =
    judge && ruled.verdict === 'fresh' && facts.bar === null ? await askJudge(judge, dossier) : null;
  const decision =
    typeof answer === 'string'
      ? { ...ruled, reason: `the judge ${answer}; ${ruled.reason}` }
      : (answer ?? ruled);
  const isDone = decision.verdict === 'already-done';
  const naming = facts.commits.find(({ sha }) => sha === facts.completedBy) ?? facts.commits[0];
  const verdict: TriageVerdict = {
    id: note.id,
    path: note.path,
    title: note.title,
    source_repo: repo?.name ?? finding.source_repo,
    verdict: decision.verdict,
    reason: decision.reason,
    source_commit: isDone ? (naming?.sha ?? null) : null,
    head: tip,
    decided_by: decision === answer ? 'judge' : 'rules',
    idle_days: finding.age_days,
    suggestions,
    suggested_verdict: decision.suggested ?? null,
  };
  const evidence = isDone ? (facts.completedBy ?? naming?.sha ?? tip) : null;
  return { assessment, repo, verdict, evidence, judgeFault: typeof answer === 'string' ? answer : null };
}

/** Asks of each idle open item whether it should still exist. It only reads. */
export async function triageItems(
  workspace: Workspace,
  input: TriageInput,
  now: Date,
): Promise<{ triaged: Triaged[]; warnings: string[] }> {
  const judge = judgeOf(workspace, input);
  const { items, warnings } = await selectItems(workspace, input, now);
  const triaged: Triaged[] = [];
  const dossiers = await gatherDossiers(workspace, items);
  for (const dossier of dossiers) {
    await workspace.pace('Triaging', triaged.length, items.length);
    triaged.push(await settle(dossier, judge));
  }
  const faults = groupBy(triaged, ({ judgeFault }) => judgeFault);
  const obstacles = dossiers.flatMap(({ obstacle }) =>
    obstacle ? `${obstacle.message}. ${obstacle.hint}` : [],
  );
  const ofJudge = [...faults].map(
    ([fault, { length }]) => `on ${plural(length, 'item')}, the judge ${fault}`,
  );
  return { triaged, warnings: [...warnings, ...unique(obstacles), ...ofJudge] };
}
