import { isNode, isSeq, parseDocument } from 'yaml';
import { listOf } from './properties';
import { tryLoadValue } from './yaml';
import { quoted, scalar } from './yaml-writer';

/** One item of a YAML list as it was typed, with the comments that belong to it. */
interface TypedItem {
  readonly value: string | undefined;
  readonly source: string;
  /** Whole lines, with their indentation. */
  readonly above: readonly string[];
  /** The comment at the end of its line, with the spaces before it. It is empty when there is none. */
  readonly beside: string;
}

/** An item that stays keeps its quoting and its comments. One that takes the place of another inherits the comments. */
function pairWithOld(
  values: readonly string[],
  old: readonly TypedItem[],
  write: (value: string) => string,
): { items: TypedItem[]; removed: TypedItem[] } {
  const byValue = new Map(old.map((item) => [item.value, item]));
  const removed = new Set(old);
  const kept = values.map((value) => byValue.get(value));
  for (const item of kept) if (item) removed.delete(item);
  const items = values.map((value, index): TypedItem => {
    const replaced = old[index];
    const comments =
      !kept[index] && replaced && removed.delete(replaced) ? replaced : { above: [], beside: '' };
    return kept[index] ?? { ...comments, value, source: write(value) };
  });
  return { items, removed: [...removed] };
}

/** Splits off the comment at the end of a value. A ` #` starts one if the value means the same without the rest. */
export function splitComment(key: string, typed: string): [value: string, comment: string] {
  const meaning = (value: string): string | undefined => {
    const loaded = tryLoadValue(key + value);
    return loaded === undefined ? undefined : JSON.stringify(listOf(loaded));
  };
  const marks = [...typed.matchAll(/(?<![ \t])[ \t]+#/g)].slice(0, 20);
  const whole = marks.length > 0 ? meaning(typed) : undefined;
  const mark =
    whole === undefined ? undefined : marks.find(({ index }) => meaning(typed.slice(0, index)) === whole);
  return mark ? [typed.slice(0, mark.index), typed.slice(mark.index)] : [typed, ''];
}

/** The lines of a list that has a dash before each item. `margin` is the indentation of its key. */
export function dashedListLines(
  values: readonly string[],
  oldLines: readonly string[],
  margin: string,
): string[] {
  const old: TypedItem[] = [];
  let above: string[] = [];
  for (const line of oldLines) {
    if (/^\s*#/.test(line)) above.push(line);
    const value = /^ *- /.test(line) ? listOf(tryLoadValue(`list:\n${line}`))?.[0] : undefined;
    if (value === undefined) continue;
    const [source, beside] = splitComment('list:\n', line);
    old.push({ value, source, above, beside });
    above = [];
  }
  const indent = /^ *(?=- )/m.exec(oldLines.join('\n'))?.[0] ?? `${margin}  `;
  const { items } = pairWithOld(values, old, (value) => `${indent}- ${scalar(value)}`);
  return items.flatMap((item) => [...item.above, item.source + item.beside]);
}

/** The comments in the text between two items: the one that ends the first line, and those on lines of their own. */
function commentsIn(gap: string): { beside: string; above: string[] } {
  const [first = '', ...rest] = gap.split('\n');
  const beside = /#.*/.exec(first)?.[0];
  return {
    beside: beside === undefined ? '' : ` ${beside}`,
    above: rest.filter((line) => line.includes('#')).map((line) => line.replace(/^(\s*),/, '$1')),
  };
}

/**
 * The new text of a `[list]` that spans several lines, with one item on each line and every comment kept.
 * It is null when the old value is not such a list.
 */
export function bracketedList(values: readonly string[], oldValue: string, margin: string): string | null {
  const text = oldValue.replaceAll('\r\n', '\n').trimEnd();
  if (!text.includes('\n') || !text.includes('[')) return null;
  const list = parseDocument(text, { schema: 'failsafe' }).contents;
  if (!isSeq(list) || !list.flow) return null;
  const [opening, closing] = [list.range[0] + 1, list.range[1] - 1];
  const ranges = list.items.flatMap((item) => (isNode(item) ? [item.range] : []));
  const gapBefore = (index: number): string =>
    text.slice(ranges[index - 1]?.[1] ?? opening, ranges[index]?.[0] ?? closing);
  const old = ranges.map(([start, end], index): TypedItem => {
    const source = text.slice(start, end);
    const value = listOf(tryLoadValue(`list: [${source}]`))?.[0];
    return {
      value,
      source,
      above: commentsIn(gapBefore(index)).above,
      beside: commentsIn(gapBefore(index + 1)).beside,
    };
  });

  const indent = /\n( +)$/.exec(gapBefore(0))?.[1] ?? `${margin}  `;
  const lastGap = gapBefore(ranges.length);
  const { items, removed } = pairWithOld(values, old, quoted);
  return [
    text.slice(0, opening) + commentsIn(gapBefore(0)).beside,
    ...items.flatMap(({ above, source, beside }) => [...above, `${indent}${source},${beside}`]),
    ...removed.flatMap(({ above, beside }) => [...above, ...(beside ? [indent + beside.trim()] : [])]),
    ...commentsIn(lastGap).above,
    (/\n( *)$/.exec(lastGap)?.[1] ?? indent) + text.slice(closing),
  ].join('\n');
}
