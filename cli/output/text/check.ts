import { relative } from 'node:path';
import { groupBy } from '../../../shared/base/collections';
import { oneLine, plural, printable, shortSha, someOf } from '../../../shared/base/text';
import type { CheckData } from '../../../shared/commands/check';
import type { CheckReport } from '../../../shared/engine/check-files';
import type { Written } from '../../../shared/commands/operation';
import type { Repaired } from '../../../shared/engine/repair/plan';
import { isAgentFile } from '../../../shared/document/genre/paths';
import { sinceLines } from './since';
import { paragraphs } from './style';
import type { View } from './style';
import type { Diagnostic } from '../../../shared/references/diagnostic';

/** How much of a long line is shown to either side of the reference. */
const MARGIN = 40;
const WIDE = /[\u2e80-\ud7a3\uff01-\uff60]|\p{Emoji_Presentation}/gu;

const LEFT_OUT_AS: Partial<Record<string, string>> = {
  record: 'about the past',
  template: 'among templates',
  fixture: 'among test data',
  vendored: 'from other projects',
};

/** `file:line:column`, from the current folder, which editors and terminals make a link. */
export function locationOf({ file, path, line, column }: Diagnostic, { workspace }: View): string {
  const { cwd } = workspace.host;
  return `${oneLine(cwd === null ? path : relative(cwd, file), 1000)}:${line}:${column}`;
}

/** The line, and below it a row of marks under the reference. */
function markedLine({ line_text: line, column, text }: Diagnostic, { style }: View): string[] {
  const plain = (piece: string): string => printable(piece).replace(/[\t\r\n]/g, ' ');
  const [before, after] = [line.slice(0, column - 1).trimStart(), line.slice(column - 1 + text.length)];
  const lead = plain(before.length > MARGIN + 10 ? `…${before.slice(-MARGIN)}` : before);
  const tail = plain(after.length > MARGIN + 10 ? `${after.slice(0, MARGIN)}…` : after);
  // Chinese, Japanese and Korean letters, and emoji, take two columns of a terminal.
  const indent = lead.replace(WIDE, '  ').length;
  return [
    `    ${lead}${style.bold(style.red(plain(text)))}${tail}`,
    `    ${' '.repeat(indent)}${style.red('^'.repeat(text.length))}`,
  ];
}

export function brokenLines(broken: Diagnostic, view: View): string[] {
  const { style } = view;
  const { message, status, removed_by: sha, removed_in: commit, successor } = broken;
  const when =
    sha === null || !commit
      ? 'changes that are not committed'
      : `${shortSha(sha)} ${commit.date.slice(0, 10)} ${oneLine(commit.subject, 80)}`;
  const hasCause = sha !== null || (status !== 'missing' && broken.code !== 'broken_link');
  return [
    `${style.cyan(locationOf(broken, view))}: ${oneLine(message, 400)}`,
    ...markedLine(broken, view),
    ...(hasCause ? [style.dim(`    broken by ${when}`)] : []),
    ...(successor === undefined ? [] : [style.green(`    repair: ${oneLine(successor, 400)}`)]),
  ];
}

/** Agents act on their own instructions before anything else, so those come first. */
export function agentsFirst(broken: readonly Diagnostic[]): Diagnostic[] {
  return broken.toSorted((a, b) => Number(isAgentFile(b.path)) - Number(isAgentFile(a.path)));
}

function uncheckedLines(unchecked: CheckReport['unchecked'], { style }: View): string[] {
  return [...groupBy(unchecked, ({ reason }) => reason)].flatMap(([reason, files]) => [
    `${style.yellow('Not fully checked:')} ${oneLine(someOf(files.map(({ path }) => path)), 400)}`,
    `  ${oneLine(`${reason}. ${files[0]?.hint ?? ''}`, 600)}`,
  ]);
}

export function checkText(
  { checked, references, broken, acknowledged, unchecked, skipped, since }: CheckData,
  view: View,
): string {
  const { style } = view;
  const repairable = broken.filter(({ successor }) => successor !== undefined).length;
  const reasons = [...groupBy(skipped, ({ reason }) => reason)].map(
    ([reason, files]) => `${files.length} ${LEFT_OUT_AS[reason] ?? reason}`,
  );
  const fileCount = new Set(broken.map(({ path }) => path)).size;
  const verdict =
    broken.length > 0
      ? style.red(`${plural(broken.length, 'broken reference')} in ${plural(fileCount, 'file')}.`)
      : unchecked.length > 0
        ? style.yellow('Nothing broken was found, but not everything could be checked.')
        : style.green(
            checked === 0
              ? 'There is no live Markdown to check.'
              : `Nothing is ${since || acknowledged.length > 0 ? 'newly ' : ''}broken.`,
          );
  return paragraphs(
    ...agentsFirst(broken).map((one) => brokenLines(one, view)),
    uncheckedLines(unchecked, view),
    [
      style.bold(verdict),
      `Checked ${plural(references, 'reference')} in ${plural(checked, 'file')}.${skipped.length > 0 ? ` Left out ${plural(skipped.length, 'file')} (${reasons.join(', ')}).` : ''}`,
      ...sinceLines(since),
      ...(acknowledged.length > 0
        ? [
            `Passed over ${plural(acknowledged.length, 'acknowledged reference')}; obsx repair lists what is left.`,
          ]
        : []),
      ...(repairable > 0 ? [`To repair the ${repairable} that moved: obsx repair --allow-write`] : []),
      ...(broken.length > repairable
        ? [
            `Edit ${repairable > 0 ? 'the other lines' : 'these lines'}, or keep a mention that is meant: obsx repair FILE --keep TEXT --allow-write`,
          ]
        : []),
    ],
  );
}

export function repairText(
  { repaired, left, kept, unchecked, dry_run: isDry }: Repaired & Partial<Written>,
  view: View,
): string {
  const row = (one: Diagnostic, what: string): string =>
    `  ${view.style.cyan(locationOf(one, view))}: ${oneLine(what, 600)}`;
  const shown = agentsFirst(left).slice(0, 20);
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
