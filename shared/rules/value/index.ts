import { literalsOfSentence } from '../../references/literals';
import type { Rule } from '../rule';
import { checkValues } from './resolve';
import { weigh } from '../../signals/weigh';

const MAX_VALUES_FOR_NAME = 6;
/** "Set `USE_TLS` to true" says what the reader may choose, and not what the code has. */
const SETS_VALUE = /(?<!\b(?:is|are|we) )\b(?:set|setting|pass|export) `$/i;

/** A name whose sentence gives values is also a reference to each of them. */
export const valueRule: Rule = {
  derive({ kind, target, signals, isInOpenBox, isTentative }, readSentence) {
    if (kind !== 'name' || isTentative || weigh(signals ?? []) === 'hidden' || isInOpenBox) return [];
    const { whole, before } = readSentence();
    if (SETS_VALUE.test(before)) return [];
    const literals = literalsOfSentence(whole).filter((literal) => !literal.includes(target));
    return literals
      .slice(0, MAX_VALUES_FOR_NAME)
      .map((literal) => ({ literals: [literal, ...literals.filter((other) => other !== literal)] }));
  },
  searchesDeclarations: true,
  resolve: (citations, { view }, outcomes) => view && checkValues(citations, view, outcomes),
};
