import { unique } from '../../base/collections';
import { isJsonObject } from '../../base/objects';
import { oneLine } from '../../base/text';
import { splitEntries, Unreadable } from './frontmatter';
import type { Entry } from './frontmatter';
import { canonical, fieldOf, KEYS_THAT_COUNT } from './vocabulary';
import { faultOf, loadYaml } from './yaml';

/** The values of the frontmatter as they were typed. Keys are in lower case, with `_` between words. */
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

/** A block with more broken keys than this is not frontmatter with a slip in it, and is given up on. */
const MAX_WARNINGS = 50;

/** Lets `sourceCommit` stand for `source_commit`, unless the note has that spelling too. */
function withFieldNames(properties: Map<string, unknown>): Properties {
  for (const [key, value] of properties) {
    const field = fieldOf(key);
    if (properties.has(field)) continue;
    properties.delete(key);
    properties.set(field, value);
  }
  return properties;
}

/** Turns parsed YAML into properties. It gives null for YAML that is not a map, or that spells one key in two ways. */
export function propertiesOf(data: unknown): Properties | null {
  if (!isJsonObject(data)) return null;
  const properties = new Map<string, unknown>();
  for (const [typed, value] of Object.entries(data)) {
    const key = canonical(typed);
    if (properties.has(key)) return null;
    properties.set(key, value);
  }
  return withFieldNames(properties);
}

function readWhole(yaml: string): Properties | null {
  try {
    return propertiesOf(loadYaml(yaml) ?? {});
  } catch {
    return null;
  }
}

/** Whether a broken value has swallowed a line that looks like a key on which a verdict depends. */
function hidesKeyThatCounts(source: string): boolean {
  return [...source.matchAll(/\n[ \t]*(\w[\w -]{0,40}):/g)].some(([, key]) =>
    KEYS_THAT_COUNT.has(fieldOf(key ?? '')),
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
      if (fatal || KEYS_THAT_COUNT.has(fieldOf(key)) || warnings.length >= MAX_WARNINGS)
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
  return { properties: withFieldNames(properties), warnings };
}

/** Reads the YAML of a block. If it is not valid as a whole, the keys are read one by one, to save the sound ones. */
export function readBlock(yaml: string, firstLine: number): ReadProperties {
  const properties = readWhole(yaml);
  return properties ? { properties, warnings: [] } : readKeyByKey(yaml, firstLine);
}

/** YAML reads an unquoted `[[Note]]` as a list inside a list, which is turned back into the link here. */
function asText(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim();
  if (!Array.isArray(value) || value.length !== 1) return undefined;
  const inner: unknown = value[0];
  const isLink =
    Array.isArray(inner) && inner.length <= 10 && inner.every((part) => typeof part === 'string');
  return isLink ? `[[${inner.join(', ')}]]` : undefined;
}

/** A value as a list of texts. An absent value gives an empty list, a lone text a list of one, and any other shape undefined. */
export function listOf(value: unknown): readonly string[] | undefined {
  if (value === undefined || value === null) return [];
  const lone = asText(value);
  if (lone !== undefined) return lone === '' ? [] : [lone];
  if (!Array.isArray(value)) return undefined;
  const items = value.map((item: unknown) => (item === null ? '' : asText(item)));
  return items.includes(undefined) ? undefined : unique(items.filter((item): item is string => !!item));
}

/** A value as one text. An absent value gives null, and a map or a list of several gives undefined. */
export function textOf(value: unknown): string | null | undefined {
  if (typeof value === 'string') return value.trim() || null;
  const items = listOf(value);
  return items && items.length <= 1 ? (items[0] ?? null) : undefined;
}
