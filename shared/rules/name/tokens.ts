import { blanked, matchesOf } from '../../base/text';
import type { Span } from '../../document/markdown/span';
import type { SignalId } from '../../signals/table';
import { isShell } from '../../signals/wording';
import type { Passage } from '../../document/markdown/passage';
import type { Token } from '../rule';

export const WORD = /(?<![\w$\u00c0-\u024f])[A-Za-z_$\u00c0-\u024f][\w$\u00c0-\u024f]*/g;

/** A plain word counts where the whole span shows that it is code, as in `run()` and `Cart.total`. */
const CALL_OR_MEMBER =
  /^(?:[\w$]+(?:\.|::|#))*([A-Za-z_$][\w$]+)\(.*\)$|^[A-Z][a-z]\w*(?:\.|::|#)([a-z]{5,})$/ds;
/** What the reader fills in, as in `<taskId>`, `{task_id}` and `APP_*`, and the names of paths, flags and packages. */
const NOT_NAMES =
  /(?<![\w$])<[a-z]\w*>|\{[a-z]\w*\}|\{\{[^}]{0,80}\}\}|(?<!\w)(?:\w*_[*{<]|[A-Z_]+\*)|\*_\w+|(?<!\S)(?:[^\s(#]*[/\\][^\s#]*|[\w.+-]+\.(?:[a-z]{1,4}|swift|scala|svelte|astro|proto|gradle|prisma|graphql|xcodeproj)(?=[:#\s]|$)|--?[\w-]+)/g;

const HYPHENATED = /^[a-z][a-z\d]*(?:-[a-z\d]+)+$/;
/** A module, or something in one: alone in a span, after `python -m`, or before the `:` of an entry point. */
const DOTTED = String.raw`[a-z_]\w*(?:\.[A-Za-z_]\w*)+`;
const DOTTED_SPAN = new RegExp(String.raw`^${DOTTED}(?=$|\(.*\)$)`, 'g');
const DOTTED_TO_RUN = new RegExp(
  String.raw`(?<=\s-m +)${DOTTED}(?![\w./-])|(?<=^|[\s"'])${DOTTED}(?=:[A-Za-z_]\w*(?:$|[\s"']))`,
  'gm',
);
const DOTTED_IMPORT = new RegExp(String.raw`(?<=^[ \t>]*(?:from|import) +)${DOTTED}`, 'gm');

const VARIABLE = /(?<![\w./<-])[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?![\w*<{>-]|\.\w)/g;
/** A fence in one of these shows no code. */
const SHOWS_TEXT = /^(?:|te?xt|plain(?:text)?|mermaid|dot|plantuml|tree|http|env|dotenv|dockerfile)$/;
const COMMENT = /(?<=^|\s)(?:\/\/|# ).*|\/\*[^]{0,2000}?\*\//gm;
const OWN_VARIABLE =
  /\b(?:const|let|var|val)(?: mut)? +([\w$]+)|^[ \t]*([a-z_]\w*) +:?= |^[ \t]*(\w+)=["']?\$[?(]/gm;

export const isDotted = (name: string): boolean => name.includes('.');
export const isHyphenated = (name: string): boolean => HYPHENATED.test(name);

/** True for `parseOrder`, `max_age`, `MAX_AGE` and `OrderLine`, but not for `true`, `Order` or `JSON`. */
export function looksLikeCode(word: string): boolean {
  // A name such as `__init__` belongs to its language.
  if (/^__\w+__$/.test(word)) return false;
  return /[a-z0-9\u00df-\u00ff][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_+[A-Za-z0-9]|^_+[A-Za-z]/.test(word);
}

/** The names in the text of one code span. */
function wordsInSpan(span: string): Span[] {
  const indices = CALL_OR_MEMBER.exec(span)?.indices;
  const plainName = (indices?.[1] ?? indices?.[2])?.[0];
  const code = span.replace(NOT_NAMES, (text) => ' '.repeat(text.length));
  return [...code.matchAll(WORD)]
    .filter(({ index, 0: word }) => (index === plainName || looksLikeCode(word)) && /^[\w$]+$/.test(word))
    .map(({ index, 0: word }) => ({ start: index, end: index + word.length }));
}

const spansOf = (text: string, pattern: RegExp): Span[] =>
  matchesOf(text, pattern).map(({ index, 0: found }) => ({ start: index, end: index + found.length }));

/** The variables that samples make for their own use. In a shell, those are the ones that keep a command's result. */
export function ownVariablesIn(text: string): Set<string> {
  return new Set(matchesOf(text, OWN_VARIABLE).map((match) => match[1] ?? match[2] ?? match[3] ?? ''));
}

/** A sample's comments and its own variables say nothing about the project. Where it is no code, only variables count. */
function wordsInFence({ text, language }: Passage): Span[] {
  const code = blanked(text, COMMENT);
  const words = isShell(language) || SHOWS_TEXT.test(language) ? spansOf(code, VARIABLE) : wordsInSpan(code);
  const own = ownVariablesIn(code);
  return words.filter(({ start, end }) => !own.has(code.slice(start, end)));
}

/** The names in a code span or a fence. */
export function findNameTokens(passage: Passage): Token[] {
  const { place, text, language } = passage;
  const tokenOf = (span: Span): Token => ({ target: text.slice(span.start, span.end), ...span });
  const tentative = (spans: readonly Span[], signal: SignalId): Token[] =>
    spans.map(({ start, end }) => ({
      target: text.slice(start, end),
      start,
      end,
      isTentative: true,
      signals: [signal],
    }));
  const toRun = (): Span[] => (text.includes('.') ? spansOf(text, DOTTED_TO_RUN) : []);
  if (place === 'span') {
    const whole = isHyphenated(text) ? [{ start: 0, end: text.length }] : spansOf(text, DOTTED_SPAN);
    const others = [...whole, ...toRun(), ...spansOf(text, DOTTED_IMPORT)];
    return [...wordsInSpan(text).map(tokenOf), ...tentative(others, 'unproven-kind')];
  }
  if (place !== 'fence') return [];
  const imports = /^py/.test(language) ? spansOf(text, DOTTED_IMPORT) : [];
  return [
    ...tentative([...wordsInFence(passage), ...imports], 'in-sample'),
    ...tentative(isShell(language) || language === '' ? toRun() : [], 'unproven-kind'),
  ];
}
