import jsYaml from 'js-yaml';
import { once } from '../../base/once';

const MAX_NESTING = 100;
const MAX_ALIASES = 50;

// Every scalar stays the text that was typed, so `0012345` is a SHA and `2026-02-30` no date in March.
const usualOptions = once(() => {
  const { types } = jsYaml as unknown as { types: Record<'null' | 'merge', jsYaml.Type> };
  return {
    schema: jsYaml.FAILSAFE_SCHEMA.extend({ implicit: [types.null, types.merge] }),
    maxDepth: MAX_NESTING + 2,
  };
});

const BARE_PR = /^([ ]*source[ _-]?pr[ \t]*:[ \t]+)((?:(?:PR|MR)[ \t]*)?[#!]\d+)(?=\s|$)/gim;
const BARE_STATUS =
  /^([ ]*status[ \t]*:[ \t]+)(#[\p{L}][\p{L}\d/_-]*(?=[ \t]*$)|(?:\*\*|`|\[[ x]\])[^#\r\n]{0,200}?(?=[ \t]*$|[ \t]+#))/gimu;
const BARE_LINKS = /^([ ]*\w[\w -]{0,40}:[ \t]+)(\[\[[^[\]\n]+\]\](?:,?[ \t]*\[\[[^[\]\n]+\]\])+)[ \t]*$/gm;

/** People type `#42`, `#done`, `!42`, `**Done**` and `[[a]], [[b]]`, which YAML takes for comments, tags and errors. */
function quoteAsTyped(yaml: string): string {
  const quoted = yaml
    .replace(BARE_PR, '$1"$2"')
    .replace(BARE_STATUS, (_line, key: string, status: string) => key + JSON.stringify(status));
  if (!quoted.includes('[[')) return quoted;
  return quoted.replace(
    BARE_LINKS,
    (_line, key: string, links: string) => key + JSON.stringify(links.match(/\[\[.+?\]\]/g)),
  );
}

/** The parser spells out an alias that is used as a key, so a few nested ones could fill the memory. */
function aliasLimiter(): jsYaml.LoadOptions['listener'] {
  let count = 0;
  return (event, { kind, result }) => {
    if (event === 'close' && !kind && result !== null && ++count > MAX_ALIASES)
      throw new jsYaml.YAMLException(`more than ${MAX_ALIASES} aliases`);
  };
}

/** Parses YAML so that every value is the text that was typed. It throws for YAML that is not valid. */
export function loadYaml(yaml: string): unknown {
  const mayHaveAliases = yaml.includes('*');
  const options = mayHaveAliases ? { listener: aliasLimiter(), ...usualOptions() } : usualOptions();
  return jsYaml.load(quoteAsTyped(yaml), options);
}

/** The value of the first key in a piece of YAML. It is undefined when the YAML is not valid. */
export function tryLoadValue(yaml: string): unknown {
  try {
    return Object.values(loadYaml(yaml) ?? {})[0];
  } catch {
    return undefined;
  }
}

export interface YamlFault {
  readonly cause: string;
  /** The first line is 0. */
  readonly line: number;
  readonly overLimit: boolean;
}

/** Describes an error that `loadYaml` threw. */
export function faultOf(error: unknown): YamlFault {
  if (!(error instanceof jsYaml.YAMLException)) throw error;
  const overLimit = error.reason.includes('maxDepth');
  return {
    cause: overLimit ? `nesting is over the limit of ${MAX_NESTING} levels` : error.reason,
    line: (error.mark as jsYaml.Mark | undefined)?.line ?? 0,
    overLimit,
  };
}
