import { besidePage, includesIn } from './common';
import type { Convention, Include } from './convention';

/** Most agents read a file with a name in capitals, and keep rules, skills and plans in a folder of their own. */
export const agentFiles: Convention = {
  instructions:
    /(?:^|\/)(?:(?:AGENTS?|CLAUDE|GEMINI|QWEN|WARP|SKILL|CONVENTIONS)(?:\.\w+)?\.md$|\.\w+\/?rules(?:$|\/)|\.(?:claude|cursor|codex|gemini|windsurf|roo|agents?|junie|continue|opencode|amazonq|serena)\/)/,
  scratch: /(?:^|\/)\.\w+\/(?:(?:plans|drafts|notepads|evidence|scratch)\/|scratchpad\.md$)/,
};

/** A path with a folder and an extension, or a text or data file. So `@scope/package` and `@app.route` are none. */
const IMPORT =
  /(?<=^|[\s*])@(?<path>[\p{L}\w.][\p{L}\w.-]*(?:(?:\/[\p{L}\w.-]+)+\.[A-Za-z]\w*|\.(?:mdc?|txt|json|ya?ml|toml)))(?=[.,;:!?)*]*(?:\s|$)|#)/dgu;

/** Claude Code and Gemini CLI load `@a.md` from the folder of the file that imports it, unless it stands in code. */
export const agentImport: Include = {
  find: ({ place, text, dialect }) =>
    place === 'prose' && dialect === 'instructions' && text.includes('@') ? includesIn(text, IMPORT) : [],
  startsOf: (link) => [besidePage(link)],
};
