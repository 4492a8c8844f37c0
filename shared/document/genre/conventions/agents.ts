import type { Convention } from './convention';

/** Most agents read a file with a name in capitals, and keep rules, skills and plans in a folder of their own. */
export const agents: Convention = {
  instructions:
    /(?:^|\/)(?:(?:AGENTS?|CLAUDE|GEMINI|QWEN|WARP|SKILL|CONVENTIONS)(?:\.\w+)?\.md$|\.\w+rules(?:$|\/)|\.(?:claude|cursor|codex|gemini|windsurf|roo|agents?|junie|continue|opencode|amazonq|serena)\/)/,
  scratch: /(?:^|\/)\.\w+\/(?:(?:plans|drafts|notepads|evidence|scratch)\/|scratchpad\.md$)/,
};
