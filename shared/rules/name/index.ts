import type { Rule } from '../rule';
import { checkNames } from './resolve';
import { findNameTokens } from './tokens';

/** A name holds when some code file uses it. */
export const nameRule: Rule = {
  find: ({ place, text }) =>
    place === 'span'
      ? findNameTokens(text).map((span) => ({ target: text.slice(span.start, span.end), ...span }))
      : [],
  resolve: (citations, { view }, outcomes) => view && checkNames(citations, view, outcomes),
};
