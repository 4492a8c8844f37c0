// Most frontmatter is one plain value to a line, and reading that directly is several times faster than
// a YAML parser. Whatever is not certain to mean the same to the parser is left to it.

const TEXT = String.raw`[ !$-9;-~\u00a1-\u167f\u2010-\u2027]`;
const PLAIN = String.raw`[\w./](?:${TEXT}|:(?=[!-~])|(?<! )#)*`;
const QUOTED = String.raw`"[ !#-[\]-~\u00a1-\u2027]*"|'[ -&(-~\u00a1-\u2027]*'`;
const WORDS = String.raw`\[(?:\w[\w./-]*(?:, \w[\w./-]*)*)?\]`;
const LINE = new RegExp(
  String.raw`(?:([a-z]+(?:_[a-z]+)*):(?: (${PLAIN}|${QUOTED}|${WORDS}))?|  - (${PLAIN}|${QUOTED}))\r?\n`,
  'y',
);

const MAX_LENGTH = 16_384;

const KEYS = new Map<string, string>();

/** Notes repeat the same few keys, so one copy of each is kept. */
function shared(key: string): string {
  const known = KEYS.get(key);
  if (known === undefined && KEYS.size < 200) KEYS.set(key, key);
  return known ?? key;
}

function scalarOf(typed: string): string | null {
  if (typed.startsWith('"') || typed.startsWith("'")) return typed.slice(1, -1);
  const text = typed.trimEnd();
  return text === 'null' || text === 'Null' || text === 'NULL' ? null : text;
}

function valueOf(typed: string): unknown {
  if (!typed.startsWith('[')) return scalarOf(typed);
  return typed === '[]' ? [] : typed.slice(1, -1).split(', ').map(scalarOf);
}

/** What the YAML parser would give for a flat block with canonical keys; null for any other. */
export function loadFlat(yaml: string): Map<string, unknown> | null {
  if (yaml.length > MAX_LENGTH) return null;
  const data = new Map<string, unknown>();
  /** The key without a value on the line above, and the items under it so far. */
  let open: { key: string; items: unknown[] } | null = null;
  for (LINE.lastIndex = 0; LINE.lastIndex < yaml.length;) {
    const match = LINE.exec(yaml);
    if (!match) return null;
    if (match[1] === undefined) {
      if (!open) return null;
      open.items.push(scalarOf(match[3] ?? ''));
      data.set(open.key, open.items);
      continue;
    }
    const key = shared(match[1]);
    if (data.has(key)) return null;
    const value = match[2];
    data.set(key, value === undefined ? null : valueOf(value));
    open = value === undefined ? { key, items: [] } : null;
  }
  return data;
}
