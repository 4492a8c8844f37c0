import { extended } from '../../base/objects';
import { blanked, lineBefore, matchesOf } from '../../base/text';
import type { Passage } from '../../document/markdown/passage';
import type { Rule, Token } from '../rule';
import { checkPaths } from './resolve';
import { findPathTokens, isWholeSpanPath } from './tokens';
import { findTreeEntries, isTreeDiagram } from './trees';
import { isShell } from '../../signals/wording';

/** The path in an import starts from the file that the snippet would stand in, which is not known. */
const IMPORT_PATH = /(?<=\b(?:from|import|require\(|mock\() ?)["'][^"'\n]+["']/g;
const CHANGE_OF_FOLDER = /\bcd +([^\s;&|)]+)/g;
const MAX_COMMAND_LENGTH = 300;
/** Cursor's rules link to a file by its path in the repo. */
const CURSOR_LINK = /(?<=^mdc:)[^#*]+/;

function inDiagram(code: string): Token[] {
  const { entries, others } = findTreeEntries(code);
  return [...entries.map((entry) => ({ ...entry, place: 'tree' as const })), ...others];
}

/** Whether a path stands after a `>`, or is where `cp` puts a file. */
function isWritten(text: string, { start, end }: Token): boolean {
  const before = lineBefore(text, start).slice(-MAX_COMMAND_LENGTH);
  const isLast = /^["']? *(?:$|[\r\n;&#])/.test(text.slice(end, end + 40));
  return / >>? *["']?$/.test(before) || (isLast && /(?:^|[\s;&])cp [^;&|]*\S +["']?$/.test(before));
}

/** The paths of some commands, each with the folder that the last `cd` before it went to. */
function inCommands(text: string): Token[] {
  const tokens = findPathTokens(blanked(text, IMPORT_PATH));
  const steps = tokens.length === 0 ? [] : matchesOf(text, CHANGE_OF_FOLDER);
  return tokens.map((found) => {
    const token = isWritten(text, found) ? extended(found, { isWritten: true as const }) : found;
    const folder = steps.findLast(({ index, 0: step }) => index + step.length < token.start)?.[1];
    return folder !== undefined && /^\w[\w./-]*$/.test(folder) ? extended(token, { folder }) : token;
  });
}

/** A command in a shell's fence is there to be run. Any other line of a fence may show what some other project has. */
function inFence({ text, language }: Passage): Token[] {
  const hasPrompts = /^\$ /m.test(text);
  const isCommand = ({ start, target }: Token): boolean => {
    const before = lineBefore(text, start);
    const isWordOfComment = /(?:^|\s)# /.test(before) && /^[^/]+\/$/.test(target);
    return !isWordOfComment && (hasPrompts ? before.startsWith('$ ') : isShell(language));
  };
  return inCommands(text).map((token) =>
    isCommand(token) ? token : extended(token, { signals: ['in-sample'] as const }),
  );
}

function find(passage: Passage): Token[] {
  const { place, text } = passage;
  if (place === 'link') {
    const { index = 0, 0: target } = CURSOR_LINK.exec(text) ?? {};
    return target === undefined ? [] : [{ start: index, end: index + target.length, target }];
  }
  if (place === 'fence') return isTreeDiagram(text) ? inDiagram(text) : inFence(passage);
  if (place === 'span' && isWholeSpanPath(text)) return [{ start: 0, end: text.length, target: text }];
  return place === 'span' ? inCommands(text) : findPathTokens(text);
}

/** A path holds when it is found from the note's folder, a package above it or the root, or as the end of a path. */
export const pathRule: Rule = {
  find,
  resolve: (citations, { view }, outcomes) => view && checkPaths(citations, view, outcomes),
};
