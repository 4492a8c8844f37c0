import { matchesOf } from '../../base/text';
import type { Span } from '../../document/markdown/span';

/** A piece of text that may be a path. Whether it is one is for the repo to say. */
export interface PathToken extends Span {
  readonly target: string;
}

const MAX_PATH_LENGTH = 400;
// Letters of any script are given by range, as Unicode property classes take milliseconds to compile.
const LETTERS = String.raw`\u00c0-\u1fff\u3040-\ud7ff`;
const PART = String.raw`(?:[\w@+$~()[\]${LETTERS}-]|\{[\w.,/-]{1,200}\})`;
/**
 * A run of the characters that a path may have. The search starts at a slash or a dot, which is much quicker than
 * trying every word, and the first group is what the run has before that.
 */
const RUN = new RegExp(
  String.raw`(?:[/\\]|\.(?=[A-Za-z./\\]))(?<=((?:${PART}|\.){0,400}).)(?:${PART}|[./\\]){0,400}`,
  'g',
);
/** Chinese, Japanese and Korean set no space around a path, and German joins a word to it: `a.ts-Datei`. */
const JOINED_WORD =
  /(?<=\.[A-Za-z]\w{0,9})(?:[\u3040-\ud7ff]+|-[A-Z]\w*)|^[\u3040-\ud7ff]+(?=[A-Za-z]\w)|\]\(/g;
const PUNCTUATION_BEFORE = /^(?:\w*[([](?![^/]*[)\]]\/)|@|~~)+/;
const PUNCTUATION_AFTER = /(?:[.)\]\\]|~~){1,9}$/;
/** What stands for a folder that paths start from anyway: `$CLAUDE_PROJECT_DIR/`, `<repo-root>/`, `${CLAUDE_SKILL_DIR}/`. */
const ROOT_VARIABLE =
  /(?:\$\{?|[<{])\w{0,20}(?:repo|project|plugin|workspace|skill)[_-]?(?:root|dir|folder)[>}"]*\//gi;
const SCOPED_PACKAGE = /^[([]?@[\w-]+\/[\w-]+[.)\]]*$/;
const FILE_NAME = /\.[A-Za-z]\w{0,9}$/;
const CODE_FILE_NAME =
  /^[a-z_][\w.-]*\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|cpp|php|sh|sql|vue|svelte|json|ya?ml|toml)$/;

/** `src/{a,b}.ts` stands for two paths. */
function expandBraces(path: string): string[] {
  const [, before = '', choices, after = ''] = /^([^{]*)\{([^{}]*,[^{}]*)\}([^{]*)$/.exec(path) ?? [];
  if (choices === undefined) return path.includes('{') ? [] : [path];
  return choices.split(',').map((choice) => before + choice + after);
}

/** Drops the sentence's punctuation around a path. Brackets inside one stay, as in `app/[id]/(shop)/page.tsx`. */
function trimmed(piece: string, at: number): PathToken[] {
  if (SCOPED_PACKAGE.test(piece)) return [];
  let start = PUNCTUATION_BEFORE.exec(piece)?.[0].length ?? 0;
  let typed = piece.slice(start).replace(PUNCTUATION_AFTER, '');
  // Underscores are emphasis where they close after a file's extension, whether or not they open here.
  const emphasis = /\.[a-z]+(_+)$/.exec(typed)?.[1] ?? '';
  if (emphasis !== '') typed = typed.slice(0, -emphasis.length);
  if (emphasis !== '' && typed.startsWith(emphasis)) {
    start += emphasis.length;
    typed = typed.slice(emphasis.length);
  }
  const path = typed.replace(/\\(?=[_*[\]])/g, '').replaceAll('\\', '/');
  const mayBePath = path.length > 2 && /\w/.test(path) && (path.includes('/') || /\.[A-Za-z]/.test(path));
  if (!mayBePath || path.length > MAX_PATH_LENGTH || /^(?:\/\/|~|\$)|\.\.\.|^(?:e\.g|i\.e)$/i.test(path))
    return [];
  // A template such as `src/i18n/{locale}/` says that its folder exists.
  const [folder] = /^[\w.][\w./-]*\/[\w-]+\/(?=\{[\w-]+\})/.exec(typed) ?? [];
  if (folder) return [{ start: at + start, end: at + start + folder.length, target: folder }];
  return expandBraces(path).map((target) => ({ start: at + start, end: at + start + typed.length, target }));
}

/** A piece of a glob, a URL or a template, such as `src/` in `src/*.ts` or in `src/<name>.ts`, is not a path. */
function isPieceOfPattern(text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 3)];
  const isBold = before === '**' || (after.startsWith('**') && after !== '**/' && text[end - 1] !== '/');
  if (/[/_.-]/.test(text.charAt(end - 1)) && /^[*<{%]/.test(after) && !(isBold && after.startsWith('*')))
    return true;
  // After a scheme, as in `hub:acme/whisk` or `/project:shop/list`, or after a module's `::`, no folder is meant.
  if (before === '::') return true;
  if (/^[a-z]:$/.test(before) && !/\.[A-Za-z]\w*\W*$|\/$/.test(text.slice(start, end))) return true;
  return (
    /[*>}%:]$/.test(before) &&
    /[./_-]/.test(text.charAt(start)) &&
    !(before === '**' && after.startsWith('**'))
  );
}

export function findPathTokens(typed: string): PathToken[] {
  const text = typed.replace(ROOT_VARIABLE, (variable) => ' '.repeat(variable.length));
  const tokens: PathToken[] = [];
  for (const { index: found, 0: rest, 1: start = '' } of matchesOf(text, RUN)) {
    const index = found - start.length;
    const run = start + rest;
    // A glob or a template says that its folder exists. With one word, as in `src/*.ts`, that could be any project's folder.
    const isFolderOfGlob =
      /^[\w.][\w./-]*\/[\w-]+\/$/.test(run) && /[*<]/.test(text.charAt(index + run.length));
    const startsWord = !/[*>}%]/.test(text.charAt(index - 1));
    if (!(isFolderOfGlob && startsWord) && isPieceOfPattern(text, index, index + run.length)) continue;
    let from = 0;
    for (const joint of matchesOf(run, JOINED_WORD)) {
      tokens.push(...trimmed(run.slice(from, joint.index), index + from));
      from = joint.index + joint[0].length;
    }
    tokens.push(...trimmed(run.slice(from), index + from));
  }
  return tokens;
}

/** Backticks also mark off a path with spaces, and a name such as `Makefile`. */
export function isWholeSpanPath(span: string): boolean {
  const hasSpacedName =
    /^[^\s]+\/[^\n|<>=*]* [^\n|<>=*]*$/.test(span) && !/ [./-]| \S+\/|\.\w+ \S+\.\w+$/.test(span);
  return (hasSpacedName && FILE_NAME.test(span)) || /^[A-Z][a-z]+file$/.test(span);
}

/** A file with at least one of its folders. */
export function isWholeFilePath(target: string): boolean {
  return isSurelyPath(target) && target.includes('/') && !target.endsWith('/');
}

/** Whether a text can hardly be anything but a file or a folder of a repo, unlike `and/or` or `Node.js`. */
export function isSurelyPath(target: string): boolean {
  if (!target.includes('/')) return CODE_FILE_NAME.test(target);
  return (
    /^[\w.][^/]*\//.test(target) &&
    !/^[\w-]+\.\w+\//.test(target) &&
    (FILE_NAME.test(target) || target.endsWith('/'))
  );
}
