import type { Rule } from '../rule';
import { checkLinks } from './resolve';
import { linkTargetsOf } from './targets';
import { findIncludes, findLinkTokens } from './tokens';

/** A link holds when its target is there. */
export const linkRule: Rule = {
  find({ place, text }) {
    if (place === 'link') return findLinkTokens(text).link;
    return place === 'prose' || place === 'fence' ? findIncludes(text) : [];
  },
  resolve: (citations, scene, outcomes) =>
    checkLinks(citations, linkTargetsOf(scene), scene.surroundings, outcomes),
};
