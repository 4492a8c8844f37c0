import type { Convention } from './convention';

/** BMAD installs its prompts in a folder of its own, and as commands of each agent. */
export const bmad: Convention = {
  vendored: /(?:^|\/)(?:[._]bmad(?:-core)?\/|\.\w+\/\w+\/bmad[./-])/i,
};
