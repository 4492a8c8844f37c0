import type { Convention } from './convention';

/** OpenSpec installs its prompts as commands of each agent. */
export const openspec: Convention = {
  vendored: /(?:^|\/)\.\w+\/\w+\/(?:opsx|openspec)[./-]/i,
};
