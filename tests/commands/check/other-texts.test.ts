import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { creation } from '../../helpers/cli';
import { brokenIn, codeOf, deleted, expectVerdicts } from '../../helpers/references';
import { GitRepo } from '../../helpers/repo';

const FILLER = 'The shop takes an order and sends a bill. '.repeat(40);
const sections = (...headings) => headings.map((heading) => `## ${heading}\n\n${FILLER}\n`).join('\n');

test('a plan, a review or an analysis tells of its own day, but for its open boxes', async () => {
  const line = 'The sums are in `src/a.ts`.';
  const paper = (title, ...headings) => `# ${title}\n\n${line}\n\n${sections(...headings)}`;
  await expectVerdicts(
    [
      ['docs/refactor-plan.md', paper('Sums', 'Phase 1')],
      ['docs/sums.md', paper('Review of the sums', '2. Findings')],
      ['docs/research/sums.md', paper('Sums', '🎯 Goals')],
      ['docs/方案.md', paper('重构', '背景')],
      [
        'docs/unnamed.md',
        paper('Sums', 'Problem', 'Proposed change', 'Risks', 'Open questions'),
        'src/a.ts gone?',
      ],
      ['docs/draft-plan.md', `---\nstatus: Draft\n---\n${paper('Sums', 'Phase 1')}`],
      ['docs/tasks/completed/sums.md', `Status: To Do\n\n${line}`],
      ['README_OLD.md', line],
      ['.planning/phases/2-sums/CONTEXT.md', `${line}\n\n${FILLER}`, 'src/a.ts gone?'],
      ['docs/plans/sums.md', `${line}\n\n${FILLER}`, 'src/a.ts gone?'],
      ['docs/sums-spec.md', paper('Sums', 'Goals', 'Phase 1')],
      ['docs/bills-spec.md', paper('Bills', 'Goals'), 'src/a.ts gone'],
      ['docs/boxes-plan.md', `${paper('Sums', 'Phase 1')}\n- [ ] Test \`src/b.ts\``, 'src/b.ts gone?'],
      ['docs/active-plan.md', `---\nstatus: active\n---\n${paper('Sums', 'Phase 1')}`, 'src/a.ts gone'],
      ['docs/short-plan.md', `# Plan\n\n## Phase 1\n\n${line}`, 'src/a.ts gone'],
      ['docs/code-review.md', paper('A guide to reviews', 'Goals'), 'src/a.ts gone'],
      ['docs/static-analysis.md', paper('Static analysis', 'Running it'), 'src/a.ts gone?'],
      ['docs/overview.md', paper('Sums', 'Goals', 'Risks'), 'src/a.ts gone'],
      ['DESIGN.md', paper('Sums', 'Problem', 'Solution', 'Risks', 'Non-goals'), 'src/a.ts gone'],
      ['.claude/commands/review.md', paper('Review', 'Phase 1'), 'src/a.ts gone'],
      ['specs/sums/plan.md', paper('Plan', 'Phase 1'), 'src/a.ts gone'],
      ['specs/sums/tasks.md', '- [x] Begin\n- [ ] End'],
      ['specs/bills/plan.md', paper('Plan', 'Phase 1')],
      ['specs/bills/tasks.md', '- [x] Begin\n- [ ] End\n'.repeat(10)],
    ],
    { 'src/a.ts': codeOf('a'), 'src/b.ts': codeOf('b') },
    { 'src/a.ts': null, 'src/b.ts': null },
  );
});

test('a paper that is left out is listed, and is checked when a person names it', async () => {
  const repo = new GitRepo();
  repo.commit('Start', { 'plan.md': `See src/a.ts.\n\n${sections('Phase 1')}`, 'src/a.ts': codeOf('a') });
  repo.commit('Remove', { 'src/a.ts': null });
  expect((await creation(repo, 'check')).data.skipped).toEqual([{ path: 'plan.md', reason: 'record' }]);
  expect(await brokenIn(repo, 'plan.md')).toEqual(['src/a.ts gone']);
});

test("a name that fits one of the project's by chance is not reported", async () => {
  const code = {
    'src/a.ts': 'export function parseOrder() {}\nconst quote = {\n  total_score: 1,\n};\n',
    'playwright.config.js': 'export default {\n  fullyParallel: true,\n};\n',
    '.github/workflows/ci.yml': 'with:\n  tag_name: one\nenv:\n  SHOP_TOKEN: one\n',
    'lib/Bills/bill.ts': 'export function sendBill() {}\n',
  };
  const foreign = Array.from({ length: 8 }, (_, n) => `\`otherName${n}\``).join(', ');
  await expectVerdicts(
    [
      ['docs/copied.md', `It has ${foreign} and \`parseOrder\`.`, 'parseOrder gone?'],
      ['docs/own.md', 'It has `otherName0` and `parseOrder`.', 'parseOrder gone'],
      ['docs/keys.md', 'Set `fullyParallel`, `tag_name` and `SHOP_TOKEN`.', 'SHOP_TOKEN gone?'],
      ['docs/score.md', 'A quote has a `total_score`.', 'total_score gone'],
      ['.claude/agents/judge.md', 'Reply with a `total_score` for `parseOrder`.', 'parseOrder gone'],
      ['docs/bills.md', '```sh\ncd Bills\nnpm run dev\n```'],
      ['docs/run.md', '```sh\nnpm run dev\n```', 'npm run dev missing?'],
      ['docs/submodule.md', '`sendBill` is in `Bills/bill.ts`.'],
    ],
    code,
    { ...deleted(code), 'package.json': '{}', '.gitmodules': '[submodule "Bills"]\n\tpath = Bills\n' },
  );
});

test('a link that only a built site can follow is at most likely, until history removes its target', async () => {
  await expectVerdicts(
    [
      [
        'docs/media.md',
        '![demo](/assets/demo.gif) ![logo](/img/logo.png)',
        '/assets/demo.gif missing?',
        '/img/logo.png gone',
      ],
      ['docs/includes/table.md', '[Exchanges](exchanges.md)'],
      ['docs/labels.md', '(setup)=\n# Start\n\n[Here](#setup) and [elsewhere](#usage)'],
      [
        'docs/abroad.md',
        '[A](/home/me/a/b.md) and [B](/docs/a/b.md)',
        '/home/me/a/b.md missing?',
        '/docs/a/b.md missing?',
      ],
      ['docs/accents.md', '# Níveis\n\n[Here](#niveis)'],
      ['docs/built.md', '[Tools](tools)'],
    ],
    { 'mkdocs.yml': 'site_name: Shop\n', 'public/img/logo.png': 'logo', 'docs/tools.md': '# Tools\n' },
    { 'public/img/logo.png': null, 'docs/tools.md': null, '.gitignore': 'docs/tools.md\n' },
  );
});

test('a path that is only supposed, or a name whose file only changed its folder, is not reported', async () => {
  await expectVerdicts(
    [
      ['if.md', 'If the `specs/` folder exists, read it.', 'specs/ gone?'],
      ['any.md', 'It copies `vendor/` and `specs/`.', 'specs/ gone'],
      ['told.md', '`public/` holds `app.xml`.'],
      ['untold.md', 'Edit `app.xml`.'],
      ['run.md', '```sh\ncat app.xml\n```', 'app.xml moved public/app.xml'],
    ],
    { 'specs/a.txt': 'a', 'vendor/b.txt': 'b', 'app.xml': codeOf('app') },
    { 'specs/a.txt': null, 'vendor/b.txt': null, 'app.xml': null, 'public/app.xml': codeOf('app') },
  );
});

test('a file whose content the clone lacks was not deleted by anyone', async () => {
  const repo = new GitRepo();
  repo.commit('Start', {
    'README.md': '[Film](film.mp4) and src/a.ts\n',
    'film.mp4': 'film',
    'src/a.ts': 'a',
  });
  const id = repo.git('rev-parse', 'HEAD:film.mp4').trim();
  for (const path of [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`, 'film.mp4', 'src/a.ts'])
    rmSync(repo.at(path));
  expect(await brokenIn(repo)).toEqual(['src/a.ts gone']);
});

test('a folder that was poured into a larger one, or a file that was put aside, has no successor', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const filesAt = (pathOf) => Object.fromEntries(names.map((name) => [pathOf(name), codeOf(name)]));
  const code = { ...filesAt((name) => `jobs/${name}/${name}.ts`), 'src/cart.ts': codeOf('cart') };
  await expectVerdicts(
    [['a.md', 'See `jobs/a/` and `src/cart.ts`.', 'jobs/a/ gone', 'src/cart.ts gone']],
    code,
    {
      ...deleted(code),
      ...filesAt((name) => `tasks/${name}.ts`),
      'src/_old/cart.ts': codeOf('cart'),
    },
  );
});

test('a key that several files set for themselves has no one value', async () => {
  await expectVerdicts(
    [['a.md', '`autoStart` is `false` by default.\n\n`maxTries` is 3.', 'maxTries changed?']],
    { 'jobs/a.yaml': 'autoStart: false\nmaxTries: 3\n', 'jobs/b.yaml': 'autoStart: true\n' },
    { 'jobs/a.yaml': 'autoStart: true\nmaxTries: 5\n' },
  );
});

test("the values of enums, a package's name and a tool whose name starts with test are the project's own", async () => {
  const code = {
    'src/status.py': 'class Status(Enum):\n    ON_HOLD = "on_hold"\n',
    'Cargo.toml': '[package]\nname = "shop_cli"\n',
    'src/test_phone.ts': "export default {\n  name: 'test_phone',\n};\n",
  };
  await expectVerdicts(
    [['a.md', '`on_hold`, `shop_cli`, `test_phone`', 'on_hold gone', 'shop_cli gone?', 'test_phone gone']],
    code,
    deleted(code),
  );
});

test('a function that only stands where another stood is not its successor', async () => {
  const codeWith = (name, body = 'pass') => `def ${name}(\n    order,\n):\n    ${body}\n`;
  const body = 'return carts.find(order.id)';
  await expectVerdicts(
    [['a.md', 'Use `as_proxy`. Call `load_cart`.', 'as_proxy gone', 'load_cart moved read_cart']],
    { 'a.py': codeWith('as_proxy'), 'b.py': codeWith('load_cart', body) },
    { 'a.py': codeWith('call_tool') },
    { 'b.py': codeWith('read_cart', body) },
  );
});

test('a .gitignore with CRLF and blank lines hides only what it lists', async () => {
  await expectVerdicts(
    [['a.md', 'See `src/db` and `src/made`.', 'src/db gone']],
    { 'src/db/a.ts': codeOf('a'), 'src/made/b.ts': codeOf('b') },
    { 'src/db/a.ts': null, 'src/made/b.ts': null, '.gitignore': '*.log\r\n\r\nmade/\r\n' },
  );
});

test('a name that many things have, or that the code looks for, is not that of the one which is gone', async () => {
  const code = {
    'tasks/sums/research/a.txt': 'a',
    '__tests__/a.ts': codeOf('a'),
    'shop.config.ts': codeOf('config'),
    'CLAUDE.md': `# CLAUDE.md\n\n${FILLER}`,
    'src/i18n/de/a.json': '{}',
  };
  const broken = await expectVerdicts(
    [
      ['work.md', "Write into the task's `research/`.", 'research/ gone?'],
      ['tests.md', 'Tests are in `__tests__/` folders.', '__tests__/ gone?'],
      ['config.md', 'The tool reads `shop.config.ts`.', 'shop.config.ts moved shop.config.js?'],
      ['output.md', '```xml\n<file>__tests__/a.ts</file>\n```'],
      ['naming.md', 'Use kebab-case naming: `__tests__/a.ts`.', '__tests__/a.ts gone?'],
      ['locale.md', 'Texts are in `src/i18n/{locale}/`.', 'src/i18n/ gone'],
    ],
    {
      ...code,
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}/__tests__/x.ts`, name])),
      'src/main.ts': "load('shop.config.ts');\n",
    },
    { ...deleted(code), 'shop.config.js': codeOf('config'), 'AGENTS.md': code['CLAUDE.md'] },
  );
  expect(broken.map(({ path }) => path)).not.toContain('AGENTS.md');
});

test("a file of the reader's project is not the one that an example project had", async () => {
  const code = { 'examples/shop/jobs/greet.ts': codeOf('greet'), 'src/made/out.ts': codeOf('out') };
  await expectVerdicts(
    [
      ['docs/start.md', 'Your first job is `jobs/greet.ts`.', 'jobs/greet.ts gone?'],
      ['docs/list.md', '# Shop\n\n## Examples\n\nSee `examples/shop/jobs`.', 'examples/shop/jobs gone'],
      ['examples/shop/README.md', 'It begins in `greet.ts`.', 'greet.ts gone'],
      ['docs/output.md', '# Shop\n\n## Generated files\n\n- `src/made/out.ts`', 'src/made/out.ts gone?'],
      ['docs/legacy/start.md', 'See `src/made/out.ts`.'],
      ['legacy/README.md', 'See `src/made/out.ts`.', 'src/made/out.ts gone'],
    ],
    code,
    deleted(code),
  );
});

test("a script's variable is the project's own, and the value in a sample of settings is no default", async () => {
  await expectVerdicts(
    [['a.md', '`SHOP_PORT` is 80 by default.\n\nThe script reads `SHOP_TOKEN`.', 'SHOP_TOKEN gone?']],
    { '.env.example': 'SHOP_PORT=80\n', 'run.sh': 'token="${SHOP_TOKEN:-none}"\n' },
    { '.env.example': 'SHOP_PORT=8080\n', 'run.sh': 'token=none\n' },
  );
});

test('an example is made up, unless it is a long path that the repo had', async () => {
  const code = { 'src/shop/jobs/cart.ts': codeOf('cart'), 'src/bill.ts': codeOf('bill'), 'demo/a.sh': 'a' };
  await expectVerdicts(
    [
      ['a.md', 'Copy a job (e.g. `src/shop/jobs/cart.ts`).', 'src/shop/jobs/cart.ts gone?'],
      ['b.md', 'Name it after its job (e.g. `src/bill.ts`).', 'src/bill.ts gone?'],
      ['c.md', 'Read `src/shop/jobs/cart.ts` if present.', 'src/shop/jobs/cart.ts gone?'],
      ['d.md', '# Shop\n\n## What was cut\n\n- `src/bill.ts`', 'src/bill.ts gone?'],
      ['run-the-example.md', 'Run `src/bill.ts`.', 'src/bill.ts gone'],
      ['notes.example.md', 'Run `src/bill.ts`.'],
      ['site.md', 'See [the demo](/demo).'],
    ],
    { ...code, 'mkdocs.yml': 'site_name: Shop\n' },
    deleted(code),
  );
});

test('a text that cites many commits or line numbers tells of one day', async () => {
  const line = 'The sums are in `src/a.ts`.';
  const list = (count, item) => Array.from({ length: count }, (_, index) => `- ${item(index)}`).join('\n');
  const text = (cited) => `# Sums\n\n${line}\n\n${FILLER}\n\n${cited}`;
  await expectVerdicts(
    [
      ['docs/state.md', text(list(12, (index) => `PR #${index + 1}`)), 'src/a.ts gone?'],
      ['docs/few.md', text(list(3, (index) => `PR #${index + 1}`)), 'src/a.ts gone'],
      ['docs/code-scan.md', text(list(10, (index) => `src/b.ts:${index + 1}`))],
      ['docs/tour.md', text(list(10, (index) => `src/b.ts:${index + 1}`)), 'src/a.ts gone'],
      ['docs/handover.md', line, 'src/a.ts gone?'],
      ['docs/work.md', `# Sums\n\n## Modified files\n\n${line}`, 'src/a.ts gone?'],
    ],
    { 'src/a.ts': codeOf('a'), 'src/b.ts': codeOf('b') },
    { 'src/a.ts': null },
  );
});

test('a file that a command writes is yet to be made, and the keys of a Compose file are not our names', async () => {
  const code = { 'docker-compose.yml': 'services:\n  shop:\n    depends_on: []\n' };
  await expectVerdicts(
    [
      ['write.md', '```sh\ncat > src/a.ts\n```'],
      ['read.md', '```sh\ncat src/a.ts\n```', 'src/a.ts gone'],
      ['compose.md', 'Order the services with `depends_on`.'],
    ],
    code,
    { 'src/a.ts': codeOf('a') },
    { ...deleted(code), 'src/a.ts': null },
  );
});

test('a text that says where its paths start is believed', async () => {
  const stated = 'Paths below are relative to `packages/core/`.';
  await expectVerdicts(
    [
      ['a.md', `${stated}\n\nSee \`src/a.ts\` and \`src/b.ts\`.`, 'src/b.ts gone'],
      ['b.md', 'See `src/a.ts`.', 'src/a.ts moved packages/core/src/a.ts'],
      ['.cursor/scratchpad.md', 'See `src/b.ts`.'],
    ],
    { 'src/a.ts': codeOf('a'), 'src/b.ts': codeOf('b') },
    { 'src/a.ts': null, 'src/b.ts': null, 'packages/core/src/a.ts': codeOf('a') },
  );
});

test.each([
  ['bin/shop', []],
  ['src/shop.go', ['README.md']],
])('where the clone lacks an old %s, the files that are unchecked are %j', async (path, unchecked) => {
  const repo = new GitRepo();
  repo.commit('Start', { 'README.md': 'It speaks `GraphQL`.\n', [path]: 'built\n', 'a.go': 'package a\n' });
  const blob = repo.git('rev-parse', `HEAD:${path}`);
  repo.commit('Tidy', { [path]: null });
  rmSync(repo.at(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  expect((await creation(repo, 'check')).data.unchecked.map((one) => one.path)).toEqual(unchecked);
});
