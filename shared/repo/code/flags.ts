import { unique } from '../../base/collections';
import { matchesOf } from '../../base/text';

/** A flag that a program's own code takes, as opposed to one that it passes to another program. */
export interface DeclaredFlag {
  /** In the spelling of `flagName`. */
  readonly name: string;
  /** Its help text or, in a shell's `case`, what it sets. That stays the same when the flag is renamed. It may be empty. */
  readonly body: string;
}

interface Shape {
  /** Most code lacks this, which is much quicker to see than that the pattern does not match. */
  readonly hint: RegExp;
  readonly pattern: RegExp;
  /** `rest` is the text from the end of the match to the end of the brackets that are open there. */
  readonly read: (match: RegExpExecArray, rest: string) => readonly string[];
  /** What holds its help text, if not `rest`. */
  readonly body?: (match: RegExpExecArray) => string;
}

const MAX_DECLARATION_LENGTH = 1500;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/gs;
const STRING_OR_BRACKET = new RegExp(String.raw`${STRING.source}|[()[\]{}]`, 'gs');
const IN_COMMENT = /^\s*(?:\/\/|#(?!\[)|\* )/;

/** One spelling for `dry-run`, `dry_run` and `dryRun`, which most parsers take for the same flag. */
export function flagName(typed: string): string {
  const words = typed.replace(/^-+/, '').replace(/(?<=[a-z\d])[A-Z]/g, '-$&');
  return `--${words.toLowerCase().replaceAll('_', '-')}`;
}

/** The words of which the declaration of a flag has one. */
export function spellingsOfFlag(name: string): string[] {
  const words = name.slice(2);
  const camel = words.replace(/-(\w)/g, (_hyphen, letter: string) => letter.toUpperCase());
  return unique([name, words, words.replaceAll('-', '_'), camel]);
}

function restOfBrackets(text: string, from: number): string {
  const rest = text.slice(from, from + MAX_DECLARATION_LENGTH);
  let depth = 0;
  for (const { index, 0: mark } of rest.matchAll(STRING_OR_BRACKET)) {
    if ('([{'.includes(mark)) depth++;
    else if (')]}'.includes(mark) && depth-- === 0) return rest.slice(0, index);
  }
  return rest;
}

const stringsIn = (code: string): string[] => (code.match(STRING) ?? []).map((one) => one.slice(1, -1));
const flagsIn = (text: string): string[] => text.match(/(?<![\w-])--[A-Za-z][\w-]*/g) ?? [];
const dashedIn = (code: string): string[] =>
  stringsIn(code).flatMap((one) => (/^(?: ?\/)?-/.test(one) ? flagsIn(one) : []));
const helpIn = (code: string): string => stringsIn(code).find((one) => /^[^-]\S* \S+ \S/.test(one)) ?? '';
const named = (match: RegExpExecArray): string[] => match.slice(1).filter(Boolean).slice(0, 1);
const noBody = (): string => '';

/** clap takes a flag's name from its field, unless the attribute gives one. */
function readClapField({ 2: attribute = '', 3: field = '' }: RegExpExecArray): string[] {
  const settings = attribute.replace(STRING, '""');
  const given = matchesOf(attribute, /\b(?:long|(?:visible_)?alias(?:es)?)\s*[=(]\s*(&?\[[^\]]*\]|"[^"]*")/g);
  const takesField = /\b(?:long|switch|option)\b(?!\s*[=(])/.test(settings);
  return [...(takesField ? [field] : []), ...given.flatMap(({ 1: names = '' }) => stringsIn(names))];
}

/** typer makes a flag of each parameter of a command that has a default, unless that is an argument or names its flags. */
function readTyperParameters(_match: RegExpExecArray, parameters: string): string[] {
  return parameters.split(/(?<=^|,)(?=\s*\w+ *:)/).flatMap((one) => {
    const isOption = one.includes('=') && !/\b(?:Argument|Option)\b/.test(one);
    return isOption ? (one.match(/\w+/) ?? []) : [];
  });
}

const SHAPES: readonly Shape[] = [
  // commander, cac, argparse, click, typer, picocli, Ruby's OptionParser and the like: `option('-n, --dry-run')`.
  {
    hint: /--[A-Za-z]/,
    pattern:
      /\b(?:(?:required|add_?|create|get|has|parse|read)?(?:[oO]ption|[fF]lag)|add_argument|Parameter)(?:<[\w?[\]]+>)?\(|\.on\((?=\s*["']-)/g,
    read: (_match, rest) => dashedIn(rest),
  },
  // yargs, Go's flag and cobra, and absl: the name has no dashes.
  {
    hint: /\.option\(|[fF]lag|fs?\.[A-Z]|DEFINE_/,
    pattern:
      /\.option\(\s*["']([A-Za-z][\w-]+)["'](?=\s*,\s*\{)|\b(?:\w*[fF]lag(?:s|Set)?(?:\(\))?|fs?)\.(?:Bool|String|U?[iI]nt|Float|Duration|Count|Func|Var)\w*\(\s*(?:[^"\n]{1,100},\s*)?"([A-Za-z][\w-]+)"|\bDEFINE_\w+\(\s*["'](\w+)["']/g,
    read: named,
  },
  // urfave/cli, the tags of go-flags, clap's builder, and cargo's shorthand for that.
  {
    hint: /Flag\{|long:"|(?:long|flag|opt)\(/,
    pattern:
      /Flag\{\s*Name: +"([\w-]+)"|(?:[` ]long:|\.long\()"([\w-]+)"|\b(?:flag|(?:\w+_)?opt)\(\s*"([a-z][\w-]+)"(?=,)/g,
    read: named,
    body: noBody,
  },
  // The attributes of clap and its kin.
  {
    hint: /#\[(?:arg|clap|structopt|bpaf)/,
    pattern:
      /#\[(?<=((?:\/\/\/.*\s+){0,30})#\[)(?:arg|clap|structopt|argh|bpaf)\(([^]{1,1000}?)\)\]\s*(?:(?:#\[.*|\/\/.*)\s+){0,30}(?:pub(?:\([\w ]+\))? +)?(?:r#)?(\w+) *:/g,
    read: readClapField,
    body: ({ 1: comment = '' }) => comment.replace(/\s*\/\/\/\s*/g, ' ').trim(),
  },
  // Swift's ArgumentParser and Clikt name a flag after its property, unless they are given a name.
  {
    hint: /@(?:Flag|Option)\b|by option\(/,
    pattern:
      /@(?:Flag|Option)\b(?:\(([^@]{0,400}?)\))?\s+(?:\w+ )?var (\w+)|\bva[lr] (\w+)(?:: [\w<>?]+)? by option\(/g,
    read: ({ 1: settings = '', 2: swift, 3: kotlin = '' }, rest) => {
      const given = swift ? (settings.match(/(?<=customLong\(")[\w-]+/g) ?? []) : dashedIn(rest);
      return given.length > 0 ? given : [swift ?? kotlin];
    },
    body: noBody,
  },
  // typer does the same with a parameter.
  {
    hint: /Option\(/,
    pattern: /\b(\w+) *: *(?:[\w.[\]|, ]{1,80}= *|Annotated\[\s*[\w.[\]|, ]{1,80},\s*)(?:typer\.)?Option\(/g,
    read: (match, rest) => (dashedIn(rest).length > 0 ? [] : named(match)),
  },
  {
    hint: /\.(?:command|callback)\(/,
    pattern: /@\w+\.(?:command|callback)\(.*\)\s+(?:async )?def \w+\(/g,
    read: readTyperParameters,
    body: noBody,
  },
  // Tables of options, as for Node's parseArgs, yargs, meow and oclif. A schema looks the same, so it takes such a call.
  {
    hint: /Flags\.|type: *["'][bsnac]/,
    pattern:
      /["']?\b([A-Za-z][\w-]+)["']?: *(?:Flags\.\w+\(|\{(?=[^{}]{0,300}?\btype: *["'](?:boolean|string|number|array|count)\b))/g,
    read: (match) =>
      match[1]?.includes('-') || match[0].includes('Flags.') || hasTableOfOptions(match.input)
        ? named(match)
        : [],
  },
  {
    hint: /(?:boolean|string): *\[/,
    pattern: /\b(?:boolean|string): *\[(?=\s*["'])/g,
    read: (_match, rest) => stringsIn(rest),
    body: noBody,
  },
  // An entry in a table of the project's own, which has the flag's spellings and then its help.
  {
    hint: /["']--[A-Za-z]/,
    pattern:
      /\b(?:flags?|names?|long)["']?\s*[:=]\s*[([]?\s*((?:["']-[\w-]+["'],?\s*){1,4})(?=[^]{0,300}?\b(?:help|description)["']?\s*[:=])/g,
    read: ({ 1: spellings = '' }) => flagsIn(spellings),
  },
  // A string that is a flag with its placeholder, wherever it is kept: `'-o, --out <file>'`.
  {
    hint: /--[\w-]+ [<[]/,
    pattern: /["'](?:-\w, )?(--[A-Za-z][\w-]*) [<[][\w.-]+[>\]]["']/g,
    read: named,
  },
  // An arm of a shell's `case`.
  {
    hint: /;;/,
    pattern: /^[ \t]*\(?((?:["']?-[\w=*"'-]+ *\| *){0,8}["']?-[\w=*"'-]+)\)(?=([^]{0,300}?);;)/gm,
    read: ({ 1: patterns = '' }) => flagsIn(patterns),
    body: ({ 2: arm = '' }) => (arm.includes('=') ? arm.replace(/\s+/g, ' ').trim() : ''),
  },
  // An arm of a `switch`, which may list several spellings.
  {
    hint: /case ["']-/,
    pattern: /\bcase ((?:["']-[\w-]+=?["'](?:, )?){1,8})/g,
    read: ({ 1: spellings = '' }) => flagsIn(spellings),
    body: noBody,
  },
  // Code that looks through its arguments itself.
  {
    hint: /["']--[A-Za-z]/,
    pattern:
      /(?:[=!]==? *|" = |\.(?:includes|indexOf|has|contains|starts_?[wW]ith|equals)\(&?)["'](--[A-Za-z][\w-]*)=?["']|["'](--[A-Za-z][\w-]*)["'](?= (?:not )?in | *(?:\| *"-\w" *)?=>|: *\[?(?:Boolean|String|Number)\b)/g,
    read: named,
    body: noBody,
  },
];

function hasTableOfOptions(code: string): boolean {
  return /parseArgs|\.options\(|(?:flags|args|builder|options)(?:: \w+)? *[:=] *\{/i.test(code);
}

const ANY_HINT = new RegExp(SHAPES.map(({ hint }) => hint.source).join('|'));

/** The flags that some code declares, in any language. */
export function readFlags(code: string): DeclaredFlag[] {
  if (!ANY_HINT.test(code)) return [];
  return SHAPES.filter(({ hint }) => hint.test(code)).flatMap(({ pattern, read, body }) =>
    matchesOf(code, pattern).flatMap((match) => {
      const { index, 0: start } = match;
      if (IN_COMMENT.test(code.slice(Math.max(code.lastIndexOf('\n', index) + 1, index - 200), index)))
        return [];
      const rest = restOfBrackets(code, index + start.length);
      const names = read(match, rest).filter((name) => /^-*[A-Za-z][\w-]+$/.test(name));
      const text = names.length === 0 ? '' : (body?.(match) ?? helpIn(rest));
      return names.map((name) => ({ name: flagName(name), body: text }));
    }),
  );
}
