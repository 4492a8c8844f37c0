import pluginSkill from '../../skills/freshness-guard/SKILL.md?raw';

const MARK = '<!-- Written by "obsx install claude". Remove this line to keep your own changes. -->';

/** The skill of the Claude Code plugin, with a mark after its frontmatter that lets a later install replace it. */
export const SKILL = pluginSkill.replace(/^---\n\n/m, `---\n\n${MARK}\n\n`);

export function isOurSkill(text: string): boolean {
  return text.includes(MARK);
}
