import { blanked, matchesOf } from '../../base/text';
import { flagName } from '../../repo/code/flags';
import { isShell } from '../../signals/wording';
import type { Passage } from '../../document/markdown/passage';
import type { Token } from '../rule';

const FLAG = /(?<=^|[\s[|,(/])--[A-Za-z][\w-]*[A-Za-z\d](?![\w*<{-])/g;
/** A flag in a comment or in an argument's text is not one that the command is given. After `$(pwd)`, the command goes on. */
const NOT_ARGUMENTS = /\$\((?:(?!--)[^()\n])*\)|(?<=^|\s)#.*|(?<=[\s=])(?:"[^"\n]*"|'[^'\n]*')|\\\r?\n/gm;
const COMMAND_BEFORE = /(?:^|[\n;`]|\s\|\s|&&|\|\||\$\()((?:(?!\s\|\s|&&|\|\||\$\()[^\n;`])*)$/;
const PROMPT_OR_VARIABLES = /^\s*(?:[$>%❯] +)?(?:\w+=\S* +)*/;
const MAX_COMMAND_LENGTH = 1000;
const MAX_WORDS = 10;

/** Each flag, with the words of its command line that stand before it. A flag that stands by itself has none. */
export function findFlagTokens({ place, text, language }: Passage): Token[] {
  const mayHaveCommands = place === 'span' || (place === 'fence' && (isShell(language) || language === ''));
  if (!mayHaveCommands || !text.includes('--')) return [];
  const code = blanked(text, NOT_ARGUMENTS);
  return matchesOf(code, FLAG).flatMap(({ index: start, 0: flag }): Token[] => {
    if (/var\($/.test(code.slice(Math.max(0, start - 4), start))) return [];
    const before = COMMAND_BEFORE.exec(code.slice(Math.max(0, start - MAX_COMMAND_LENGTH), start))?.[1] ?? '';
    const words = before.replace(PROMPT_OR_VARIABLES, '').match(/\S+/g) ?? [];
    const commandLine = /^[-[(]/.test(words[0] ?? '-') ? [] : words.slice(0, MAX_WORDS);
    // In a fence, a line that starts with a flag is the help of some program, or a style sheet.
    if (place === 'fence' && commandLine.length === 0) return [];
    return [{ start, end: start + flag.length, target: flagName(flag), commandLine, isTentative: true }];
  });
}
