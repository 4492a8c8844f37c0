import { groupBy } from '../../../shared/base/collections';
import { oneLine, plural, printable, shortSha } from '../../../shared/base/text';
import type { Written } from '../../../shared/commands/operation';
import type { EvidenceReport, Found } from '../../../shared/backlog/find-evidence/find-evidence';
import type { GateAnswer } from '../../../shared/backlog/writing/completion';
import { HOW, suggestionLine } from '../../../shared/backlog/evidence/wording';
import type { Reaped } from '../../../shared/backlog/triage/reap';
import { VERDICTS } from '../../../shared/backlog/state/triage';
import type { TriageVerdict } from '../../../shared/backlog/triage/triage';
import { paragraphs } from './style';
import type { View } from './style';
import { repoTag } from './findings';
import type { Suggestion } from '../../../shared/backlog/state/suggestion';

export function gateAnswerText(
  { allowed, evidence, tie, reason, hint, warnings }: GateAnswer,
  { style }: View,
): string {
  const isClean = evidence === 'verified' && tie !== 'none' && warnings.length === 0;
  const answer = !allowed
    ? style.red('Refused')
    : isClean
      ? style.green('Allowed')
      : style.yellow('Allowed, with a warning');
  const details = `evidence: ${evidence}${tie === null ? '' : `, tie: ${tie}`}`;
  return `${answer}: ${printable(reason)} (${details})\n${printable(hint ?? '')}`;
}

export function suggestionLines(suggestions: readonly Suggestion[], indent: string): string[] {
  return suggestions.map(
    (one) => `${indent}${one.probable ? 'probably done in' : 'perhaps done in'} ${suggestionLine(one)}`,
  );
}

function itemLine(
  { id, title, source_repo: repo }: Pick<TriageVerdict, 'id' | 'title' | 'source_repo'>,
  { workspace }: View,
): string {
  return `  ${oneLine(id, 120)}  ${oneLine(title, 100)}${repoTag(repo, workspace.repos.areSeveral)}`;
}

function foundLines(found: Found, view: View): string[] {
  const { style } = view;
  const branch =
    found.source_branch === null ? '' : `; on ${oneLine(found.source_branch, 80)}, which has not landed`;
  const replaces = found.replaces === null ? '' : `; replaces ${oneLine(found.replaces, 40)}`;
  const commit = `${style.cyan(shortSha(found.source_commit))} ${oneLine(found.subject, 120)}`;
  return [itemLine(found, view), `    ${commit} ${style.dim(`(${HOW[found.how]}${branch}${replaces})`)}`];
}

export function evidenceText({ found, not_found: missed }: EvidenceReport, view: View): string {
  const { style, workspace } = view;
  const total = found.length + missed.length;
  if (total === 0) return 'No unproven note to find evidence for';
  const tail = `--allow-write ${workspace.host.commandFlags ?? ''}`.trim();
  const instead = [
    'Give the commit yourself, or archive work that has no code:',
    `  obsx backlog update NOTE --source-commit SHA ${tail}`,
    `  obsx backlog update NOTE --status archived ${tail}`,
  ];
  return paragraphs(
    [
      style.bold(`Found evidence for ${found.length} of ${plural(total, 'note')}`),
      ...found.flatMap((one) => foundLines(one, view)),
    ],
    ...[...groupBy(missed, ({ reason }) => reason)].map(([reason, notes]) => [
      `${style.yellow(`Not found (${notes.length}):`)} ${oneLine(reason, 400)}`,
      ...notes.flatMap((note) => [itemLine(note, view), ...suggestionLines(note.suggestions, '    ')]),
    ]),
    missed.length > 0 ? instead : [],
  );
}

function verdictLines(one: TriageVerdict, view: View): string[] {
  const { style } = view;
  const by = one.decided_by === 'judge' ? 'the judge: ' : '';
  return [
    itemLine(one, view),
    style.dim(`    ${by}${oneLine(one.reason, 600)}`),
    ...suggestionLines(one.verdict === 'fresh' ? one.suggestions : [], '    '),
  ];
}

export function triageText({ verdicts }: { verdicts: readonly TriageVerdict[] }, view: View): string {
  const { style } = view;
  if (verdicts.length === 0) return 'No idle open item';
  const groups = groupBy(verdicts, ({ verdict }) => verdict);
  const isClosable = verdicts.some(({ verdict }) => verdict !== 'fresh');
  return paragraphs(
    ...VERDICTS.map((verdict) => {
      const group = groups.get(verdict);
      return group
        ? [
            style.bold(`${verdict === 'fresh' ? 'keep' : verdict} (${group.length})`),
            ...group.flatMap((one) => verdictLines(one, view)),
          ]
        : [];
    }),
    isClosable ? ['To close them, run reap in place of triage, with --allow-write.'] : [],
  );
}

export function reapText(data: Reaped & Partial<Written>, view: View): string {
  const { style } = view;
  const { verdicts, closed, skipped } = data;
  const count = `${closed.length} of ${plural(verdicts.length, 'idle item')}`;
  return paragraphs(
    [style.bold(`${data.dry_run ? 'Would close' : 'Closed'} ${count}`)],
    ...[...groupBy(closed, ({ status }) => status)].map(([status, group]) => [
      `As ${status}:`,
      ...group.flatMap((one) => verdictLines(one, view)),
    ]),
    skipped.map(({ id, reason }) => `${style.yellow('Left open:')} ${oneLine(`${id}: ${reason}`, 400)}`),
  );
}
