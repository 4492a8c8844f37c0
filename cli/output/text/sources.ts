import { oneLine, plural } from '../../../shared/base/text';
import type { Affected } from '../../../shared/backlog/views/affected';
import type { PinCheck } from '../../../shared/backlog/views/check-stale';
import { table } from './style';
import type { View } from './style';

export function affectedLines(notes: readonly Affected[]): string[] {
  const rows = notes.map(({ id, path, impact, touched }) => [
    impact,
    oneLine(id, 60),
    oneLine(`${touched[0]?.message}${id === path ? '' : ` (${path})`}`, 400),
  ]);
  return [
    notes.length > 0 ? `${plural(notes.length, 'note is', 'notes are')} affected` : 'No note is affected',
    ...table(rows).map((row) => `  ${row}`),
  ];
}

export function affectedText({ notes }: { notes: readonly Affected[] }, { input, workspace }: View): string {
  const repo = notes.length === 0 && !input.paths && workspace.repos.main;
  return affectedLines(notes).join('\n') + (repo ? ` by that change in ${oneLine(repo.name)}` : '');
}

export function checkStaleText({ checked, results, unknown }: PinCheck): string {
  const rows = [
    ...results.map(({ node_id: id, source, reason }) => [reason, id, source]),
    ...unknown.map(({ node_id: id, message }) => ['unknown', id, message]),
  ];
  if (checked === 0) return 'No open note has pins. Add them with obsx hash-sources, or verify --pin.';
  return [
    `${plural(checked, 'note')} with pins: ${plural(results.length, 'source differs', 'sources differ')}${unknown.length > 0 ? `, ${unknown.length} could not be checked` : ''}`,
    ...table(rows.map((row) => row.map((cell) => oneLine(cell)))).map((row) => `  ${row}`),
    ...(results.length > 0
      ? ['See what changed with obsx explain ID, then run obsx verify ID --allow-write.']
      : []),
  ].join('\n');
}
