import { linkTargetsOf } from '../link/targets';
import { findLinkTokens } from '../link/tokens';
import type { Rule } from '../rule';
import { SAID_OF_TARGET } from '../link';

/** An anchor holds when its page has that heading or id. */
export const anchorRule: Rule = {
  find: (passage) => findLinkTokens(passage).anchor,
  disregards: SAID_OF_TARGET,
  // Anchors need the Markdown parser, which a run that the cache serves can otherwise do without.
  resolve: async (citations, scene, outcomes) =>
    (await import('./resolve')).checkAnchors(citations, linkTargetsOf(scene), scene.surroundings, outcomes),
};
