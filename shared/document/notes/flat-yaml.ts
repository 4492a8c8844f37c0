const ENTRY = /^([A-Za-z][\w-]{0,99}):(?: +(.*))?$/;
const ITEM = /^( *)- +(.*)$/;
const QUOTED = /^(?:"([^"\\]*)"|'([^']*)')$/;
const PLAIN = /^[\p{L}\p{N}_./](?!.*(?:: | #|:$))/u;
const FLOW_LIST = /^\[([^[\]{}:#]*)\]$/;
const NULL = /^(?:null|Null|NULL)$/;
/** Tabs, control characters and the separators of lines have rules of their own. */
const UNUSUAL = /\r(?!\n)|[^\r\n -~\xA0-\u2027\u202A-\uFEFE]/;

function scalarOf(source: string): string | undefined {
  const quoted = QUOTED.exec(source);
  if (quoted) return quoted[1] ?? quoted[2];
  return PLAIN.test(source) && !NULL.test(source) ? source : undefined;
}

/** A list on one line, such as `[orders, "in stock"]`, of which no item has a mark that means something there. */
function flowListOf(source: string): string[] | undefined {
  const inner = FLOW_LIST.exec(source)?.[1];
  if (inner === '') return [];
  const items = inner?.split(',').map((item) => scalarOf(withoutEndSpaces(item.replace(/^ +/, ''))));
  return items?.every((item) => item !== undefined) ? items : undefined;
}

function withoutEndSpaces(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ') end--;
  return line.slice(0, end);
}

/**
 * Reads the usual frontmatter, in which each key has one line of text or a list of such lines. Anything else gives
 * null, and is left to the `yaml` package, which takes ten times as long and must first be loaded.
 */
export function loadFlatYaml(yaml: string): Record<string, unknown> | null {
  if (UNUSUAL.test(yaml)) return null;
  const values = new Map<string, unknown>();
  let list: { readonly key: string; readonly items: string[]; indent?: string } | null = null;
  for (const line of yaml.split(/\r?\n/).map(withoutEndSpaces)) {
    if (line === '') continue;
    const [, key, source] = ENTRY.exec(line) ?? [];
    if (key !== undefined) {
      const value = source === undefined ? null : (scalarOf(source) ?? flowListOf(source));
      if (value === undefined || values.has(key) || NULL.test(key)) return null;
      values.set(key, value);
      list = value === null ? { key, items: [] } : null;
      continue;
    }
    const [, indent, text = ''] = ITEM.exec(line) ?? [];
    const item = scalarOf(text);
    if (!list || item === undefined || indent !== (list.indent ??= indent)) return null;
    list.items.push(item);
    values.set(list.key, list.items);
  }
  return values.size > 0 ? Object.fromEntries(values) : null;
}
