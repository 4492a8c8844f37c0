import { inShortForm } from '../../../shared/base/shell';
import { oneLine, plural, printable, shortSha } from '../../../shared/base/text';
import { IMPACT_TITLES } from '../../../shared/backlog/state/wording';
import type { Explanation, Hunk, ExplainedReason } from '../../../shared/backlog/explain/explain';
import { diffLines } from './changes';
import { suggestionLines } from './history';
import { colourOf, paragraphs } from './style';
import type { Style, View } from './style';
import { compareImpact } from '../../../shared/backlog/state/impact';
import { repoTag } from './findings';

function hunkLines(hunk: Hunk, style: Style): string[] {
  const range = `@@ -${hunk.old_start},${hunk.old_lines} +${hunk.new_start},${hunk.new_lines} @@`;
  return [
    ...diffLines([`${range} ${oneLine(hunk.path, 400)}`, ...hunk.lines].join('\n'), style),
    ...(hunk.omitted > 0 ? [style.dim(`(${plural(hunk.omitted, 'more line')})`)] : []),
  ];
}

function causeLines(cause: ExplainedReason, style: Style): string[] {
  const { code, message, sentence, commits, hunks } = cause;
  const more = (count: number, noun: string): string[] =>
    count > 0 ? [style.dim(`and ${plural(count, `more ${noun}`)}`)] : [];
  const details = [
    ...(sentence ? [`${style.dim(`line ${sentence.line}:`)} ${sentence.text}`] : []),
    ...commits.map(
      ({ sha, date, subject }) =>
        `${style.yellow(shortSha(sha))} ${style.dim(date.slice(0, 10))} ${oneLine(subject, 120)}`,
    ),
    ...more(cause.commit_count - commits.length, 'commit'),
    ...(cause.uncommitted ? [style.yellow('Changes that are not committed')] : []),
    ...(cause.reference?.diff
      ? diffLines(cause.reference.diff, style)
      : [
          ...hunks.flatMap((hunk) => hunkLines(hunk, style)),
          ...more(cause.hunk_count - hunks.length, 'hunk'),
        ]),
  ];
  return [
    `${style.bold(oneLine(message, 400))} ${style.dim(`(${code})`)}`,
    ...details.map((line) => `  ${line}`),
  ];
}

export function explainText(
  { finding, reasons, suggestions, choices }: Explanation,
  { style, workspace }: View,
): string {
  const { id, path, title, state, impact, authority_level: authority, fix } = finding;
  const weight = impact === null ? '' : ` (${impact}: ${IMPACT_TITLES[impact]})`;
  return paragraphs(
    [
      style.bold(oneLine(id === path ? title : `${id}  ${title}`, 300)),
      style.dim(oneLine(path, 400) + repoTag(finding.source_repo, workspace.repos.areSeveral)),
      `${colourOf(state, style)(state + weight)}, ${authority}`,
    ],
    // A line that is wrong comes before a reason that only casts doubt.
    ...reasons.toSorted((a, b) => compareImpact(a.impact, b.impact)).map((cause) => causeLines(cause, style)),
    suggestions.length === 0 ? [] : [style.bold('Its work'), ...suggestionLines(suggestions, '  ')],
    fix === null ? [] : [`${style.dim('fix:')} ${printable(inShortForm(fix))}`],
    choices.length === 0
      ? []
      : [
          style.bold('Your choices'),
          ...choices.flatMap(({ choice, when, command }) => [
            `  ${choice.padEnd(8)} ${when}`,
            ...(command === null ? [] : [`           ${style.dim(printable(command))}`]),
          ]),
        ],
  );
}
