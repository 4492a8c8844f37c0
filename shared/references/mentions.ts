import { NONE } from '../base/collections';
import type { Note } from '../notes/note';

/** What a note's text may name in a repo. Whether a path is one is for the repo to say. */
export interface Mentions {
  readonly paths: readonly string[];
  readonly identifiers: readonly string[];
}

const MAX_PATH_LENGTH = 400;
const MAX_SPAN_LENGTH = 300;
const CODE_SPAN = /(`{1,3})([^`\n]+)\1/y;
/** What a command's user fills in, as in `--depends-on <taskId>`. */
const PLACEHOLDER = /(?<![\w$])<[a-z]\w*>/g;
export const WORD = /(?<![\w$\u00c0-\u024f])[A-Za-z_$\u00c0-\u024f][\w$\u00c0-\u024f]*/g;
// Letters of any script, by range: Unicode property classes take milliseconds to compile.
const PATH_TAIL = /[\w.@+$~/\\()[\]\u00c0-\u1fff\u3040-\ud7ff-]*/y;
const IS_ASCII_PATH_CHARACTER = Array.from({ length: 128 }, (_, code) =>
  /[\w.@+$~()[\]-]/.test(String.fromCharCode(code)),
);
/** A Markdown link to a path with spaces. */
const SPACED_LINK = /\]\((?=[^\s()]{0,400}%20)([^\s():#]{1,400})[)#]/g;
const FILE_NAME = /\.[A-Za-z]\w{0,9}$/;

/** `parseOrder`, `max_age`, `MAX_AGE` and `OrderLine`; not `true`, `Order` or `JSON`. */
export function looksLikeCode(word: string): boolean {
  return /[a-z0-9\u00df-\u00ff][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_+[A-Za-z0-9]|^_+[A-Za-z]/.test(word);
}

function addIdentifiers(span: string, identifiers: Set<string>): void {
  if (/^[A-Za-z_$][\w$]*$/.test(span)) return void (looksLikeCode(span) && identifiers.add(span));
  // A plain word counts where the whole span shows it to be code: `run()`, `Cart.total`.
  const called =
    /^(?:[\w$]+(?:\.|::|#))*([A-Za-z_$][\w$]+)\(.*\)$|^[A-Z][a-z]\w*(?:\.|::|#)([a-z]{5,})$/.exec(span);
  if (called) identifiers.add(called[1] ?? called[2] ?? '');
  for (const part of span.replace(PLACEHOLDER, '').split(' ')) {
    const isPath = /^[^(]*[/\\]|^[\w.-]+\.[a-z]{1,4}(?:[:#]|$)/.test(part);
    for (const word of (isPath ? (part.split('#')[1] ?? '') : part).match(WORD) ?? []) {
      if (looksLikeCode(word)) identifiers.add(word);
    }
  }
}

/** Drops the punctuation of the sentence around a path. Brackets inside one stay, as in `app/[id]/(shop)/page.tsx`. */
function addPath(token: string, paths: Set<string>): void {
  if (/^[A-Za-z][\w./-]+[A-Za-z0-9]$/.test(token)) return void paths.add(token);
  for (const part of token.includes('](') ? token.split('](') : [token]) {
    const path = part
      .replace(/\\(?=[_*[\]])/g, '')
      .replaceAll('\\', '/')
      .replace(/^(?:\w*[([](?![^/]*[)\]]\/)|@(?!\w+\/\w+$))+/, '')
      .replace(/[.)\]]+$/, '')
      .replace(/^(_+)(.+\.[a-z]+)\1$/, '$2');
    if (!path.startsWith('//') && path.length > 2 && (path.includes('/') || /\.[A-Za-z]/.test(path)))
      paths.add(path);
  }
}

/** Chinese, Japanese and Korean set no space around a path, and German joins a word to it: `a.ts-Datei`. */
function readingsOf(token: string): string[] {
  if (!/[\u3040-\ud7ff]|\.[a-z]+-[A-Z]/.test(token)) return [token];
  const parts = token.split(/(?<=\.[A-Za-z]\w{0,9})(?=[\u3040-\ud7ff]|-[A-Z])/);
  return [token, ...parts.map((part) => part.replace(/^[\u3040-\ud7ff]+(?=[A-Za-z]\w)/, ''))];
}

function isPathCharacter(code: number): boolean {
  return (
    IS_ASCII_PATH_CHARACTER[code] ?? ((code >= 0xc0 && code < 0x2000) || (code >= 0x3040 && code < 0xd800))
  );
}

function placeOf(text: string, character: string, from: number): number {
  const at = text.indexOf(character, from);
  return at === -1 ? text.length : at;
}

function dotBeforeLetter(text: string, from: number): number {
  for (let at = text.indexOf('.', from); at !== -1; at = text.indexOf('.', at + 1)) {
    const lowerCase = text.charCodeAt(at + 1) | 32;
    if (lowerCase >= 97 && lowerCase <= 122) return at;
  }
  return text.length;
}

/** Looks only around slashes and dots, to which `indexOf` skips several times faster than a pattern would. */
function addPaths(text: string, paths: Set<string>): void {
  for (let floor = 0, slash = -1, backslash = -1, dot = -1; ;) {
    if (slash < floor) slash = placeOf(text, '/', floor);
    if (backslash < floor) backslash = placeOf(text, '\\', floor);
    if (dot < floor) dot = dotBeforeLetter(text, floor);
    let start = Math.min(slash, backslash, dot);
    if (start === text.length) return;
    PATH_TAIL.lastIndex = start;
    PATH_TAIL.test(text);
    while (start > floor && isPathCharacter(text.charCodeAt(start - 1))) start--;
    floor = PATH_TAIL.lastIndex;
    const isGlobPrefix = text[floor] === '*' && text[floor - 1] === '/' && !text.startsWith('**', start - 2);
    const isGlobSuffix =
      text[start - 1] === '*' && /[./]/.test(text.charAt(start)) && text[start - 2] !== '*';
    if (floor - start <= MAX_PATH_LENGTH && !isGlobPrefix && !isGlobSuffix)
      for (const token of readingsOf(text.slice(start, floor))) addPath(token, paths);
  }
}

export function findMentions(text: string): Mentions {
  const paths = new Set<string>();
  const identifiers = new Set<string>();
  addPaths(text, paths);
  for (const [, target = ''] of text.includes('%20') ? text.matchAll(SPACED_LINK) : NONE)
    paths.add(target.replaceAll('%20', ' '));
  // `indexOf` skips the text between spans much faster than the pattern would.
  for (let at = text.indexOf('`'); at !== -1; at = text.indexOf('`', at + 1)) {
    CODE_SPAN.lastIndex = at;
    const span = CODE_SPAN.exec(text)?.[2];
    if (span === undefined) continue;
    at = CODE_SPAN.lastIndex - 1;
    if (span.length > MAX_SPAN_LENGTH) continue;
    addIdentifiers(span.trim(), identifiers);
    // Backticks also delimit a path with spaces, and a name such as Makefile.
    if ((span.includes(' ') && span.includes('/') && FILE_NAME.test(span)) || /^[A-Z][a-z]+file$/.test(span))
      paths.add(span);
  }
  return {
    paths: paths.size > 0 ? [...paths] : NONE,
    identifiers: identifiers.size > 0 ? [...identifiers] : NONE,
  };
}

/** A mention that can hardly be anything but a file in a repo, unlike `and/or` or `Node.js`. */
export function isSurelyPath(mention: string): boolean {
  return /^[\w.][^/]*\/.*\.[A-Za-z]\w{0,9}$/.test(mention) && !/^[\w-]+\.\w+\//.test(mention);
}

/** A note's `sources` are judged as sources, and not once more as mentions. */
export function mentionsOf({ text, fields }: Note): Mentions {
  const mentions = findMentions(text);
  if (fields.sources.length === 0) return mentions;
  const listed = new Set(fields.sources);
  if (mentions.paths.some((path) => !listed.has(path))) addPaths(fields.sources.join('\n'), listed);
  const paths = mentions.paths.filter((path) => !listed.has(path));
  return { paths: paths.length > 0 ? paths : NONE, identifiers: mentions.identifiers };
}
