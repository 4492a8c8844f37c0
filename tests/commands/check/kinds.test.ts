import { describe, expect, test } from 'vitest';
import { creation } from '../../helpers/cli';
import { brokenIn, codeOf } from '../../helpers/references';
import { GitRepo } from '../../helpers/repo';

/** A repo with some files, and then one commit for each change. */
function after(files, ...changes) {
  const repo = new GitRepo();
  for (const change of [files, ...changes]) repo.commit('Change', change);
  return repo;
}

const move = (from, to, text = codeOf('a')) => ({ [from]: null, [to]: text });

describe('a path', () => {
  test('is reported with its place, its commit and its successor', async () => {
    const repo = after({
      'AGENTS.md': '# Rules\r\n\r\nRead é `src/csv.ts:12`.\r\n',
      'src/csv.ts': codeOf('a'),
    });
    const sha = repo.commit('Group the exports', move('src/csv.ts', 'src/export/csv.ts'));
    const { code, data } = await creation(repo, 'check');
    expect([code, data.checked, data.references]).toEqual([1, 1, 1]);
    expect(data.broken).toMatchObject([
      {
        path: 'AGENTS.md',
        line: 3,
        column: 9,
        kind: 'path',
        text: 'src/csv.ts',
        status: 'moved',
        successor: 'src/export/csv.ts',
        removed_by: sha,
        removed_in: { subject: 'Group the exports' },
      },
    ]);
  });

  test("keeps its author's form, through a chain of renames", async () => {
    const doc =
      'See ./src/a.ts.\n\nSee `a.ts`.\n\nSee web\\src\\a.ts.\n\nSee @web/src/a.ts.\n\nSee `src/`.\n';
    const repo = after(
      { 'web/package.json': '{}', 'web/AGENTS.md': doc, 'web/src/a.ts': codeOf('a') },
      move('web/src/a.ts', 'web/lib/a.ts'),
      move('web/lib/a.ts', 'web/lib/b.ts'),
    );
    expect(await brokenIn(repo)).toEqual([
      './src/a.ts moved ./lib/b.ts',
      'a.ts moved b.ts',
      'web\\src\\a.ts moved web\\lib\\b.ts',
      'web/src/a.ts moved lib/b.ts',
      'src/ gone',
    ]);
  });

  test('that was exact must hold where it was, and a short one may move', async () => {
    const files = {
      'README.md': 'See `src/index.ts` and `a.ts`.\n',
      'src/index.ts': '1',
      'web/src/index.ts': '2',
      'src/a.ts': codeOf('a'),
    };
    expect(await brokenIn(after(files, { 'src/index.ts': null }, move('src/a.ts', 'lib/a.ts')))).toEqual([
      'src/index.ts gone',
    ]);
  });

  test('has only a guess when its file was split', async () => {
    const repo = after(
      { 'README.md': 'See src/a.ts.\n', 'src/a.ts': codeOf('long') + codeOf('b') },
      { 'src/a.ts': null, 'src/x.ts': codeOf('long'), 'src/y.ts': codeOf('b') },
    );
    expect((await creation(repo, 'check')).data.broken).toMatchObject([
      { status: 'gone', guess: 'src/x.ts' },
    ]);
  });

  test('is found in a fence, a diagram, braces and the frontmatter', async () => {
    const doc =
      '---\nentry: src/a.ts\n---\n```sh\nnode src/b.ts\n```\n\n```\nshop/\n└── src/\n    └── c.ts\n```\n\nSee src/{d,e}.ts.\n';
    const all = (text) => Object.fromEntries([...'abcd'].map((name) => [`src/${name}.ts`, text]));
    expect(await brokenIn(after({ 'README.md': doc, ...all('1'), 'src/e.ts': '1' }, all(null)))).toEqual([
      'src/a.ts gone',
      'src/b.ts gone',
      'c.ts gone',
      'src/{d,e}.ts gone',
    ]);
  });

  test('is not broken when it never existed, is now ignored, or was written with its deletion', async () => {
    const repo = after(
      { 'README.md': 'See src/new.ts and src/stamp.ts.\n', 'src/stamp.ts': '1', 'src/old.ts': '1' },
      { 'src/stamp.ts': null, '.gitignore': 'stamp.ts\n' },
      { 'src/old.ts': null, 'docs/why.md': 'We removed src/old.ts.\n' },
    );
    expect(await brokenIn(repo)).toEqual([]);
  });

  test('is broken by a move that is not even staged', async () => {
    const repo = after({ 'README.md': 'See src/a.ts.\n', 'src/a.ts': codeOf('a') }).write(
      move('src/a.ts', 'src/b.ts', `${codeOf('a')}// More\n`),
    );
    expect((await creation(repo, 'check')).data.broken).toMatchObject([
      { successor: 'src/b.ts', removed_by: null },
    ]);
  });

  test('in a ticked box is missing when the box says that it was made, and no commit has it', async () => {
    const tasks =
      '- [x] T1 Create the model in src/user.py\n- [x] T2 Create src/order.py\n- [x] T3 Read src/none.py\n- [ ] T4 Create src/later.py\n';
    const repo = after({ 'specs/001/tasks.md': tasks, 'src/order.py': '1' }, { 'src/order.py': null });
    expect((await creation(repo, 'check')).data.broken).toMatchObject([
      { text: 'src/user.py', status: 'missing', code: 'ticked_path_missing' },
    ]);
  });
});

describe('a link', () => {
  test("resolves from the note's folder, whatever other packages have", async () => {
    const repo = after(
      { 'web/AGENTS.md': '[entry](./src/index.ts)\n', 'web/src/index.ts': '1', 'api/src/index.ts': '2' },
      { 'web/src/index.ts': null },
    );
    expect((await creation(repo, 'check')).data.broken).toMatchObject([
      { kind: 'link', code: 'cited_path_gone', target: 'web/src/index.ts' },
    ]);
  });

  test('needs no history, and is led to the one file that it can mean', async () => {
    const doc =
      '[a](src/a.ts) [b](none.md) ![c](../my%20logo.png) [d](https://example.com/x.md) [e](../../../issues) [f](/src/a.ts)\n';
    expect(await brokenIn(after({ 'docs/a.md': doc, 'src/a.ts': '1', 'my logo.png': '1' }))).toEqual([
      'src/a.ts moved ../src/a.ts',
      'none.md missing',
    ]);
  });

  test('in an Obsidian vault may start from its root, or be a name', async () => {
    const files = {
      'a/one.md': '[x](b/two.md) [y](two.md) [z](two)\n',
      'b/two.md': '',
      '.obsidian/app.json': '{}',
    };
    expect(await brokenIn(after(files))).toEqual([]);
  });
});

test('an anchor follows a renamed heading, and is missing when there never was one', async () => {
  const guide = (title) => `# Guide\n\n## ${title}\n\nRun the installer.\n\n## 🚀 Q&A\n\n<a id="end"></a>\n`;
  const doc =
    '# Top part\n\n[a](guide.md#setup) [b](guide.md#-qa) [c](guide.md#end) [d](#top-part) [e](#none)\n';
  expect(
    await brokenIn(
      after({ 'README.md': doc, 'guide.md': guide('Setup') }, { 'guide.md': guide('Set it up') }),
    ),
  ).toEqual(['guide.md#setup moved guide.md#set-it-up', '#none missing']);
});

describe('a name', () => {
  test('is followed in any language that declares it', async () => {
    const sources = {
      'a.ts': 'export function NAME(line: string) {\n  BODY\n}\n',
      'a.py': 'def NAME(line):\n    BODY\n',
      'a.go': 'func (o *Order) NAME(line string) error {\n\tBODY\n}\n',
      'a.rs': 'pub(crate) fn NAME(line: &str) -> u8 {\n    BODY\n}\n',
      'A.java': 'class A {\n  public static int NAME(String line) {\n    BODY\n  }\n}\n',
      'A.hx': 'class A {\n\tpublic static function NAME(line:String):Int {\n\t\tBODY\n\t}\n}\n',
      'a.c': 'int NAME(char *line)\n{\n  BODY\n}\n',
      'a.rb': 'def NAME\n  BODY\nend\n',
      'a.sh': 'NAME() {\n  BODY\n}\n',
    };
    const named = (verb) =>
      Object.fromEntries(
        Object.entries(sources).map(([path, text], n) => [
          path,
          text.replace('NAME', `${verb}_order${n}`).replace('BODY', `return split(line, ${n})`),
        ]),
      );
    const numbers = [...Object.keys(sources).keys()];
    const repo = after(
      { 'README.md': numbers.map((n) => `Call \`parse_order${n}()\`.\n\n`).join(''), ...named('parse') },
      named('read'),
    );
    expect(await brokenIn(repo)).toEqual(numbers.map((n) => `parse_order${n} moved read_order${n}`));
  });

  test('does not live on in a comment, a changelog, a lock file or a fixture', async () => {
    const elsewhere = {
      'src/b.ts': '// Once AppFault.\n',
      'CHANGELOG.md': 'AppFault',
      'yarn.lock': 'AppFault',
      'fixtures/a.ts': 'AppFault',
    };
    const repo = after(
      { 'README.md': 'Errors use `AppFault`.\n', 'src/a.ts': 'class AppFault {}\n', ...elsewhere },
      { 'src/a.ts': '' },
    );
    expect(await brokenIn(repo)).toEqual(['AppFault gone']);
  });

  test("holds in another file, and is not the project's if the code only used it", async () => {
    const files = {
      'README.md': 'See `parseOrder` and `stubEnv`.\n',
      'a.ts': 'function parseOrder() {}\nvi.stubEnv("A");\n',
    };
    expect(await brokenIn(after(files, { 'a.ts': '', 'b.py': 'def parseOrder(): pass\n' }))).toEqual([]);
  });
});

test('a command follows a renamed script or target, and only a package script can be missing', async () => {
  const manifests = (lint, docs) => ({
    'package.json': JSON.stringify({ scripts: { [lint]: 'eslint .', build: 'tsc' } }),
    Makefile: `${docs}: all\n\tsphinx\n`,
  });
  const doc =
    'Run `npm run lint`, `pnpm build` and `make sure`.\n\n```sh\nmake docs\nnpm run audit:all\nyarn tsc\n```\n\n- [ ] `npm run later` passes\n';
  expect(
    await brokenIn(after({ 'README.md': doc, ...manifests('lint', 'docs') }, manifests('check', 'manual'))),
  ).toEqual(['npm run lint moved npm run check', 'make docs moved make manual', 'npm run audit:all missing']);
});

test('a value is changed only where the sentence gives the old one and lacks the new', async () => {
  const doc =
    '`SESSION_MINUTES` is 30.\n\n`SESSION_MINUTES` went from 30 to 15.\n\nTry `SESSION_MINUTES` at 5.\n\n`MODE` is `fast`.\n';
  const code = (minutes, mode) => ({
    'a.ts': `export const SESSION_MINUTES = ${minutes};\nconst APP_MODE = '${mode}';\n`,
  });
  const repo = after({ 'README.md': doc.replace('MODE', 'APP_MODE'), ...code(30, 'fast') }, code(15, 'safe'));
  expect((await creation(repo, 'check')).data.broken).toMatchObject([
    { line: 1, kind: 'value', status: 'changed', message: expect.stringContaining('it is 15') },
    { line: 7, text: 'APP_MODE' },
  ]);
});

test('a mention that is kept, in the file or in the settings, is not reported', async () => {
  const repo = after(
    { 'README.md': 'See a.ts, b.ts and c.ts.\n', 'a.ts': '1', 'b.ts': '1', 'c.ts': '1' },
    { 'a.ts': null, 'b.ts': null, 'c.ts': null },
  );
  repo
    .configure({ keep: ['a.ts'] })
    .write({ 'README.md': 'See a.ts, b.ts and c.ts.\n\n<!-- obsx-keep: b.ts -->\n' });
  expect(await brokenIn(repo)).toEqual(['c.ts gone']);
});
