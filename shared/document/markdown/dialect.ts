/**
 * How a text is read. In `instructions`, the files that an agent loads as it starts, `@a.md` imports a file. `strict`
 * lets HTML swallow a fence as CommonMark does, for an edit that must not show there.
 */
export type Dialect = 'markdown' | 'strict' | 'mdx' | 'instructions';

export function dialectOf(path: string): Dialect {
  if (/\.mdx$/i.test(path)) return 'mdx';
  return /(?:^|[/\\])(?:AGENTS|CLAUDE|GEMINI)(?:\.local)?\.md$/.test(path) ? 'instructions' : 'markdown';
}

/** The language of a code block that holds the `import` and `export` lines of an MDX page. */
export const MODULE_CODE = 'mdx-module';
