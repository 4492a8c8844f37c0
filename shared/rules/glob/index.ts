import type { Rule } from '../rule';
import { checkGlobs } from './resolve';
import { findGlobTokens } from './tokens';

/** A glob in the frontmatter of an agent's rule holds when it matches a file. */
export const globRule: Rule = {
  find: ({ place, source }) => (place === 'frontmatter' ? findGlobTokens(source) : []),
  resolve: (citations, { view }, outcomes) => view && checkGlobs(citations, view, outcomes),
};
