import { appendFileSync } from 'node:fs';
import type { Workspace } from '../../../shared/engine/workspace';
import { messageOf } from '../../../shared/base/errors';
import { statOf } from '../../../shared/base/paths';
import { oneLine, plural } from '../../../shared/base/text';
import type { Operations } from '../../../shared/commands';
import type { DataOf } from '../../../shared/commands/operation';
import { allFindings } from '../../../shared/backlog/state/finding';
import type { Io } from '../../io';
import { auditSummary, sinceLines } from '../text/since';
import { annotations, jobSummary, MAX_SUMMARY_BYTES } from './github';
import { codeQualityReport } from './gitlab';
import { affectedProblems, auditProblems, checkProblems, LEVELS } from './problems';
import type { Problem, RuleProblem } from './problems';
import { sarifLog } from './sarif';
import { isCertain } from '../../../shared/references/diagnostic';

/** A command's result, as the formats for CI need it. */
interface Result {
  readonly command: string;
  readonly problems: readonly RuleProblem[];
  /** What went wrong with the run as a whole. */
  readonly warnings: readonly Problem[];
  /** The sentences that sum the result up. */
  readonly closing: readonly string[];
}

interface Run {
  readonly format: string;
  readonly exitCode: number;
  readonly workspace: Workspace;
  readonly io: Io;
}

function worstFirst<Some extends Problem>(problems: readonly Some[]): Some[] {
  return problems.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

function acknowledgedLines(count: number): string[] {
  return count > 0 ? [`Passed over ${plural(count, 'acknowledged warning')}.`] : [];
}

function checkResult(data: DataOf<Operations['check']>, workspace: Workspace): Result {
  const problems = checkProblems(data, workspace);
  const unchecked =
    data.unchecked.length > 0 ? `, ${plural(data.unchecked.length, 'file')} not fully checked` : '';
  const checked = `Checked ${plural(data.references, 'reference')} in ${plural(data.checked, 'file')}`;
  const certain = data.broken.filter(isCertain).length;
  const likely = certain < data.broken.length ? `, ${data.broken.length - certain} likely` : '';
  const closing = [
    `${checked}: ${certain} ${data.since ? 'newly ' : ''}broken${likely}${unchecked}.`,
    ...acknowledgedLines(data.acknowledged.length),
    ...sinceLines(data.since),
  ];
  return { command: 'check', problems, warnings: [], closing };
}

async function auditResult(
  data: DataOf<Operations['freshnessAudit']>,
  workspace: Workspace,
): Promise<Result> {
  return {
    command: 'audit',
    problems: await auditProblems(data, workspace),
    warnings: data.warnings.map(({ message, hint }) => ({
      level: 'warning',
      title: 'Freshness Guard',
      message: `${message}. ${hint}`,
      place: null,
    })),
    closing: [
      `${auditSummary(data)}.`,
      ...acknowledgedLines(allFindings(data).filter(({ acknowledged }) => acknowledged).length),
      ...sinceLines(data.since),
      ...(data.failed_on?.length ? [`Failed on: ${data.failed_on.join(', ')}`] : []),
    ],
  };
}

/** Adds to the job's page, when this runs in a workflow. Other commands of the same step may have written there. */
function appendSummary(
  { env, stderr }: Io,
  command: string,
  problems: readonly Problem[],
  closing: readonly string[],
): void {
  const file = env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const room = MAX_SUMMARY_BYTES - (statOf(file)?.size ?? 0);
  try {
    appendFileSync(file, jobSummary(`Freshness Guard: ${command}`, problems, closing, room));
  } catch (error) {
    stderr.write(`warning: the job summary could not be written: ${oneLine(messageOf(error))}\n`);
  }
}

/** The output of each `--format` but `text`. */
export async function renderForCi(key: keyof Operations, data: object, run: Run): Promise<string> {
  const { format, exitCode, workspace, io } = run;
  if (key === 'affected') {
    const problems = affectedProblems((data as DataOf<Operations['affected']>).notes, workspace);
    appendSummary(io, 'affected', problems, [`${plural(problems.length, 'note is', 'notes are')} affected.`]);
    return annotations(problems, []);
  }
  const { command, problems, warnings, closing } =
    key === 'check'
      ? checkResult(data as DataOf<Operations['check']>, workspace)
      : await auditResult(data as DataOf<Operations['freshnessAudit']>, workspace);
  if (format === 'gitlab') return codeQualityReport(worstFirst(problems));
  if (format === 'sarif') {
    const remarks = [...warnings, ...closing.map((message) => ({ level: 'notice', message }) as const)];
    return sarifLog(command, worstFirst(problems), remarks, exitCode !== 2);
  }
  const all = worstFirst([...warnings, ...problems]);
  appendSummary(io, command, all, closing);
  return annotations(all, closing);
}
