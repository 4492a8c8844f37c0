const DOCUMENT = /\.(?:md|mdc|mdx|markdown)$|(?:^|\/)\.(?:cursor|windsurf|cline|roo)rules$/i;
const AGENT_FILE =
  /(?:^|\/)(?:(?:AGENTS?|CLAUDE|GEMINI|QWEN|WARP|SKILL|CONVENTIONS|copilot-instructions)(?:\.\w+)?\.md$|\.\w+rules(?:$|\/)|(?:\.(?:claude|cursor|codex|gemini|windsurf|roo|agents?|junie|continue|opencode|amazonq|serena)|\.kiro\/steering|\.github\/(?:instructions|prompts|agents|skills)|memory-bank)\/)/;

const LEFT_OUT: readonly (readonly [reason: string, pattern: RegExp])[] = [
  [
    'vendored',
    /(?:^|\/)(?:node_modules|vendor|vendored|third[-_]?party|site-packages|\.obsidian|\.trash)\//i,
  ],
  // The prompts that BMAD, spec-kit and OpenSpec install are the same in every project.
  ['vendored', /(?:^|\/)(?:[._]bmad(?:-core)?\/|\.\w+\/\w+\/(?:bmad|speckit|opsx|openspec)[./-])/i],
  [
    'fixture',
    /(?:^|\/)(?:_*fixtures?_*|test[-_]?(?:data|files|fixtures?|vault)|__snapshots__|__tests__|golden|dummy)\//i,
  ],
  [
    'template',
    /(?:^|\/)(?:[._]?|[\w-]+[-_])templates?\/|(?:^|[/._-])(?:template|tmpl)\.md$|(?:^|[/.])(?:example|sample)\.md$/i,
  ],
];

/** Whether `check` reads a file of this name. */
export function isDocumentPath(path: string): boolean {
  return DOCUMENT.test(path);
}

/** Whether agents are given this file as instructions, rules or a skill. */
export function isAgentFile(path: string): boolean {
  return AGENT_FILE.test(path);
}

/** Whether it is a skill, a command or an agent's role, which people copy from one project to the next. */
export function isReusablePrompt(path: string): boolean {
  return isAgentFile(path) && /\/(?:skills|commands|agents|prompts|workflows)\//.test(path);
}

/** Why a file's path shows that it is not about this repo, or null. */
export function whyNotOurs(path: string): string | null {
  return LEFT_OUT.find(([, pattern]) => pattern.test(path))?.[0] ?? null;
}

/** Whether a path leads into one of the small projects that show how the repo's product is used. */
export function isInExampleProject(path: string): boolean {
  return /(?:^|\/)(?:examples?|samples|demos)\/./.test(path);
}
