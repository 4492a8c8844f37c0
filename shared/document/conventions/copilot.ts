import type { Convention } from './convention';

/** GitHub Copilot reads its instructions, prompts, agents and skills from `.github/`. */
export const copilot: Convention = {
  instructions:
    /(?:^|\/)(?:copilot-instructions(?:\.\w+)?\.md$|\.github\/(?:instructions|prompts|agents|skills)\/)/,
};
