import { isMap, isNode, isScalar, parseDocument } from 'yaml';
import { fieldOf } from './vocabulary';
import { quoted } from './yaml-writer';
import type { Value } from './yaml-writer';

/** Sets one key of JSON frontmatter, which Obsidian accepts. A removed key stays, as null. */
export function editFlow(yaml: string, field: string, value: Value | null): string {
  const map = parseDocument(yaml, { schema: 'failsafe' }).contents;
  if (!isMap(map)) return yaml;
  const written = value === null ? 'null' : quoted(value);
  const pair = map.items.find(({ key }) => isScalar(key) && fieldOf(String(key.value)) === field);
  if (isNode(pair?.value)) {
    const [start, end] = pair.value.range;
    return yaml.slice(0, start) + written + yaml.slice(end);
  }
  const last = map.items.at(-1)?.value;
  const at = isNode(last) ? last.range[1] : map.range[0] + 1;
  return `${yaml.slice(0, at)}${isNode(last) ? ', ' : ''}"${field}": ${written}${yaml.slice(at)}`;
}
