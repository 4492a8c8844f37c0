import { getOrAdd } from '../../base/collections';
import { isData } from './file-kinds';
import { readFlags } from './flags';
import { gapIn } from './pieces';
import { matchesOf } from '../../base/text';

/** A place where code introduces a name, as opposed to using it. */
export interface Declaration {
  readonly name: string;
  /** A `field` is a property, a setting's key, a member of an enum or an environment variable. */
  readonly form: 'function' | 'type' | 'constant' | 'field' | 'flag';
  /** A function's parameters and result, or a value that fits on its line, in one spelling. Otherwise empty. */
  readonly text: string;
}

/** Larger files are generated or hold data. */
const MAX_SOURCE_BYTES = 1024 * 1024;
const MAX_DATA_BYTES = 64 * 1024;
/** A reader remembers no more pieces of files than fit in this. */
const MAX_PIECE_BYTES = 4 * 1024 * 1024;

// These patterns know no single language. They follow the shapes that declarations have in most of them.
const NAME = String.raw`[A-Za-z_$][\w$]*`;
const MODIFIERS = String.raw`(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|abstract|final|async|override|readonly|inline|extern|unsafe|open|sealed|data|local|suspend|virtual|partial|const(?= fn| enum)) +){0,5}`;
const PARAMETERS = String.raw`(?:<[^()\n]{1,200}>|\[[^()\n]{1,200}\])? ?\((?:[^()]|\((?:[^()]|\([^()]{0,200}\)){0,400}\)){0,1200}\)`;
const RESULT = String.raw`(?: *(?::|->) *[^{;=\n]{1,200}| [\w*[(][^{;=\n]{0,100}(?=\{))?`;
const TYPE = String.raw`[\w$][\w$.:<>,?[\]]{0,80}[ *&]+`;
const VALUE = String.raw`([^\n]{0,160})`;

/** In each pattern the first group is the name, and the second is its signature or value. */
const LINE_SHAPES: readonly (readonly [Declaration['form'], string])[] = [
  [
    'function',
    String.raw`(?:function\*?|def|defp|defmacro|fn|func|fun|sub|proc|macro_rules!) +(?:\([^()\n]{1,80}\) *|[\w$]+[.:])?(${NAME})((?:${PARAMETERS}${RESULT})?)`,
  ],
  [
    'type',
    String.raw`(?:class|struct|enum(?: class)?|interface|trait|type|typealias|typedef|protocol|record|module|defmodule|namespace|object|message|(?:CREATE|create) (?:TABLE|table)(?: IF NOT EXISTS)?) +(${NAME})(?![\w$]|,| from )()`,
  ],
  [
    'function',
    String.raw`(?:const|let|var) +(${NAME})(?:: [^=\n]{1,200})? *= *(?:async )?(?:function ?)?(${PARAMETERS}${RESULT})(?= *(?:=>|\{))`,
  ],
  [
    'constant',
    String.raw`(?:const|let|var|val|#define) +(?:mut )?(?:${TYPE}(?=${NAME} *=))?(${NAME})(?:: *[^=\n]{1,200})?(?: *= *| +)?${VALUE}`,
  ],
  [
    'function',
    String.raw`(?!(?:if|for|while|switch|catch|return|await|else|new|throw|with|match|case|elif|yield|assert)\b)(?:${TYPE}){0,3}(${NAME})\??(${PARAMETERS}(?:: *[^{;=\n]{1,200}(?=[{;])|(?=(?: const| throws [\w, ]+)?\s*\{)))`,
  ],
  [
    'field',
    String.raw`(?:(?:self|this|exports|module\.exports)\.|(?!(?:case|return|else|import)\b)${TYPE})?["']?(${NAME})["']?[?!]?(?: *:[^=\n"']{1,100}=(?![=>])| *:=| *=(?![=>])|:(?!:)| +: ) *${VALUE}`,
  ],
  [
    'field',
    String.raw`(${NAME}) +(?:[*[\]]*(?:string|u?int\d*|bool|float\d+|\w+\.[A-Z]\w+)|TEXT|INT(?:EGER)?|VARCHAR|BOOLEAN|TIMESTAMP\w*|UUID)\b()`,
  ],
  ['field', String.raw`(?:(?<=[a-z] )${TYPE}(?=${NAME}(?:;|\s+\{\s+get\b))|attr_\w+ :)(${NAME})()`],
];

/** The lookahead keeps the search from trying every shape again at each space of the indentation. */
const LINE = new RegExp(
  String.raw`^([ \t]{0,40})(?=[\w$#"'])(${MODIFIERS})(?:${LINE_SHAPES.map(([, pattern]) => pattern).join('|')})`,
  'gm',
);
const FIRST_LINE = new RegExp(LINE.source);
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
/** An indented name that is simply assigned to is a local variable or an argument, unless it is a model's column. */
const LOCAL_ASSIGNMENT =
  /^\s+[a-z_]\w* *:?=(?! *(?:\w+\.)?(?:\w*Field|Column|ForeignKey|mapped_column|relationship)\()/;
const ENUM_BODY = /\benum +\w+[^{\n]{0,80}\{([^}]{0,4000})/g;
/** Environment variables, and the names under which tools, packages, options, the values of enums and the keys of JSON are registered. */
const QUOTED_NAME =
  /(?:\benv\.|["']|\$\{(?=\w+:[-=?]))([A-Z][A-Z\d]*_[A-Z\d_]+)\b|(?:[tT]ool\(\s*|(?:\bn|N)ame(?::| =) +|[A-Z]{3} = |\bjson:|\((?=["']\w+["'],))["']([a-z]+_\w+)["',]/g;
const BEFORE_QUOTED_NAME = /(?:env\.|["']|\$\{)$/;

/** A name with hyphens, as a key, a target, a case, or the name under which a command, a rule or a tool is registered. */
const HYPHENATED_NAME =
  /(?:^[ \t]*["']?(?=[\w-]+["']?(?::\s| = ))|(?:\b(?:[nN]ame|id|Use)(?::| =) +|(?:[cC]ommand|[tT]ool|add_parser)\(\s*|\bcase )["'])([a-z][a-z\d]*(?:-[a-z\d]+)+)(?![\w./-])/gm;

/** Without what a formatter may change: white space, the kind of quotes, comments and trailing commas. */
function inOneSpelling(code: string): string {
  return code
    .replace(/\/\*.*?\*\/|(?:^|\s)(?:\/\/|# ).*$/gm, '')
    .replaceAll("'", '"')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/ (?=[^\w$" ])|(?<=[^\w$" ]) /g, '')
    .replace(/[,;](?=[)}\]])|[,;: ]+$/g, '')
    .trim();
}

/** The first two groups are the indentation and the modifiers, and each shape has two more. */
const shapeOf = (match: RegExpMatchArray): number =>
  LINE_SHAPES.findIndex((_shape, index) => match[3 + 2 * index] !== undefined);

/**
 * Whether a name may be declared where it stands, at an offset of the first of some lines. These are bytes, one
 * character for each. It misses the member of an enum, and a flag.
 */
export function mayDeclareAt(lines: string, offset: number, name: string): boolean {
  if (name.includes('-') || (name.includes('_') && BEFORE_QUOTED_NAME.test(lines.slice(0, offset))))
    return true;
  const match = FIRST_LINE.exec(lines.replace(BYTE_ORDER_MARK, ''));
  return !!match && match[3 + 2 * shapeOf(match)] === name;
}

function declarationOf(match: RegExpMatchArray): Declaration | null {
  const shape = shapeOf(match);
  const name = match[3 + 2 * shape] ?? '';
  const code = match[4 + 2 * shape] ?? '';
  let form = LINE_SHAPES[shape]?.[0] ?? 'field';
  const isUpperCase = /^[A-Z][A-Z\d_]+$/.test(name);
  const isLocal = match[1] !== '' && match[2] === '' && !isUpperCase;
  if ((form === 'constant' && isLocal) || /^require\(|^await import\(/.test(code)) return null;
  if (form === 'field' && isLocal && LOCAL_ASSIGNMENT.test(match[0])) return null;
  if (form === 'field' && isUpperCase) form = 'constant';
  // A field's value is only ever compared with the literals of a sentence.
  const text =
    code === '' || (form === 'field' && !/^(?:["'\d-]|true|false)/i.test(code)) ? '' : inOneSpelling(code);
  // A value that goes on below its first line is not compared.
  const isWhole = form === 'function' || !/[[({=>+|&\\`]$/.test(text);
  return { name, form, text: isWhole ? text : '' };
}

export function flagsIn(text: string): Declaration[] {
  return readFlags(text).map(({ name }) => ({ name, form: 'flag', text: '' }));
}

function declarationsIn(text: string): Declaration[] {
  const field = (name = ''): Declaration => ({ name, form: 'field', text: '' });
  const found = matchesOf(text, LINE)
    .map(declarationOf)
    .filter((one) => one !== null);
  for (const [, body = ''] of text.includes('enum ') ? matchesOf(text, ENUM_BODY) : [])
    found.push(...(body.match(/(?<=(?:^|[,;\n])\s{0,40})[A-Z]\w+/g) ?? []).map((name) => field(name)));
  for (const [, variable, tool] of text.includes('_') ? matchesOf(text, QUOTED_NAME) : [])
    found.push(field(variable ?? tool));
  for (const [, name] of /[a-z\d]-[a-z\d]/.test(text) ? matchesOf(text, HYPHENATED_NAME) : [])
    found.push(field(name));
  return found.concat(flagsIn(text));
}

/** The bytes of a file in which declarations are read: all of them, or none if it is binary or too large. */
export function sourceIn(path: string, bytes: Buffer): Buffer {
  const isTooLarge = bytes.length > (isData(path) ? MAX_DATA_BYTES : MAX_SOURCE_BYTES);
  return isTooLarge || bytes.subarray(0, 8000).includes(0) ? bytes.subarray(0, 0) : bytes;
}

const copyOf = (text: string): string => Buffer.from(text).toString();

interface Piece {
  readonly text: string;
  readonly declarations: readonly Declaration[];
  /** The piece that last followed it. To compare with that is much quicker than to look a text up. */
  next: Piece | undefined;
}

/**
 * Reads declarations. Most of a file stays the same from one version to the next, so it is cut at its blank lines,
 * and each piece is read once. Equal declarations come back as one and the same object.
 */
export class DeclarationReader {
  private readonly byPiece = new Map<string, Piece>();
  private readonly known = new Map<string, Declaration>();
  private pieceBytes = 0;

  read(path: string, bytes: Buffer): Declaration[] {
    return this.readRuns([sourceIn(path, bytes)]);
  }

  /** Each run is any number of whole pieces. */
  readRuns(runs: readonly Buffer[]): Declaration[] {
    return this.readPieces(runs.flatMap((run) => run.toString('latin1').split(gapIn(run).toString())));
  }

  /** The texts are the bytes of whole pieces, one character for each. */
  readPieces(texts: readonly string[]): Declaration[] {
    const found: Declaration[] = [];
    let last: Piece | undefined;
    for (const text of texts) {
      const piece = last?.next?.text === text ? last.next : (this.byPiece.get(text) ?? this.readPiece(text));
      for (const declaration of piece.declarations) found.push(declaration);
      if (last) last.next = piece;
      last = piece;
    }
    return found;
  }

  private readPiece(text: string): Piece {
    if ((this.pieceBytes += text.length) > MAX_PIECE_BYTES) {
      this.byPiece.clear();
      this.pieceBytes = 0;
    }
    // A piece of a string keeps the whole string in memory, so all that is kept is a copy.
    const bytes = Buffer.from(text, 'latin1');
    const declarations = declarationsIn(bytes.toString().replace(/^\uFEFF/, '')).map((one) =>
      getOrAdd(this.known, `${one.name} ${one.form} ${one.text}`, () => ({
        name: copyOf(one.name),
        form: one.form,
        text: copyOf(one.text),
      })),
    );
    const piece: Piece = { text: bytes.toString('latin1'), declarations, next: undefined };
    this.byPiece.set(piece.text, piece);
    return piece;
  }
}
