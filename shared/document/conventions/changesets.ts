import type { Convention } from './convention';

/** A changeset is an entry for the next changelog. */
export const changesets: Convention = {
  changelog: /(?:^|\/)\.changeset\//,
};
