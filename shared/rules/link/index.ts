import type { Rule } from '../rule';
import { checkLinks } from './resolve';
import { linkTargetsOf } from './targets';
import { findLinkTokens } from './tokens';

/** A dead link is of no use to a reader, whatever its sentence says about the target. */
export const SAID_OF_TARGET = [
  'says-removed',
  'negated',
  'under-removal',
  'under-ban',
  'readers-project',
] as const;

/** A link holds when its target is there. */
export const linkRule: Rule = {
  find: (passage) => findLinkTokens(passage).link,
  disregards: SAID_OF_TARGET,
  resolve: (citations, scene, outcomes) =>
    checkLinks(citations, linkTargetsOf(scene), scene.surroundings, outcomes),
};
