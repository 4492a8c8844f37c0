import { groupBy } from '../../../shared/base/collections';
import { shellQuote } from '../../../shared/base/shell';
import { exactLine, oneLine, plural, someOf } from '../../../shared/base/text';
import type { Written } from '../../../shared/commands/operation';
import type { ReviewData } from '../../../shared/commands/review';
import { briefOf } from '../../../shared/engine/review/brief';
import type { Queue } from '../../../shared/engine/review/queue';
import type { Recording, RejectedRow } from '../../../shared/engine/review/record';
import type { Coverage } from '../../../shared/references/coverage';
import { REVIEWS_FOLDER } from '../../../shared/review/store';
import { paragraphs } from './style';
import type { View } from './style';

const MAX_REJECTIONS = 50;

function commandOf({ input, workspace }: View, more: readonly string[] = []): string {
  const words = [...((input.paths as string[] | undefined) ?? []), ...more].map(shellQuote);
  const { host, vault, repos } = workspace;
  // Where the current repo stands in for a vault, the command finds it again by itself.
  const standIn = vault.root === repos.current?.root ? `--vault ${shellQuote(vault.root)}` : '';
  const flags = host.commandFlags?.replace(standIn, '').trim();
  return ['obsx review', ...words, flags].filter(Boolean).join(' ');
}

function coverageLine({ blocks, ...counts }: Coverage): string {
  const parts = Object.entries(counts).flatMap(([state, count]) => (count > 0 ? `${count} ${state}` : []));
  return `${plural(blocks, 'block')}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}`;
}

function queueText(queue: Queue, view: View): string {
  const { blocks, coverage, left, unchecked } = queue;
  const { input, style } = view;
  const warnings = [...groupBy(unchecked, ({ reason, hint = '' }) => `${reason}. ${hint}`)].map(
    ([text, files]) =>
      `${style.yellow('warning:')} ${oneLine(`${someOf(files.map(({ path }) => path))}: ${text}`, 600)}`,
  );
  const since = typeof input.since === 'string' ? ['--since', input.since] : [];
  if (blocks.length + left === 0) {
    const nothing =
      since.length > 0 ? 'The change calls no block into question.' : 'Nothing is left to review.';
    return paragraphs(warnings, [`${nothing} ${coverageLine(coverage)}.`]);
  }
  if (blocks.length === 0)
    return paragraphs(warnings, [
      `${plural(left, 'block waits', 'blocks wait')}. ${coverageLine(coverage)}.`,
    ]);
  const next =
    left > 0 ? `${plural(left, 'more block waits', 'more blocks wait')}. Record these, and` : 'Then';
  return paragraphs(
    warnings,
    [briefOf(queue, commandOf(view))],
    [
      `Listed: ${blocks.length}. In all, ${coverageLine(coverage)}.`,
      // Each further run would give the next few blocks that are like the change, and so never end.
      since.length > 0 && left === 0
        ? 'That is all that the change calls into question.'
        : `${next} run ${commandOf(view, since)} again, until only false blocks that you leave are listed.`,
    ],
  );
}

function rejectionLine({ row, id, path, line, reason }: RejectedRow, { style }: View): string {
  const place = id ?? (path === undefined ? undefined : `${path}${line === undefined ? '' : `:${line}`}`);
  return `${style.red('rejected')} row ${row}${place ? ` (${place})` : ''}: ${exactLine(reason, 6000)}`;
}

/** How much each glob and search matches, so that a reader can see that it was the one meant. Each is named once. */
function matchLines(recorded: Recording['recorded']): string[] {
  const counts = new Map(
    recorded.flatMap(({ matches = [] }) => matches.map(({ evidence, count }) => [evidence, count] as const)),
  );
  return [
    ...[...counts].map(([evidence, count]) => `${evidence} matches ${count === 0 ? 'nothing' : count}`),
    ...([...counts.values()].includes(0) ? ['To match nothing is right only to show an absence.'] : []),
  ];
}

function recordingText(
  { recorded, rejected, warnings = [], dry_run: isDry }: Recording & Partial<Written>,
  view: View,
): string {
  const counts = [...groupBy(recorded, ({ verdict }) => verdict)].map(
    ([verdict, { length }]) => `${length} ${verdict}`,
  );
  const summary = `${isDry ? 'Would record' : 'Recorded'} ${plural(recorded.length, 'block')}${counts.length > 0 ? ` (${counts.join(', ')})` : ''}`;
  return paragraphs(
    matchLines(recorded).map((line) => view.style.dim(line)),
    warnings.map((warning) => `${view.style.yellow('warning:')} ${exactLine(warning, 2000)}`),
    [
      ...rejected.slice(0, MAX_REJECTIONS).map((row) => rejectionLine(row, view)),
      ...(rejected.length > MAX_REJECTIONS
        ? [`and ${plural(rejected.length - MAX_REJECTIONS, 'more row')}`]
        : []),
    ],
    [
      `${summary}${rejected.length > 0 ? `, and rejected ${plural(rejected.length, 'row')}` : ''}.`,
      ...(recorded.length === 0
        ? []
        : isDry
          ? [`${view.style.yellow('[dry-run]')} Nothing was written. Add --allow-write.`]
          : [`${REVIEWS_FOLDER}/ belongs in your next commit. ${commandOf(view)} shows what is left.`]),
    ],
  );
}

export function reviewText(data: ReviewData & Partial<Written>, view: View): string {
  if ('blocks' in data) return queueText(data, view);
  if ('recorded' in data) return recordingText(data, view);
  const counts = `${plural(data.cleared, 'verdict')}, and ${data.dry_run ? 'keep' : 'kept'} ${data.kept}.`;
  return data.dry_run ? `Would clear ${counts} Add --allow-write.` : `Cleared ${counts}`;
}
