import { inShortForm } from '../../../shared/base/shell';
import { oneLine, plural, printable } from '../../../shared/base/text';
import type { GateResult } from '../../../shared/backlog/staleness-gate/staleness-gate';
import type { View } from './style';
import { isCertain } from '../../../shared/references/diagnostic';

const MAX_LISTED = 10;

export function gateText(result: GateResult, { style }: View): string {
  const { state, newer_files: files, refine_exit_code: exitCode, fix } = result;
  const broken = result.broken.filter(isCertain);
  const kind = oneLine(result.kind);
  if (result.resumed) return 'Staleness check: skipped (resume detected)';
  if (state === 'skipped') return `Staleness check: skipped (the ${kind} could not be checked)`;
  if (state === 'current') return `Staleness check: ${kind} is current`;
  const work = oneLine(result.flavor ?? '') || 'the work';
  const lines = [
    style.yellow(
      `STALENESS GATE: ${kind} is ${result.age_hours ?? '?'}h old (threshold: ${result.max_age_hours}h)`,
    ),
    `${plural(files.length, 'source file is', 'source files are')} newer than the ${kind}`,
    ...files.slice(0, MAX_LISTED).map((path) => `  ${oneLine(path, 400)}`),
    ...(files.length > MAX_LISTED ? [`  (and ${files.length - MAX_LISTED} more)`] : []),
    ...(broken.length > 0 ? [`${plural(broken.length, 'reference is', 'references are')} broken`] : []),
    ...broken.slice(0, MAX_LISTED).map(({ line, message }) => `  line ${line}: ${oneLine(message, 400)}`),
  ];
  if (result.refined)
    return [
      ...lines,
      style.green(`Staleness gate satisfied: the ${kind} was refined, and ${work} can start`),
    ].join('\n');
  const ending = exitCode === null ? 'was stopped' : `exited with ${exitCode}`;
  return [
    ...lines,
    ...(exitCode === undefined ? [] : [style.red(`STALENESS GATE FAILURE: the refinement ${ending}`)]),
    `Bring the ${kind} up to date before ${work} starts.${fix === null || broken.length > 0 ? '' : ' If it is right as it is:'}`,
    ...(fix === null ? [] : [`  ${printable(inShortForm(fix))}`]),
  ].join('\n');
}
