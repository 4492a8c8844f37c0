import type { Rule } from '../rule';
import { checkDottedNames } from './dotted';
import { checkNames } from './resolve';
import { findNameTokens, isDotted } from './tokens';

/** A name holds when some code file uses it, and a dotted one when its module is there. */
export const nameRule: Rule = {
  find: findNameTokens,
  searchesDeclarations: true,
  async resolve(citations, { view }, outcomes) {
    if (!view) return;
    const dotted = citations.filter(({ reference }) => isDotted(reference.target));
    const plain = citations.filter(({ reference }) => !isDotted(reference.target));
    if (plain.length > 0) await checkNames(plain, view, outcomes);
    if (dotted.length > 0) await checkDottedNames(dotted, view, outcomes);
  },
};
