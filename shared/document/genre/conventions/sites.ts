import type { Convention } from './convention';

/** Jekyll, Hugo, Starlight, Nextra, Mintlify and Docsify. A post tells of the day on which it was published. */
export const sites: Convention = {
  changelog: /(?:^|\/)(?:blog|_posts)\/(?!(?:.*\/)?(?:README|AGENTS|CLAUDE)\.md$)/i,
  listsPages: /(?:^|\/)(?:hugo\.\w+|(?:astro|next)\.config\.\w+)$/,
  navigation: /(?:^|\/)(?:(?:docs|mint)\.json|_sidebar\.md)$/,
};
