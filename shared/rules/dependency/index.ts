import type { Rule } from '../rule';
import { checkDependencies } from './resolve';
import { findPackageTokens } from './tokens';

/** A package holds when some manifest has it. */
export const dependencyRule: Rule = {
  find: findPackageTokens,
  resolve: (citations, { view }, outcomes) => view && checkDependencies(citations, view, outcomes),
};
