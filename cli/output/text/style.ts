import picocolors from 'picocolors';
import type { State } from '../../../shared/backlog/state/finding';
import type { Workspace } from '../../../shared/engine/workspace';
import type { Io } from '../../io';

export type Style = ReturnType<typeof picocolors.createColors>;

/** What a renderer has besides the data. Text from notes and commits goes through `oneLine` or `printable`. */
export interface View {
  readonly style: Style;
  readonly input: Readonly<Record<string, unknown>>;
  readonly workspace: Workspace;
}

export function styleFor({ stdout, env }: Io): Style {
  return picocolors.createColors(!!stdout.isTTY && env.NO_COLOR === undefined && env.TERM !== 'dumb');
}

export function colourOf(state: State, style: Style): (text: string) => string {
  const { red, yellow, cyan, dim, green } = style;
  return {
    unproven: red,
    conflicting: red,
    stale: yellow,
    invalid: red,
    unknown: cyan,
    deprecated: dim,
    fresh: green,
  }[state];
}

/** Blocks of lines, with a blank line between those that are not empty. */
export function paragraphs(...blocks: readonly (readonly string[])[]): string {
  return blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n');
}

/** Pads every column but the last. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths =
    rows[0]?.map((_cell, column) =>
      rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    ) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
