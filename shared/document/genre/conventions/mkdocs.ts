import type { Convention } from './convention';

/** MkDocs lists its pages under `nav`. */
export const mkdocs: Convention = {
  navigation: /(?:^|\/)mkdocs[\w.-]*\.ya?ml$/,
};
