import matter from 'gray-matter';
import jsYaml from 'js-yaml';

const MAX_NESTING = 100;
const MAX_ALIASES = 50;

// Every scalar stays the text that was typed, so `0012345` is a SHA and `2026-02-30` no date in March.
const { types } = jsYaml as unknown as { types: Record<'null' | 'merge', jsYaml.Type> };
const OPTIONS = {
  schema: jsYaml.FAILSAFE_SCHEMA.extend({ implicit: [types.null, types.merge] }),
  maxDepth: MAX_NESTING + 2,
};

const BARE_PR = /^([ ]*source[ _-]pr[ \t]*:[ \t]+)((?:(?:PR|MR)[ \t]*)?[#!]\d+)(?=\s|$)/gim;
const BARE_LINKS = /^([ ]*\w[\w -]{0,40}:[ \t]+)(\[\[[^[\]\n]+\]\](?:,?[ \t]*\[\[[^[\]\n]+\]\])+)[ \t]*$/gm;

/** People type `#42`, `!42` and `[[a]], [[b]]`, which YAML takes for a comment, a tag and an error. */
function quoteAsTyped(yaml: string): string {
  const quoted = yaml.replace(BARE_PR, '$1"$2"');
  if (!quoted.includes('[[')) return quoted;
  return quoted.replace(
    BARE_LINKS,
    (_line, key: string, links: string) => key + JSON.stringify(links.match(/\[\[.+?\]\]/g)),
  );
}

/** An alias is only a reference, except in a key, where the parser spells it out. */
function aliasLimiter(): jsYaml.LoadOptions['listener'] {
  let count = 0;
  return (event, { kind, result }) => {
    if (event === 'close' && !kind && result !== null && ++count > MAX_ALIASES)
      throw new jsYaml.YAMLException(`more than ${MAX_ALIASES} aliases`);
  };
}

export function loadYaml(yaml: string): unknown {
  return jsYaml.load(quoteAsTyped(yaml), { ...OPTIONS, listener: aliasLimiter() });
}

// No note holds a NUL, so gray-matter cannot end the block at `---foo`; and given options it keeps no cache.
const MATTER = { delimiters: ['---', '\0'] as [string, string], engines: { yaml: loadYaml as () => object } };

/** Reads a whole frontmatter block. It always opens as YAML, so no other engine of gray-matter can run. */
export function loadBlock(yaml: string): unknown {
  // gray-matter's comment stripping is quadratic in a run of blank lines.
  return /\s{120}/.test(yaml) ? loadYaml(yaml) : matter(`---\n${yaml}`, MATTER).data;
}

export interface YamlFault {
  readonly cause: string;
  /** From 0. */
  readonly line: number;
  readonly overLimit: boolean;
}

export function faultOf(error: unknown): YamlFault {
  if (!(error instanceof jsYaml.YAMLException)) throw error;
  const overLimit = error.reason.includes('maxDepth');
  return {
    cause: overLimit ? `nesting is over the limit of ${MAX_NESTING} levels` : error.reason,
    line: (error.mark as jsYaml.Mark | undefined)?.line ?? 0,
    overLimit,
  };
}
