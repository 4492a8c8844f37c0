import { linkTargetsOf } from '../link/targets';
import { findLinkTokens } from '../link/tokens';
import type { Rule } from '../rule';

/** An anchor holds when its page has that heading or id. */
export const anchorRule: Rule = {
  find: ({ place, text }) => (place === 'link' ? findLinkTokens(text).anchor : []),
  // Anchors need the Markdown parser, which a run that the cache serves can otherwise do without.
  resolve: async (citations, scene, outcomes) =>
    (await import('./resolve')).checkAnchors(citations, linkTargetsOf(scene), scene.surroundings, outcomes),
};
