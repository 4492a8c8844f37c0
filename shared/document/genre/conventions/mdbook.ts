import type { Convention } from './convention';

/** An mdBook or a GitBook lists its chapters in SUMMARY.md. */
export const mdbook: Convention = {
  navigation: /(?:^|\/)SUMMARY\.md$/,
};
