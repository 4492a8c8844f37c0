import { relative } from 'node:path';
import { groupBy, unique } from '../../../shared/base/collections';
import { exactLine, oneLine, plural, printable, shortSha, someOf } from '../../../shared/base/text';
import type { CheckReport } from '../../../shared/engine/check-files';
import type { Written } from '../../../shared/commands/operation';
import type { Repaired } from '../../../shared/engine/repair/plan';
import { sinceLines } from './since';
import { paragraphs } from './style';
import type { View } from './style';
import type { Diagnostic } from '../../../shared/references/diagnostic';
import type { CheckData } from '../../../shared/engine/run-check';
import { isCertain, isRepairable, worstFirst, isStatement } from '../../../shared/references/diagnostic';
import { foldedTo } from '../../../shared/backlog/state/wording';
import { explainedText, signalText } from './explained';
import { diffLines } from './changes';

/** How much of a long line is shown to either side of the reference. */
const MARGIN = 40;
/** So many files are listed for what is only likely in them. */
const MAX_LIKELY_FILES = 6;
const MAX_BLOCK_LINES = 12;
const WIDE = /[\u2e80-\ud7a3\uff01-\uff60]|\p{Emoji_Presentation}/gu;

const LEFT_OUT_AS: Partial<Record<string, string>> = {
  record: 'about the past',
  template: 'among templates',
  fixture: 'among test data',
  vendored: 'from other projects',
};

function fileOf({ file, path }: Diagnostic, { workspace: { host } }: View): string {
  return oneLine(host.cwd === null ? path : relative(host.cwd, file), 1000);
}

/** `file:line:column`, from the current folder, which editors and terminals make a link. */
export function locationOf(diagnostic: Diagnostic, view: View): string {
  return `${fileOf(diagnostic, view)}:${diagnostic.line}:${diagnostic.column}`;
}

/** The line, and below it a row of marks under the reference. */
function markedLine(diagnostic: Diagnostic, { style }: View): string[] {
  const { line_text: line, column, text } = diagnostic;
  const colour = isCertain(diagnostic) ? style.red : style.yellow;
  const plain = (piece: string): string => printable(piece).replace(/[\t\r\n]/g, ' ');
  const [before, after] = [line.slice(0, column - 1).trimStart(), line.slice(column - 1 + text.length)];
  const lead = plain(before.length > MARGIN + 10 ? `…${before.slice(-MARGIN)}` : before);
  const tail = plain(after.length > MARGIN + 10 ? `${after.slice(0, MARGIN)}…` : after);
  // Chinese, Japanese and Korean letters, and emoji, take two columns of a terminal.
  const indent = lead.replace(WIDE, '  ').length;
  return [
    `    ${lead}${style.bold(colour(plain(text)))}${tail}`,
    `    ${' '.repeat(indent)}${colour('^'.repeat(text.length))}`,
  ];
}

/** A false or reopened block, with its own words beside the diff of its evidence. */
function statementLines(statement: Diagnostic, view: View): string[] {
  const { style } = view;
  const { message, block = '', diff, removed_by: sha, removed_in: commit } = statement;
  const lines = printable(block).split('\n');
  return [
    `${style.cyan(locationOf(statement, view))}: ${isCertain(statement) ? '' : style.yellow('likely: ')}${exactLine(message, 2000)}`,
    ...lines.slice(0, MAX_BLOCK_LINES).map((line) => `    | ${line}`),
    ...(lines.length > MAX_BLOCK_LINES ? ['    | …'] : []),
    ...(sha !== null && commit
      ? [
          style.dim(
            `    changed by ${shortSha(sha)} ${commit.date.slice(0, 10)} ${oneLine(commit.subject, 80)}`,
          ),
        ]
      : []),
    ...(diff ? diffLines(diff, style).map((line) => `    ${line}`) : []),
  ];
}

export function brokenLines(broken: Diagnostic, view: View): string[] {
  if (isStatement(broken)) return statementLines(broken, view);
  const { style } = view;
  const { message, status, removed_by: sha, removed_in: commit, successor } = broken;
  const when =
    sha === null || !commit
      ? 'changes that are not committed'
      : `${shortSha(sha)} ${commit.date.slice(0, 10)} ${oneLine(commit.subject, 80)}`;
  const hasCause = sha !== null || (status !== 'missing' && broken.code !== 'broken_link');
  return [
    `${style.cyan(locationOf(broken, view))}: ${isCertain(broken) ? '' : style.yellow('likely: ')}${oneLine(message, 400)}`,
    ...markedLine(broken, view),
    ...(hasCause ? [style.dim(`    broken by ${when}`)] : []),
    ...(isCertain(broken) ? [] : broken.signals.map((id) => style.dim(`    ${signalText(id)}`))),
    ...(successor === undefined
      ? []
      : [style.green(`    ${isCertain(broken) ? 'repair' : 'repair --likely'}: ${oneLine(successor, 400)}`)]),
  ];
}

function uncheckedLines(unchecked: CheckReport['unchecked'], { style }: View): string[] {
  return [...groupBy(unchecked, ({ reason }) => reason)].flatMap(([reason, files]) => [
    `${style.yellow('Not fully checked:')} ${oneLine(someOf(files.map(({ path }) => path)), 400)}`,
    `  ${oneLine(`${reason}. ${files[0]?.hint ?? ''}`, 600)}`,
  ]);
}

function shortNameOf(one: Diagnostic): string {
  const text = oneLine(one.text, 60);
  return isStatement(one) ? `"${text}" (${one.status === 'refuted' ? 'false' : 'reopened'})` : text;
}

/** One line for each file, which starts with the place of its first reference. */
function likelyLines(likely: readonly Diagnostic[], view: View): string[] {
  const files = [...groupBy(likely, ({ path }) => path).values()];
  const shown = foldedTo(files.length, MAX_LIKELY_FILES);
  const lines = files.slice(0, shown).map((own) => {
    const texts = someOf(unique(own.map(shortNameOf)), 2);
    const [first] = own as [Diagnostic];
    return `${view.style.cyan(`${fileOf(first, view)}:${first.line}`)}: ${view.style.yellow(`${own.length} likely`)}: ${texts}`;
  });
  return shown < files.length ? [...lines, `and ${plural(files.length - shown, 'more file')}`] : lines;
}

function verdictOn({ checked, broken, acknowledged, unchecked, since }: CheckData, { style }: View): string {
  const certain = broken.filter(isCertain);
  const likely = broken.filter((one) => !isCertain(one));
  const inFiles = (some: readonly Diagnostic[]): string =>
    `in ${plural(new Set(some.map(({ path }) => path)).size, 'file')}`;
  const doubts =
    likely.length > 0
      ? ` ${likely.length} ${likely.length === 1 ? 'is' : 'are'} likely, ${inFiles(likely)}.`
      : '';
  if (certain.length > 0)
    return (
      style.red(`${plural(certain.length, 'broken reference')} ${inFiles(certain)}.`) +
      style.yellow(doubts.replace(/\d+/, '$& more'))
    );
  if (likely.length > 0) return style.yellow(`No reference is certainly broken.${doubts}`);
  if (unchecked.length > 0)
    return style.yellow('Nothing broken was found, but not everything could be checked.');
  if (checked === 0) return style.green('There is no live Markdown to check.');
  return style.green(`Nothing is ${since || acknowledged.length > 0 ? 'newly ' : ''}broken.`);
}

function nextSteps({ broken, acknowledged }: CheckData, isInFull: boolean): string[] {
  const repairable = broken.filter(isRepairable).length;
  const left = broken.filter(
    (one) => !isRepairable(one) && !isStatement(one) && (isInFull || isCertain(one)),
  ).length;
  return [
    acknowledged.length > 0 &&
      `Passed over ${plural(acknowledged.length, 'acknowledged reference')}; obsx repair lists what is left.`,
    repairable > 0 && `To repair the ${repairable} that moved: obsx repair --allow-write`,
    left > 0 &&
      `Edit ${repairable > 0 ? 'the other lines' : 'these lines'}, or keep a mention that is meant: obsx repair FILE --keep TEXT --allow-write`,
    broken.some(isStatement) &&
      'To settle the false and reopened blocks: obsx review, or obsx review --interactive --allow-write',
    !isInFull &&
      !broken.every(isCertain) &&
      'To read what is likely, and why it is in doubt: obsx check --all',
  ].filter((line) => line !== false);
}

/** Says how far "nothing is broken" goes: most wrong lines name nothing that is gone. */
function coverageLines({ coverage: { blocks, unreviewed, reopened } }: CheckData): string[] {
  if (blocks === 0) return [];
  const reviewed = `${blocks - unreviewed - reopened} of ${plural(blocks, 'block')}`;
  const rest = unreviewed > 0 ? ' Only a reader can tell whether the rest is true: obsx review' : '';
  return [`Reviewed in the agents' files: ${reviewed}.${rest}`];
}

export function checkText(data: CheckData, view: View): string {
  if (data.explained) return explainedText(data, view);
  const { checked, references, broken, unchecked, skipped, since } = data;
  // What fails the check is always shown in full.
  const isInFull = !!view.input.all || data.fail_on === 'likely';
  const sorted = worstFirst(broken);
  const reasons = [...groupBy(skipped, ({ reason }) => reason)].map(
    ([reason, files]) => `${files.length} ${LEFT_OUT_AS[reason] ?? reason}`,
  );
  return paragraphs(
    ...sorted.filter((one) => isInFull || isCertain(one)).map((one) => brokenLines(one, view)),
    isInFull
      ? []
      : likelyLines(
          sorted.filter((one) => !isCertain(one)),
          view,
        ),
    uncheckedLines(unchecked, view),
    [
      view.style.bold(verdictOn(data, view)),
      `Checked ${plural(references, 'reference')} in ${plural(checked, 'file')}.${skipped.length > 0 ? ` Left out ${plural(skipped.length, 'file')} (${reasons.join(', ')}).` : ''}`,
      ...sinceLines(since),
      ...nextSteps(data, isInFull),
      ...coverageLines(data),
    ],
  );
}

export function repairText(
  { repaired, left, kept, unchecked, dry_run: isDry }: Repaired & Partial<Written>,
  view: View,
): string {
  const row = (one: Diagnostic, what: string): string =>
    `  ${view.style.cyan(locationOf(one, view))}: ${oneLine(what, 600)}`;
  const shown = worstFirst(left).slice(0, 20);
  const done = view.input.keep
    ? [`${isDry ? 'Would keep' : 'Kept'} ${plural(kept.length, 'mention')}`]
    : [
        repaired.length > 0
          ? `${isDry ? 'Would repair' : 'Repaired'} ${plural(repaired.length, 'reference')}`
          : 'There is nothing to repair',
        ...repaired.map((one) =>
          row(
            one,
            `${one.text} → ${one.successor}${one.label ? `, and its label → ${one.label.successor}` : ''}`,
          ),
        ),
      ];
  return paragraphs(
    done,
    left.length === 0
      ? []
      : [
          `${plural(left.length, 'broken reference is', 'broken references are')} left`,
          ...shown.map((one) => row(one, one.message)),
          ...(left.length > shown.length ? [`  and ${left.length - shown.length} more: obsx check`] : []),
        ],
    uncheckedLines(unchecked, view),
  );
}
