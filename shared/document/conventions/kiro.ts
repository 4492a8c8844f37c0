import type { Convention } from './convention';

/** Kiro gives the agent its steering files. */
export const kiro: Convention = {
  instructions: /(?:^|\/)\.kiro\/steering\//,
};
