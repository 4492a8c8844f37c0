import type { Rule } from '../rule';
import { checkFlags } from './resolve';
import { findFlagTokens } from './tokens';

/** A flag holds when the project's own code declares it. */
export const flagRule: Rule = {
  find: findFlagTokens,
  searchesDeclarations: true,
  resolve: (citations, { view }, outcomes) => view && checkFlags(citations, view, outcomes),
};
