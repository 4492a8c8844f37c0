import type { Convention } from './convention';

/** spec-kit installs its prompts as commands of each agent. */
export const specKit: Convention = {
  vendored: /(?:^|\/)\.\w+\/\w+\/speckit[./-]/i,
};
