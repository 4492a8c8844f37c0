import { test } from 'vitest';
import { codeOf, deleted, expectVerdicts } from '../../helpers/references';
import { note } from '../../helpers/repo';

test('one line of an agent file or of an open task is held to each kind of reference', async () => {
  const lines = [
    ['Read `src/a.ts`.', 'src/a.ts gone'],
    ['Read [it](/src/a.ts).', '/src/a.ts gone'],
    ['Read [it](/guide.md#setup).', '/guide.md#setup gone'],
    ['Add a retry to `parseOrder`.', 'parseOrder gone'],
    ['Run `npm run lint`.', 'npm run lint gone'],
    ['`SESSION_MINUTES` is 30.', 'SESSION_MINUTES changed'],
  ];
  await expectVerdicts(
    lines.flatMap(([line, verdict], index) => [
      [`p${index}/AGENTS.md`, line, verdict],
      [`backlog/tasks/task-${index}.md`, note({ status: 'To Do' }, line), verdict],
    ]),
    {
      'src/a.ts': 'export function parseOrder() {}\n',
      'src/b.ts': 'export const SESSION_MINUTES = 30;\n',
      'guide.md': '# Guide\n\n## Setup\n',
      'package.json': '{"scripts": {"lint": "eslint"}}',
    },
    {
      'src/a.ts': null,
      'src/b.ts': 'export const SESSION_MINUTES = 15;\n',
      'guide.md': '# Guide\n',
      'package.json': '{}',
    },
  );
});

test("a name is reported only where it was the project's own, and the text says that it is there", async () => {
  const code = {
    'src/a.ts':
      'export class OldResult {}\nexport class AppFault {}\nexport function makeCart() {}\nvi.stubEnv("A");\nconst quote = {\n  price1m: 1,\n};\n',
    'src/a.test.ts': 'const packageA = 1;\n',
    'tests/setup.py': 'def fake_order():\n    pass\n',
    'src/b.py': 'def run():\n    line_count = 1\n    call(\n        max_tokens=5,\n    )\n',
    'src/Cart.cs': 'class Cart {\n    public int LineCount { get; set; }\n}\n',
    'src/MemberList.vue': codeOf('member'),
  };
  await expectVerdicts(
    [
      ['docs/types-review.md', '# Review of the types\n\n**Date**: 2026-03-01\n\n`OldResult` lacks typing.'],
      ['docs/types.md', '# Type coverage report\n\n`OldResult` lacks typing.', 'OldResult gone?'],
      ['docs/other-project.md', 'Tests call `vi.stubEnv`.'],
      ['docs/only-in-tests.md', 'Here `packageA` calls `fake_order`.'],
      ['docs/local.md', 'See `line_count` and `max_tokens`.'],
      ['docs/ban.md', 'The reply SHALL NOT include:\n\n- the volume\n- `price1m`'],
      ['docs/planned.md', 'Add `RecapData`.'],
      ['docs/moved-to-a-test.md', 'Call `makeCart`.'],
      ['docs/left-in-a-test.md', 'Errors use `AppFault`.', 'AppFault gone'],
      ['docs/was-there.md', 'Implement `OldResult` for each new step.', 'OldResult gone'],
      ['docs/property.md', 'Read `LineCount`.', 'LineCount gone'],
      ['docs/component.md', 'Render `MemberList`.', 'MemberList moved PeopleList'],
    ],
    code,
    { 'src/recap.ts': 'export interface RecapData {}\n' },
    { ...deleted(code), 'src/recap.ts': null, 'src/PeopleList.vue': codeOf('member') },
    {
      'src/b.test.ts': 'function makeCart() {}\nthrow new AppFault();\n',
      'drafts/a.yaml': 'error: AppFault\n',
    },
  );
});

test("a path is reported only where it meant a file of the project's own", async () => {
  const code = {
    'src/count.js': '1',
    'src/login.js': 'let user = ask()',
    'src/ui/index.ts': '2',
    'scripts/seed.sh': '3',
    'specs/001/tasks.md': '- [ ] One\n',
    'spec/dummy/config/shop.rb': '4',
    '.shop/state.json': '{}',
    'types/a.d.ts': '5',
    'src/query/load.ts': codeOf('load'),
    'src/ui/old/page.ts': '10',
    'hooks/on-start.sh': '8',
    'public/images/a.svg': codeOf('logo'),
  };
  await expectVerdicts(
    [
      ['docs/each-feature.md', 'Tick the box in `tasks.md`.'],
      ['docs/users-file.md', 'The tool keeps its state in `.shop/state.json`.', '.shop/state.json gone?'],
      ['docs/users-app.md', 'Set it up in `config/shop.rb`.'],
      ['docs/package.md', 'Install `@erp/types`.'],
      ['docs/never-existed.md', '`cmd/plugins/` holds loaders.'],
      ['docs/plans/later.md', 'The total comes from `src/later.ts`.', 'src/later.ts gone?'],
      [
        'backlog/tasks/task-1.md',
        note({ status: 'To Do' }, 'The total goes into `src/later.ts`.'),
        'src/later.ts gone?',
      ],
      ['docs/manual.md', 'The total comes from `src/later.ts`.', 'src/later.ts gone'],
      ['docs/bullet.md', '✅ Use count.js', 'count.js gone'],
      ['docs/converted.md', 'Read `src/login.js`.', 'src/login.js moved src/login.ts'],
      ['docs/diagram.md', '```\nsrc/ui/\n└── index.ts\n```', 'index.ts gone'],
      ['docs/usage.md', '# Usage\n\n## Examples\n\n```sh\nsh scripts/seed.sh\n```', 'scripts/seed.sh gone'],
      ['docs/book.md', '{{#include ../src/none.rs}}', '../src/none.rs missing?'],
      ['docs/site.md', '![logo](/images/a.svg)', '/images/a.svg gone'],
      [
        'docs/far.md',
        '[a](../../src/index.ts) [b](../../other/a.ts)',
        '../../src/index.ts moved ../src/index.ts',
      ],
      ['docs/ported.md', 'Run `hooks/on-start.sh`.', 'hooks/on-start.sh gone'],
      ['.claude/plans/quiet-river.md', 'Extend `src/count.js`.'],
      ['docs/test-plan.md', `Extend \`src/count.js\`.\n\n${'## A step ✅\n\n'.repeat(3)}`],
      ['docs/snippet.mdx', 'Then <Snippet src="none.mdx" /> follows.'],
      ['docs/route.md', 'Open `/ui/old` in the browser.'],
      ['docs/deeper.md', 'Read `query/load.ts`.', 'query/load.ts moved scope/tree/load.ts'],
      ['docs/tutorial.md', 'Create a file `count.js`.'],
      ['docs/quoted.md', 'It writes "Replaced by [5](0005-new.md)".'],
      [
        '.claude/skills/any/SKILL.md',
        'An app has `app/a.ts`, `app/b.ts`, `app/c.ts` and `ui/index.ts`.',
        'ui/index.ts gone?',
      ],
      ['.claude/skills/own/SKILL.md', 'Start at `ui/index.ts`.', 'ui/index.ts gone'],
      [
        'docs/copied.md',
        '[a](/en/a) [b](/en/b) [c](/en/c) [d](#query) [e](other.md)',
        '#query missing?',
        'other.md missing?',
      ],
    ],
    {
      ...code,
      'src/index.ts': 'read(".shop/state.json");\n',
      'src/ui/a.ts': '7',
      'specs/002/tasks.md': '- [ ] Two\n',
    },
    { 'src/later.ts': '6', 'src/login.ts': 'let user: User = ask();' },
    {
      ...deleted(code),
      'src/later.ts': null,
      'public/images/b.svg': codeOf('logo'),
      'hooks/on_start.py': '9',
      'src/scope/tree/load.ts': codeOf('load'),
    },
  );
});

test('a script that never existed is reported only where the text says that the project has it', async () => {
  await expectVerdicts(
    [
      ['AGENTS.md', 'Run `npm run audit:all`.', 'npm run audit:all missing'],
      ['docs/backend.md', '```sh\ncd ../backend\nnpm run migrate\n```'],
      ['docs/built-in.md', 'Run `npm run env` or `npm run restart`.'],
      ['docs/program.md', 'Run `pnpm vitest`.'],
      ['docs/ci.md', '```yaml\nrun: npm run publish\n```'],
      ['docs/start.md', '```sh\nnpm create shop\nnpm run dev\n```'],
      ['specs/001/plan.md', 'Then `npm run export` prints it.'],
    ],
    { 'package.json': '{"scripts": {"vitest": "vitest"}}' },
    { 'package.json': '{"devDependencies": {"vitest": "4"}}' },
  );
});

test('in the checklists of spec-kit, Kiro, OpenSpec and the Tasks plugin, only open work is live', async () => {
  const design = 'It builds on `src/old.ts`.';
  await expectVerdicts(
    [
      [
        'specs/001-cart/tasks.md',
        '- [P] marks parallel work\n\n- [x] T001 [P] Create the model in src/cart.py\n- [X] T002 Read src/old.ts\n- [ ] T003 [US1] Extend src/old.ts\n- [ ] T004 Create src/later.py',
        'src/cart.py missing?',
        'src/old.ts gone',
      ],
      ['specs/001-cart/plan.md', design, 'src/old.ts gone'],
      [
        '.kiro/specs/open/tasks.md',
        '- [x] 1. Start\n  - Read src/old.ts\n- [ ] 2. Go on\n  - Extend src/old.ts',
        'src/old.ts gone',
      ],
      ['.kiro/specs/done/tasks.md', '- [x] 1. Start\n- [ ]* 2. Test src/old.ts'],
      ['.kiro/specs/done/design.md', design],
      [
        'openspec/changes/nearly/tasks.md',
        `${'- [x] 1.1 Done\n'.repeat(9)}- [ ] 2.1 Try src/old.ts`,
        'src/old.ts gone',
      ],
      ['openspec/changes/nearly/proposal.md', design],
      ['openspec/changes/archive/old/proposal.md', design],
      ['openspec/specs/cart/spec.md', design, 'src/old.ts gone'],
      [
        'notes/list.md',
        '- [/] Tidy src/old.ts 📅 2026-04-01\n- [-] Test src/old.ts\n- [x] Read src/old.ts ✅ 2026-03-01',
        'src/old.ts gone',
      ],
      [
        '.beans/shop-1.md',
        note({ status: 'todo' }, `${design} Then \`npm run export\` works.`),
        'src/old.ts gone',
      ],
      ['.beans/shop-2.md', note({ status: 'completed' }, design)],
    ],
    { 'src/old.ts': '1', 'package.json': '{}' },
    { 'src/old.ts': null },
  );
});
