import { inShortForm } from '../../../shared/base/shell';
import { oneLine, plural, printable } from '../../../shared/base/text';
import { causesOf } from '../../../shared/backlog/state/wording';
import type { Item } from '../../../shared/backlog/items/items';
import { colourOf, paragraphs, table } from './style';
import type { View } from './style';

function stateOf({ state, stale_impact: impact }: Item): string {
  return impact === null ? state : `${state} (${impact})`;
}

export function listText({ items }: { items: readonly Item[] }, { style }: View): string {
  if (items.length === 0) return 'No items';
  const hasSeveralRepos = new Set(items.flatMap(({ source_repo: name }) => name ?? [])).size > 1;
  const cells = (item: Item): string[] => [
    item.id,
    ...(hasSeveralRepos ? [item.source_repo ?? '-'] : []),
    item.status ?? '-',
    item.priority ?? '-',
    stateOf(item),
    item.authority_level,
    item.title,
  ];
  const [head = '', ...rows] = table([
    ['ID', ...(hasSeveralRepos ? ['REPO'] : []), 'STATUS', 'PRIORITY', 'STATE', 'AUTHORITY', 'TITLE'],
    ...items.map((item) => cells(item).map((cell) => oneLine(cell, 80))),
  ]);
  return [style.bold(head), ...rows, style.dim(plural(items.length, 'item'))].join('\n');
}

export function showText(item: Item & { body: string }, { style }: View): string {
  const facts = {
    path: item.path,
    status: item.status,
    priority: item.priority,
    project: item.project,
    repo: item.source_repo,
    owner: item.owner,
    next: item.next_action,
    blockers: item.blockers.join('; '),
    commit: item.source_commit,
    pr: item.source_pr,
    sources: item.sources.join(', '),
  };
  return paragraphs(
    [
      style.bold(oneLine(`${item.id}  ${item.title}`, 300)),
      `${colourOf(item.state, style)(stateOf(item))}, ${item.authority_level}`,
      ...causesOf({ ...item, impact: item.stale_impact }).map((cause) => `  ${oneLine(cause, 400)}`),
      ...(item.fix === null ? [] : [`  ${style.dim('fix:')} ${printable(inShortForm(item.fix))}`]),
    ],
    table(Object.entries(facts).flatMap(([key, value]) => (value ? [[key, oneLine(value, 400)]] : []))),
    [printable(item.body).trim()],
  );
}
