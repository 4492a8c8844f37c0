import { NONE, unique } from '../base/collections';
import { lineAt, oneLine } from '../base/text';
import { loadFlat } from './flat-yaml';
import { splitEntries, Unreadable } from './frontmatter';
import type { Block, Entry } from './frontmatter';
import { canonical, KEYS_THAT_COUNT } from './vocabulary';
import { faultOf, loadBlock, loadYaml } from './yaml';

/** Frontmatter values as typed, by canonical key. */
export type Properties = ReadonlyMap<string, unknown>;

export interface FieldProblem {
  readonly code: 'yaml_warning' | 'bad_field';
  readonly message: string;
  readonly field: string;
  readonly line: number | null;
}

export interface ReadProperties {
  readonly properties: Properties;
  readonly warnings: readonly FieldProblem[];
}

/** More broken keys than this is no slip of the hand, and each costs a thrown error. */
const MAX_WARNINGS = 50;

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Null when the block needs to be read key by key. */
function readWhole(yaml: string): Properties | null {
  let data: unknown;
  try {
    data = loadBlock(yaml) ?? {};
  } catch {
    return null;
  }
  if (!isMapping(data)) return null;
  const properties = new Map<string, unknown>();
  for (const typed of Object.keys(data)) {
    const key = canonical(typed);
    if (properties.has(key)) return null;
    properties.set(key, data[typed]);
  }
  return properties;
}

function hidesKeyThatCounts(source: string): boolean {
  return [...source.matchAll(/\n[ \t]*(\w[\w -]{0,40}):/g)].some(([, key]) =>
    KEYS_THAT_COUNT.has(canonical(key ?? '')),
  );
}

function refuseFlowStyle(yaml: string, firstLine: number): never {
  try {
    loadYaml(yaml);
  } catch (error) {
    const { cause, line } = faultOf(error);
    throw new Unreadable(`the frontmatter is not valid JSON or YAML: ${cause}`, firstLine + line);
  }
  throw new Unreadable('a key is given twice, in two spellings; keep one', firstLine);
}

function readKeyByKey(yaml: string, firstLine: number): ReadProperties {
  if (yaml.trimStart().startsWith('{')) refuseFlowStyle(yaml, firstLine);
  const properties = new Map<string, unknown>();
  const warnings: FieldProblem[] = [];

  const read = ({ key, start, valueStart, end, line: offset }: Entry): void => {
    const line = firstLine + offset;
    const source = yaml.slice(start, end);
    if (key === null) throw new Unreadable(`expected "key: value", found "${oneLine(source, 40)}"`, line);
    const field = canonical(key);
    const complain = (message: string, fatal: boolean): void => {
      if (fatal || KEYS_THAT_COUNT.has(field) || warnings.length >= MAX_WARNINGS)
        throw new Unreadable(message, line);
      warnings.push({ code: 'yaml_warning', message: `line ${line}: ${message}`, field, line });
    };
    if (properties.has(field)) return complain(`${oneLine(key, 40)} is given twice; keep one`, false);
    try {
      // Pasted text may have a no-break space after the colon, which to YAML is no space.
      const spaced = yaml.slice(start, valueStart) + yaml.slice(valueStart, end).replace(/^[^\S\r\n]/, ' ');
      properties.set(field, Object.values(loadYaml(spaced) ?? {})[0]);
    } catch (error) {
      const { cause, overLimit } = faultOf(error);
      complain(
        `${oneLine(key, 40)} is not valid YAML (${oneLine(cause, 80)})`,
        overLimit || hidesKeyThatCounts(source),
      );
      properties.set(field, yaml.slice(valueStart, end).trim());
    }
  };
  splitEntries(yaml).forEach(read);
  return { properties, warnings };
}

/** Throws `Unreadable` unless every fault is confined to a key that no verdict depends on. */
export function readProperties(text: string, block: Block | null): ReadProperties {
  const yaml = block ? text.slice(block.start, block.end) : '';
  const properties = loadFlat(yaml) ?? readWhole(yaml);
  return properties ? { properties, warnings: NONE } : readKeyByKey(yaml, lineAt(text, block?.start ?? 0));
}

/** An unquoted `[[Note]]` reaches us as a list inside a list. */
function asText(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim();
  if (!Array.isArray(value) || value.length !== 1) return undefined;
  const inner: unknown = value[0];
  const isLink =
    Array.isArray(inner) && inner.length <= 10 && inner.every((part) => typeof part === 'string');
  return isLink ? `[[${inner.join(', ')}]]` : undefined;
}

/** Empty when absent; undefined for a shape that is no list of texts. A lone value serves for a list. */
export function listOf(value: unknown): readonly string[] | undefined {
  if (value === undefined || value === null) return NONE;
  const lone = asText(value);
  if (lone !== undefined) return lone === '' ? NONE : [lone];
  if (!Array.isArray(value)) return undefined;
  const items = value.map((item: unknown) => (item === null ? '' : asText(item)));
  return items.includes(undefined) ? undefined : unique(items.filter((item): item is string => !!item));
}

/** Null when absent; undefined for a shape that is no single text. */
export function textOf(value: unknown): string | null | undefined {
  if (typeof value === 'string') return value.trim() || null;
  const items = listOf(value);
  return items && items.length <= 1 ? (items[0] ?? null) : undefined;
}
