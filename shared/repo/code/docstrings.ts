import { countWhile } from '../../base/collections';
import { once } from '../../base/once';
import { matchesOf } from '../../base/text';

/** Comments and short strings are matched too, so that quotes inside them open nothing. */
const STRING = /("""|''')[^]*?(?<!\\)\1|#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
/** A string is a statement of its own at the top, after the colon of a definition, or after an assignment's last word. */
const STARTS_STATEMENT = /(?:^|[^\s(,=[{+\\][ \t\r]*\n)\s*[rRuU]?$|@(?:module|type)?doc +$/;

/** The offsets at which the docstrings of a file start and end, in turn. */
function docstringEdges(text: string): number[] {
  return matchesOf(text, STRING).flatMap(({ index, 0: { length }, 1: quotes }) =>
    quotes && STARTS_STATEMENT.test(text.slice(Math.max(0, index - 200), index))
      ? [index, index + length]
      : [],
  );
}

/** Gives a test of whether an offset lies in a docstring. The file is read when that is first asked. */
export function docstringTest(path: string, bytes: Buffer): (offset: number) => boolean {
  if (!/\.(?:pyi?|exs?|jl)$/.test(path)) return () => false;
  const edges = once(() => docstringEdges(bytes.toString('latin1')));
  return (offset) => countWhile(edges(), (edge) => edge <= offset) % 2 === 1;
}
