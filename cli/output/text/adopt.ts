import { groupBy } from '../../../shared/base/collections';
import { oneLine, plural, printable, someOf } from '../../../shared/base/text';
import type { Acknowledged } from '../../../shared/backlog/acknowledge/acknowledge';
import type { Initialised } from '../../../shared/backlog/init/init';
import type { Written } from '../../../shared/commands/operation';
import { STATES } from '../../../shared/backlog/state/finding';
import { changeLines } from './changes';
import { paragraphs, table } from './style';
import type { Style, View } from './style';

function indented(rows: readonly (readonly string[])[]): string[] {
  return table(rows).map((row) => `  ${row}`);
}

function repoLines({ repos, projects_without_repo: projects }: Initialised, style: Style): string[] {
  const rows = repos.map(({ name, path, from }) => [
    oneLine(name, 80),
    oneLine(path, 400),
    from === 'flag' ? 'from --repo' : 'named like a project',
  ]);
  const missing = `No repo was found for ${oneLine(someOf(projects, 8), 400)}. Give each with: obsx init --repo NAME=PATH`;
  return [
    ...(rows.length > 0 ? [style.bold('Repos'), ...indented(rows)] : []),
    ...(projects.length > 0 ? [`${style.yellow('warning:')} ${missing}`] : []),
  ];
}

/** It shows its own changes, so that it can end with the next commands. */
export function initText(data: Initialised & Partial<Written>, { style }: View): string {
  const { found, open_statuses: statuses, next, dry_run: isDry = false, changes = [] } = data;
  const rows = found.map(({ layout, kind, count, globs }) => [
    plural(count, kind),
    layout,
    oneLine(someOf(globs), 120),
  ]);
  const words = statuses.map(({ word, count }) => `${oneLine(word, 30)} (${count})`);
  const first =
    isDry && changes.length > 0 ? [['The same, with --allow-write', 'writes these settings']] : [];
  return paragraphs(
    rows.length > 0
      ? [style.bold('Found'), ...indented(rows)]
      : ["No tasks or documents were found. To name your tasks: obsx init --include 'FOLDER/**/*.md'"],
    repoLines(data, style),
    words.length > 0
      ? [
          `Read as open: ${someOf(words, 12)}`,
          style.dim('If one of these means done or dropped, add it to "statuses" in the settings.'),
        ]
      : [],
    changeLines({ dry_run: isDry, changes }, style),
    [
      style.bold('Next'),
      ...indented([...first, ...next.map(({ command, settles }) => [printable(command), settles])]),
    ],
  );
}

export function acknowledgeText(data: Acknowledged & Partial<Written>, { input }: View): string {
  const { acknowledged, already, undone, dry_run: isDry } = data;
  if (input.undo)
    return undone.length === 0
      ? 'There is no acknowledgement to take back'
      : `${isDry ? 'Would take' : 'Took'} back the acknowledgements of ${oneLine(someOf(undone), 600)}`;
  if (acknowledged.length === 0)
    return already > 0
      ? `${plural(already, 'warning is', 'warnings are')} acknowledged already`
      : 'There is no warning to acknowledge';
  const byState = groupBy(acknowledged, ({ state }) => state);
  const counts = STATES.flatMap((state) =>
    byState.has(state) ? `${byState.get(state)?.length} ${state}` : [],
  );
  return [
    `${isDry ? 'Would acknowledge' : 'Acknowledged'} the warnings of ${plural(acknowledged.length, 'file')}: ${counts.join(', ')}`,
    'They keep their state, and no longer fail a check. A new cause brings one back.',
  ].join('\n');
}
