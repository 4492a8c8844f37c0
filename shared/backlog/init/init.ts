import { writingFlags } from '../audit/fix-text';
import { audit } from '../audit/report';
import type { Workspace } from '../../engine/workspace';
import { pathWithin } from '../../base/paths';
import { shellQuote } from '../../base/shell';
import { plural } from '../../base/text';
import { isWarning } from '../state/acknowledged';
import type { Change } from '../../vault/vault';
import { checkFiles } from '../../engine/check-files';
import { planEvidence } from '../find-evidence/find-evidence';
import { proposeSettings } from './propose';
import type { Proposal } from './propose';
import { isRepairable } from '../../references/diagnostic';
import { openPlanned } from '../writing/planned';

export interface NextStep {
  /** The name of the operation, and the command line that runs it. */
  readonly operation: 'find-evidence' | 'repair' | 'acknowledge' | 'check';
  readonly command: string;
  /** How many items, references or files it would settle, and the same in words. */
  readonly count: number;
  readonly settles: string;
}

export interface Initialised extends Proposal {
  readonly next: readonly NextStep[];
}

/** The settings hold the repos, and they mark the folder as a vault, so that a command inside it needs no `--vault`. */
function flagsAfterInit({
  host: { cwd, repos = [], commandFlags = '' },
  vault: { root },
}: Workspace): string {
  const isInside = cwd !== null && pathWithin(root, cwd) !== null;
  const needless = repos.map((flag) => `--repo ${shellQuote(flag)}`);
  if (isInside) needless.push(`--vault ${shellQuote(root)}`);
  return needless.reduce((flags, flag) => flags.replace(flag, '').trim(), commandFlags);
}

/** The commands that lead from today's warnings to none, with what each would do under the new settings. */
async function nextSteps(workspace: Workspace, now: Date): Promise<NextStep[]> {
  const { assessments, report } = await audit(workspace, now, { withoutFixes: true });
  const proved = report.unproven.length > 0 ? (await planEvidence(workspace, [], now)).data.found : [];
  const { files, report: checked } = await checkFiles(workspace);
  const movedCount = checked.broken.filter(isRepairable).length;
  const left = new Set([
    ...assessments.flatMap(({ finding }) =>
      isWarning(finding) && !finding.acknowledged ? finding.path : [],
    ),
    ...files.flatMap(({ note, broken }) =>
      broken.some((one) => !isRepairable(one) && !one.acknowledged) ? note.path : [],
    ),
  ]);
  for (const { path } of proved) left.delete(path);

  const step = (operation: NextStep['operation'], count: number, settles: string): NextStep[] =>
    count === 0
      ? []
      : [{ operation, command: `obsx ${operation} ${writingFlags(workspace)}`, count, settles }];
  const unproven = plural(report.unproven.length, 'done item');
  const broken = plural(checked.broken.length, 'broken reference');
  return [
    ...step(
      'find-evidence',
      proved.length,
      `finds the commit for ${proved.length} of ${unproven} with no evidence`,
    ),
    ...step('repair', movedCount, `repairs ${movedCount} of ${broken}`),
    ...step(
      'acknowledge',
      // Notes that have not been held against any code yet need a repo first.
      report.repos.length > 0 ? left.size : 0,
      `records the warnings that are left, on up to ${plural(left.size, 'file')}, as known`,
    ),
    {
      operation: 'check',
      command: `obsx check ${workspace.host.commandFlags ?? ''}`.trimEnd(),
      count: 0,
      settles: 'then fails only when a reference breaks; run it in CI',
    },
  ];
}

export async function planInit(
  workspace: Workspace,
  now: Date,
): Promise<{ data: Initialised; plan: Change[] }> {
  const { proposal, plan } = await proposeSettings(workspace);
  const planned = await openPlanned(workspace, plan, {
    include: [],
    repos: [],
    commandFlags: plan.length > 0 ? flagsAfterInit(workspace) : workspace.host.commandFlags,
  });
  const next = await nextSteps(planned, now);
  return { data: { ...proposal, next }, plan };
}
