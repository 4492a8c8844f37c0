import { codeSpan, oneLine, plural, printable } from '../../../shared/base/text';
import { LEVELS } from './problems';
import type { Problem } from './problems';

/** GitHub shows this many annotations of each level for one step, and drops the rest without a word. */
const SHOWN_PER_LEVEL = 10;
/** GitHub refuses a step's whole summary when it is over 1 MiB. This leaves room for the last line. */
export const MAX_SUMMARY_BYTES = 1024 * 1024 - 1024;

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string =>
  escapeData(printable(text)).replace(/[:,]/g, encodeURIComponent);

function annotation({ level, title, message, place }: Problem): string {
  const inRepo = place?.isInRepo ? place : null;
  const properties = Object.entries({
    file: inRepo?.path,
    line: inRepo?.line,
    col: inRepo?.columns?.start,
    endColumn: inRepo?.columns && inRepo.columns.end - 1,
    title,
  }).flatMap(([key, value]) => (value === undefined ? [] : `${key}=${escapeProperty(String(value))}`));
  const text = place && !inRepo ? `${locationOf(place)}: ${message}` : message;
  return `::${level} ${properties.join(',')}::${escapeData(oneLine(text, 1000))}`;
}

function locationOf({ path, line }: NonNullable<Problem['place']>): string {
  return line === undefined ? path : `${path}:${line}`;
}

/** A line for the log. The runner takes `##[` for the start of a command wherever it stands. */
function logLine(text: string): string {
  return oneLine(text, 1000).replaceAll('##[', '## [');
}

/** One workflow command for each problem, and then some closing sentences for the log. */
export function annotations(problems: readonly Problem[], closing: readonly string[]): string {
  const hidden = LEVELS.map((level) => problems.filter((problem) => problem.level === level).length)
    .map((count) => Math.max(0, count - SHOWN_PER_LEVEL))
    .reduce((sum, count) => sum + count);
  const overflow = `GitHub shows ten annotations of a kind. The other ${hidden} are in this log and in the job summary.`;
  return [...problems.map(annotation), ...closing.map(logLine), ...(hidden > 0 ? [overflow] : [])].join('\n');
}

/** Keeps Markdown from reading a user's text as a tag, a link, emphasis or a formula. */
function markdownText(text: string): string {
  return oneLine(text, 1000)
    .replace(/[\\`*_[\]|~$#@]|:(?=\S)|(?<=www)\./gi, '\\$&')
    .replace(/[&<>]/g, (character) => `&${{ '&': 'amp', '<': 'lt' }[character] ?? 'gt'};`);
}

/** The Markdown for the job's page: every problem, as far as `room` bytes allow, and a count of any others. */
export function jobSummary(
  heading: string,
  problems: readonly Problem[],
  closing: readonly string[],
  room = MAX_SUMMARY_BYTES,
): string {
  let summary = `## ${heading}\n\n${closing.map((line) => `${markdownText(line)}\n\n`).join('')}`;
  let left = room - Buffer.byteLength(summary);
  for (const [index, { level, place, message }] of problems.entries()) {
    const item = `- **${level}** ${place ? `${codeSpan(locationOf(place))}: ` : ''}${markdownText(message)}\n`;
    left -= Buffer.byteLength(item);
    if (left < 0)
      return `${summary}\nThe log has ${plural(problems.length - index, 'more line')}, for which there is no room here.\n\n`;
    summary += item;
  }
  return `${summary}\n`;
}
