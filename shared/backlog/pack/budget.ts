/** A part of the pack: some lines that are always shown, and then a list whose end may be cut. */
export interface Group {
  readonly lead: readonly string[];
  readonly count: number;
  /** Only the lines that fit are ever made. */
  readonly line: (index: number) => string;
  /** How many to show at most, so that one screen holds every kind. */
  readonly cap: number;
  /** Says how many were cut, and how to see them. */
  readonly cut: (count: number) => string;
}

export function fixedGroup(...lead: string[]): Group {
  return { lead, count: 0, line: () => '', cap: 0, cut: () => '' };
}

/** A group with a line for each item, or none when there are no items. `command` shows those that are cut. */
export function listGroup<T>(
  lead: readonly string[],
  items: readonly T[],
  cap: number,
  line: (item: T) => string,
  command: string,
): Group[] {
  if (items.length === 0) return [];
  const cut = (count: number): string => `- ${count} more not shown: \`${command}\``;
  return [{ lead, count: items.length, line: (index) => line(items[index] as T), cap, cut }];
}

export interface Fitted {
  readonly text: string;
  readonly omitted: number;
}

/**
 * Gives each group one more line in turn until the budget is spent, so that no kind crowds out another.
 * Null when not even the leads fit.
 */
export function fit(groups: readonly Group[], budget: number): Fitted | null {
  const slots = groups.map((group) => ({ group, lines: [] as string[] }));
  const cutLine = ({ group, lines }: (typeof slots)[number], more = 0): string[] =>
    group.count > lines.length + more ? [group.cut(group.count - lines.length - more)] : [];
  const size = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length + 1, 0);
  let left = budget - size(slots.flatMap((slot) => [...slot.group.lead, ...cutLine(slot)]));
  if (left < 0) return null;

  for (let growing = slots; growing.length > 0;) {
    growing = growing.filter((slot) => {
      const { group, lines } = slot;
      if (lines.length >= Math.min(group.count, group.cap)) return false;
      const line = group.line(lines.length);
      const cost = size([line, ...cutLine(slot, 1)]) - size(cutLine(slot));
      if (cost > left) return false;
      left -= cost;
      lines.push(line);
      return true;
    });
  }
  return {
    text: slots
      .flatMap((slot) => [...slot.group.lead, ...slot.lines, ...cutLine(slot)].map((line) => `${line}\n`))
      .join(''),
    omitted: slots.reduce((sum, { group, lines }) => sum + group.count - lines.length, 0),
  };
}
