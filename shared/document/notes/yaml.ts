import { isAlias, isCollection, isMap, isScalar, parseDocument, visit } from 'yaml';
import type { Document, Node } from 'yaml';
import { messageOf } from '../../base/errors';
import { lineAt } from '../../base/text';
import { loadFlatYaml } from './flat-yaml';

const MAX_NESTING = 100;
const MAX_ALIASES = 50;
const TOO_DEEP = `nesting is over the limit of ${MAX_NESTING} levels`;

/** Says why some YAML cannot be read. */
export class YamlFault extends Error {
  constructor(
    override readonly cause: string,
    /** The first line is 0. */
    readonly line: number,
    readonly overLimit = false,
  ) {
    super(cause);
  }
}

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

/** The parser's own test for a repeated key takes quadratic time, and a few nested aliases could fill the memory. */
function checkLimits(document: Document, lineOf: (offset?: number) => number): void {
  let aliasCount = 0;
  visit(document, {
    Node(_key, node: Node, parents) {
      const refuse = (cause: string): never => {
        throw new YamlFault(cause, lineOf(node.range?.[0]), cause === TOO_DEEP);
      };
      if (isAlias(node) && ++aliasCount > MAX_ALIASES) refuse(`more than ${MAX_ALIASES} aliases`);
      if (parents.length > MAX_NESTING && parents.filter(isCollection).length > MAX_NESTING + 1)
        refuse(TOO_DEEP);
      const keys = isMap(node) ? node.items.map(({ key }) => (isScalar(key) ? key.value : key)) : [];
      if (new Set(keys).size < keys.length) refuse('duplicated mapping key');
    },
  });
}

function loadAnyYaml(yaml: string): unknown {
  const lineOf = (offset = 0): number => lineAt(yaml, offset) - 1;
  // Every scalar stays the text that was typed, so `0012345` is a SHA and `2026-02-30` no date in March.
  const document = parseDocument(yaml, {
    schema: 'failsafe',
    customTags: ['null'],
    resolveKnownTags: false,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  if (document.errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION'))
    throw new YamlFault(TOO_DEEP, 0, true);
  const [fault] = [
    ...document.errors,
    ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ];
  if (fault)
    throw new YamlFault(
      fault.message.replace(/^\w(?=[a-z ])/, (first) => first.toLowerCase()),
      lineOf(fault.pos[0]),
    );
  checkLimits(document, lineOf);
  try {
    return document.toJS();
  } catch (error) {
    throw new YamlFault(messageOf(error), 0);
  }
}

/** Parses YAML so that every value is the text that was typed. It throws for YAML that is not valid. */
export function loadYaml(yaml: string): unknown {
  const quoted = quoteAsTyped(yaml);
  return loadFlatYaml(quoted) ?? loadAnyYaml(quoted);
}

/** The value of the first key in a piece of YAML. It is undefined when the YAML is not valid. */
export function tryLoadValue(yaml: string): unknown {
  try {
    return Object.values(loadYaml(yaml) ?? {})[0];
  } catch {
    return undefined;
  }
}

/** Describes an error that `loadYaml` threw. */
export function faultOf(error: unknown): YamlFault {
  if (error instanceof YamlFault) return error;
  throw error;
}
