import type { Convention } from './convention';

/** Cline reads its memory bank at the start of each task. */
export const cline: Convention = {
  instructions: /(?:^|\/)memory-bank\//,
};
