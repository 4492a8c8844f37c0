/** Where a tool, or a common habit, keeps its notes. The globs start at the vault's root. */
export interface Layout {
  readonly name: string;
  /** The layout is only assumed where some file matches one of these. Without them, its own globs decide. */
  readonly signs?: readonly string[];
  readonly tasks?: readonly string[];
  /** A glob, or a folder with a slash at its end, which stands for all of its notes that are not tasks. */
  readonly documents?: readonly string[];
}

export const LAYOUTS: readonly Layout[] = [
  {
    name: 'Backlog.md',
    signs: ['.backlog/config.{yml,yaml}', 'backlog.config.yml'],
    tasks: ['.backlog/{tasks,drafts,completed,archive}/**/*.md'],
    documents: ['.backlog/docs/', '.backlog/decisions/'],
  },
  {
    name: 'spec-kit',
    signs: ['.specify/**', 'specs/*/tasks.md'],
    tasks: ['specs/*/tasks.md'],
    documents: [
      'specs/*/{spec,plan,research,data-model,quickstart}.md',
      'specs/*/contracts/**/*.md',
      '.specify/memory/',
    ],
  },
  {
    name: 'OpenSpec',
    signs: ['openspec/{specs,changes}/**'],
    tasks: ['openspec/changes/**/tasks.md'],
    documents: ['openspec/specs/', 'openspec/project.md', 'openspec/changes/*/{proposal,design}.md'],
  },
  {
    name: 'Kiro',
    tasks: ['.kiro/specs/**/tasks.md'],
    documents: ['.kiro/specs/**/{requirements,design,bugfix}.md', '.kiro/steering/'],
  },
  {
    name: 'BMAD',
    signs: ['{_bmad,.bmad,.bmad-core,_bmad-output}/**'],
    tasks: [
      '_bmad-output/implementation-artifacts/[0-9]*.md',
      '_bmad-output/implementation-artifacts/stories/**/*.md',
      'docs/sprint-artifacts/[0-9]*.md',
      'docs/stories/**/*.md',
    ],
    documents: ['_bmad-output/planning-artifacts/', '_bmad-output/project-context.md'],
  },
  { name: 'beans', tasks: ['.beans/**/*.md'] },
  { name: 'Memory bank', documents: ['memory-bank/', '.serena/memories/'] },
  {
    name: "Agents' instructions",
    documents: [
      ...['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.claude/CLAUDE.md', '.gemini/GEMINI.md'],
      ...['.claude/rules/', '.cursor/rules/', '.clinerules/', '.windsurf/rules/'],
      ...['.github/copilot-instructions.md', '.github/instructions/'],
    ],
  },
  {
    name: 'Documentation',
    documents: ['README.md', 'CONTRIBUTING.md', 'ARCHITECTURE.md', 'DEVELOPMENT.md', 'docs/', 'doc/'],
  },
  { name: 'Decision records', documents: ['adr/', 'adrs/', 'decisions/'] },
];
