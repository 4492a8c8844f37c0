import type { Convention } from './convention';

/** Docusaurus copies the manual at each release, also for each translation. */
export const docusaurus: Convention = {
  frozenManual: /(?:^|\/)(?:\w+_)?(?:versioned_docs|docusaurus-plugin-content-docs)\/version-[^/]+\//,
  listsPages: /(?:^|\/)docusaurus\.config\.\w+$/,
  navigation: /(?:^|\/)sidebars\.\w+$/,
};
