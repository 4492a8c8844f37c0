import type { Convention } from './convention';

/** Jekyll, Hugo, Starlight, Mintlify and Docsify. A post tells of the day on which it was published. */
export const sites: Convention = {
  changelog: /(?:^|\/)(?:blog|_posts)\/(?!(?:.*\/)?(?:README|AGENTS|CLAUDE)\.md$)/i,
  navigation: /(?:^|\/)(?:_config\.yml|hugo\.\w+|astro\.config\.\w+|(?:docs|mint)\.json|_sidebar\.md)$/,
};
