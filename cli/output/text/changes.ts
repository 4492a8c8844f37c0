import { unique } from '../../../shared/base/collections';
import { plural, printable } from '../../../shared/base/text';
import type { Written } from '../../../shared/commands/operation';
import { EVENTS_FOLDER } from '../../../shared/backlog/writing/events';
import type { Style } from './style';

export function diffLines(diff: string, style: Style): string[] {
  const colours: Record<string, (text: string) => string> = {
    '+': style.green,
    '-': style.red,
    '@': style.cyan,
  };
  return printable(diff)
    .trimEnd()
    .split('\n')
    .map((line) =>
      (/^(?:---|\+\+\+) [ab/]/.test(line) ? style.bold : (colours[line.charAt(0)] ?? String))(line),
    );
}

/** A dry run's diff, or what was written. */
export function changeLines({ dry_run: isDry, changes }: Written, style: Style): string[] {
  const shown = changes.filter(({ path }) => !path.startsWith(EVENTS_FOLDER));
  if (!isDry) {
    const written = unique(shown.map(({ path }) => printable(path)));
    const paths = written.length > 8 ? [plural(written.length, 'file')] : written;
    return changes.length > 0
      ? paths.map((path) => style.dim(`Wrote ${path}`))
      : [style.dim('Nothing to write')];
  }
  if (changes.length === 0) return [`${style.yellow('[dry-run]')} Nothing to write`];
  return [
    `${style.yellow('[dry-run]')} Nothing was written. With --allow-write:`,
    ...shown.flatMap(({ diff }) => diffLines(diff, style)),
    ...(shown.length < changes.length ? [style.dim(`and the event log in ${EVENTS_FOLDER}/`)] : []),
  ];
}
