import type { Convention } from './convention';

/** VitePress and VuePress list their pages in their settings. */
export const vitepress: Convention = {
  navigation: /(?:^|\/)\.(?:vitepress|vuepress)\/(?:config|sidebar)[\w./-]*$/,
};
