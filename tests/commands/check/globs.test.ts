import { describe, expect, test } from 'vitest';
import { creation } from '../../helpers/cli';
import { brokenIn, codeOf, expectVerdicts, repoAfter } from '../../helpers/references';

const rule = (frontmatter) => `---\n${frontmatter}\n---\n\nKeep handlers small.`;
const CODE = { 'src/api/a.ts': codeOf('a'), 'src/ui/b.tsx': codeOf('b'), 'old.js': codeOf('c') };
const MOVED = { 'src/api/a.ts': null, 'server/api/a.ts': codeOf('a'), 'old.js': null };

describe("a rule file's glob", () => {
  test('is broken once its folder has moved, however its tool writes it', async () => {
    const moved = 'src/api/**/*.ts moved server/api/**/*.ts?';
    await expectVerdicts(
      [
        ['.cursor/rules/a.mdc', rule('globs: src/api/**/*.ts'), moved],
        ['.cursor/rules/b.mdc', rule('globs: [src/api/**/*.ts]  # the API'), moved],
        ['.github/instructions/a.instructions.md', rule('applyTo: "src/api/**/*.ts"'), moved],
        [
          '.claude/rules/a.md',
          rule('paths:\n  - "src/api/**/*.ts"\n  - "!x/**"').replaceAll('\n', '\r\n'),
          moved,
        ],
        ['.windsurf/rules/a.md', rule('trigger: glob\nglobs: src/api/**/*.ts'), moved],
        [
          '.kiro/steering/a.md',
          rule("fileMatchPattern: 'src/api/*.{ts,js}'"),
          'src/api/*.{ts,js} moved server/api/*.{ts,js}?',
        ],
        ['.cursor/rules/c.mdc', rule('globs: *.js'), '*.js gone?'],
      ],
      CODE,
      MOVED,
    );
  });

  test('is quiet where it matches, never matched, or is no rule', async () => {
    await expectVerdicts(
      [
        ['.cursor/rules/a.mdc', rule('globs: *.tsx,*.js')],
        ['.cursor/rules/b.mdc', rule('globs: lib/**\ndescription: x')],
        ['.cursor/rules/c.mdc', rule('globs:\nalwaysApply: true')],
        ['.cursor/rules/d.mdc', rule('globs: app/(shop)/[id]/**')],
        ['src/.cursor/rules/a.mdc', rule('globs: ui/**')],
        ['README.md', rule('globs: src/api/**')],
      ],
      { ...CODE, 'app/(shop)/[id]/a.ts': '1', 'app/shop/i/a.ts': '2' },
      { ...MOVED, 'app/shop/i/a.ts': null },
    );
  });

  test('says whether the rule still loads, and can be repaired', async () => {
    const repo = repoAfter(
      {
        ...CODE,
        '.cursor/rules/a.mdc': rule('globs: src/api/**'),
        '.cursor/rules/b.mdc': rule('globs: src/ui/**, src/api/**'),
      },
      MOVED,
    );
    const [alone, beside] = (await creation(repo, 'check')).data.broken;
    expect(alone).toMatchObject({ kind: 'glob', line: 2, column: 8, code: 'rule_glob_empty' });
    expect(alone.message).toContain('so the rule never loads');
    expect(beside.signals).toEqual(['rule-still-loads']);
    await creation(repo, 'repair', '--likely', '--allow-write');
    expect(await brokenIn(repo)).toEqual([]);
  });
});

test("a path from a skill's folder is broken once the file is gone", async () => {
  await expectVerdicts(
    [
      [
        '.claude/skills/a/SKILL.md',
        'Run `${CLAUDE_SKILL_DIR}/scripts/a.sh`.',
        'scripts/a.sh moved scripts/b.sh',
      ],
      [
        '.claude/skills/a/docs/more.md',
        '```sh\nbash "$CLAUDE_SKILL_DIR"/scripts/a.sh\n```',
        'scripts/a.sh moved scripts/b.sh',
      ],
      ['.claude/skills/b/SKILL.md', 'Run `${CLAUDE_SKILL_DIR}/scripts/c.sh`.'],
    ],
    {
      '.claude/skills/a/scripts/a.sh': codeOf('a'),
      '.claude/skills/b/scripts/c.sh': '1',
      'scripts/a.sh': '2',
    },
    { '.claude/skills/a/scripts/a.sh': null, '.claude/skills/a/scripts/b.sh': codeOf('a') },
  );
});
