import { groupBy, unique } from '../../base/collections';
import { GuardError } from '../../base/errors';
import { compareText, oneLine, plural } from '../../base/text';
import type { Assessment } from '../../audit/assessment';
import { judgeNotes } from '../../audit/judge';
import type { Workspace } from '../../audit/workspace';
import type { Suggestion } from '../../evidence/suggestions';
import { GitFailure, orFailure } from '../../git/git';
import type { Repo } from '../../git/repo';
import { findNotes } from '../common/find-note';
import { gatherDossiers } from './dossiers';
import { askJudge } from './outside-judge';
import type { Judge } from './outside-judge';
import { decide } from './decide';
import type { Decision, Dossier } from './decide';

export interface TriageInput {
  readonly ids?: readonly string[];
  readonly idle_days?: number;
  readonly judge?: string;
  readonly judge_timeout?: number;
}

export interface TriageVerdict extends Decision {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  /** For `already-done`: the commit that names the item, if there is one. */
  readonly source_commit: string | null;
  /** The HEAD that was judged. */
  readonly head: string | null;
  readonly decided_by: 'rules' | 'judge';
  readonly idle_days: number | null;
  /** Commits that may have done the work. They close nothing. */
  readonly suggestions: readonly Suggestion[];
}

export interface Triaged {
  readonly assessment: Assessment;
  /** The repo of `source_commit`, or else of `head`. */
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
  throw new GuardError(
    'UsageError',
    '--judge needs a command line to run',
    'See obsx creation triage --help.',
  );
}

/** A note that is asked for by name is taken however young it is. One whose age is not known counts as idle. */
async function selectItems(
  workspace: Workspace,
  { ids = [], idle_days: idleDays = IDLE_DAYS }: TriageInput,
  now: Date,
): Promise<{ items: Assessment[]; warnings: string[] }> {
  const named = ids.length > 0 ? await findNotes(workspace, ids) : null;
  const notes = named ?? (await workspace.notes.all(workspace.scope)).filter(({ stage }) => stage === 'open');
  const { assessments } = await judgeNotes(workspace, now, notes);
  const isOpen = ({ note, finding }: Assessment): boolean =>
    note.stage === 'open' && finding.state !== 'deprecated';
  const items = assessments
    .filter((one) => isOpen(one) && (named !== null || (one.finding.age_days ?? Infinity) >= idleDays))
    .sort((a, b) => compareText(a.note.id, b.note.id));
  const closed = named ? assessments.filter((one) => !isOpen(one)) : [];
  return { items, warnings: closed.map(({ note }) => `${oneLine(note.id)} was left alone: it is not open`) };
}

async function headOf(repo: Repo | null): Promise<string | null> {
  const refs = repo && (await orFailure(repo.refs()));
  return refs instanceof GitFailure ? null : (refs?.head ?? null);
}

async function settle(dossier: Dossier, judge: Judge | null): Promise<Triaged> {
  const { assessment, commits, doneWhen, bar } = dossier;
  const { note, facts, finding } = assessment;
  const [match] = commits;
  const [workTree] = doneWhen.flatMap((one) => (one.state === 'present' ? one.repo : []));
  const repo = match?.repo ?? facts.placement.repo ?? workTree ?? null;
  const head = await headOf(repo);
  const ruled = decide(dossier);
  const answer =
    judge && ruled.verdict === 'fresh' && bar === null ? await askJudge(judge, dossier, head) : null;
  const decision =
    typeof answer === 'string'
      ? { ...ruled, reason: `the judge ${answer}; ${ruled.reason}` }
      : (answer ?? ruled);
  const verdict: TriageVerdict = {
    id: note.id,
    path: note.path,
    title: note.title,
    ...decision,
    source_commit: decision.verdict === 'already-done' ? (match?.commit.sha ?? null) : null,
    head,
    decided_by: decision === answer ? 'judge' : 'rules',
    idle_days: finding.age_days,
    suggestions: decision.verdict === 'fresh' ? dossier.suggestions : [],
  };
  return { assessment, repo, verdict, judgeFault: typeof answer === 'string' ? answer : null };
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
