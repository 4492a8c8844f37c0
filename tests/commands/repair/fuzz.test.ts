import { readFileSync, chmodSync } from 'node:fs';
import { posix } from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { replaceSpans } from '../../../shared/document/markdown/span';
import { keepEdit } from '../../../shared/engine/repair/edits';
import { creation, write } from '../../helpers/cli';
import { brief, codeOf } from '../../helpers/references';
import { asReported, picker } from '../../helpers/repairs';
import { GitRepo } from '../../helpers/repo';

/** Set FUZZ_SEEDS to try more of them. */
const SEEDS = Array.from({ length: Number(process.env.FUZZ_SEEDS ?? 1) }, (_, index) => index + 1);
const LINE_ENDS = ['\n', '\r\n', '\r'];

const MOVES = [
  ['src/alpha.ts', 'lib/alpha.ts'],
  ['src/beta.ts', 'src/deep/er/second.ts'],
  ['src/gamma.ts', 'src/gamma (new).ts'],
  ['src/delta.ts', 'src/δέλτα.ts'],
  ['src/epsilon.ts', 'src/$&/[id].ts'],
  ['src/zeta.ts', 'src/50% #1.ts'],
  ['src/eta.ts', "src/it's: here.ts"],
  ['assets/old logo.svg', 'assets/brand/logo.svg'],
  ['src/theta.ts', null],
];

const FORMS = [
  (path) => `See ${path}.`,
  (path) => `See \`${path}\` and \`${path}:12\`.`,
  (path) => `🙂 é\t**\`${path}\`**`,
  (path) => `\`\`\`sh\ncat ${path}\n\`\`\``,
  (path) => `| File | Use |\n|---|---|\n| \`${path}\` | It |`,
  (path) => `> - Read\n>   \`${path}\``,
  (path) => `## About \`${path}\``,
  (path, link) => `[it](${link})`,
  (path, link) => `[${path}](${link} "A title")`,
  (path, link) => `[\`${path}\`](${link}#L3)`,
  (path, link) => `- [${posix.basename(path)}](<${decodeURI(link)}>) and [${link}](${link})`,
  (path, link) => `[![logo](${link})](${link})`,
  (path, link) => `[it][${path.length}]\n\n[${path.length}]: ${link}`,
  (path, link) => `<img src="${link}">`,
];

function randomDocument(pick, file) {
  const paragraphs = Array.from({ length: 5 }, () => {
    const [path] = pick(MOVES);
    return pick(FORMS)(path, encodeURI(posix.relative(posix.dirname(file), path)));
  });
  const [path] = pick(MOVES);
  const head = pick(['', '', `---\nfile: ${path}\n---\n`, `---\nfiles: ['${path}']\n---\n`]);
  const lineEnd = pick([...(head ? LINE_ENDS.slice(0, 2) : LINE_ENDS)]);
  return pick(['', '\uFEFF']) + (head + paragraphs.join('\n\n') + pick(['', '\n'])).replaceAll('\n', lineEnd);
}

const markdown = new MarkdownIt({ html: true });
const htmlOf = (text) => markdown.render(text.replace(/^\uFEFF/, ''));
const tagsOf = (text) => htmlOf(text).match(/<\/?\w+/g);

describe('repair', () => {
  test.each(SEEDS)('changes only what it reports, once, and to what holds (seed %i)', async (seed) => {
    const pick = picker(seed);
    const files = Array.from({ length: 40 }, (_, n) => `${pick(['', 'docs/', 'docs/a b/'])}page${n}.md`);
    const texts = Object.fromEntries(files.map((file) => [file, randomDocument(pick, file)]));
    const contents = (side) =>
      Object.fromEntries(MOVES.flatMap((move, n) => (move[side] ? [[move[side], codeOf(`file${n}x`)]] : [])));
    const repo = new GitRepo();
    repo.commit('Start', { ...contents(0), ...texts });
    repo.commit('Move', { ...Object.fromEntries(MOVES.map(([path]) => [path, null])), ...contents(1) });

    const { repaired, left } = await write(repo, 'repair');
    expect(repaired.length).toBeGreaterThan(60);
    const readable = async () =>
      (await creation(repo, 'freshness-audit', '--include', '**/*.md')).data.invalid;
    expect(await readable()).toEqual([]);
    for (const file of files) {
      const own = repaired.filter(({ path }) => path === file);
      expect(repo.read(file)).toBe(asReported(texts[file], own));
      expect(tagsOf(repo.read(file)), repo.read(file)).toEqual(tagsOf(texts[file]));
    }
    const second = await write(repo, 'repair');
    expect(second.changes).toEqual([]);
    expect(second.left.map(brief)).toEqual(left.map(brief));
    expect(left.filter(({ status }) => status === 'moved')).toEqual([]);

    // What was written is still read as a reference to the file, so it breaks when that file goes.
    repo.commit('Repair');
    repo.commit('Delete', Object.fromEntries(Object.keys(contents(1)).map((path) => [path, null])));
    const { broken } = (await creation(repo, 'check')).data;
    const isSeen = ({ path, line, successor }) =>
      broken.some((one) => one.path === path && one.line === line && one.text === successor);
    expect(repaired.filter((one) => one.kind === 'link' && !isSeen(one)).map(brief)).toEqual([]);
  });

  test('passes over a file that is read-only or not UTF-8, and repairs the others', async () => {
    const repo = new GitRepo();
    const line = 'See `src/a.ts`.\n';
    const latin = Buffer.from(`Café. ${line}`, 'latin1');
    repo.commit('Start', {
      'src/a.ts': codeOf('a'),
      'a.md': line,
      'b.md': latin,
      'c.md': line,
      'd.md': `\uFFFD ${line}`,
    });
    repo.commit('Move', { 'src/a.ts': null, 'lib/a.ts': codeOf('a') });
    chmodSync(repo.at('c.md'), 0o444);
    const { repaired, left, warnings } = await write(repo, 'repair');
    expect([repaired, left].map((list) => list.map(({ path }) => path))).toEqual([
      ['a.md', 'd.md'],
      ['b.md', 'c.md'],
    ]);
    expect(warnings).toEqual([
      expect.stringMatching(/b\.md is not UTF-8/),
      expect.stringMatching(/c\.md is read-only/),
    ]);
    expect(readFileSync(repo.at('b.md'))).toEqual(latin);
  });
});

describe('a keep comment', () => {
  const PIECES = [
    'Text',
    '# Title',
    '- item',
    '  ```',
    '> ```',
    '```',
    '```sh',
    '~~~~',
    '    code',
    '<!-- open',
    '-->',
    '<pre>',
    '<div>',
    '',
    '',
  ];
  const COMMENT = '<!-- obsx-keep: src/a.ts -->';

  test('only adds to a text, in its own line ending, and is a block that readers do not see', () => {
    const pick = picker(1);
    for (let round = 0; round < 600; round++) {
      const lineEnd = pick(LINE_ENDS);
      const lines = Array.from({ length: pick([2, 3, 6]) }, () => pick(PIECES));
      const text = pick(['', '\uFEFF']) + lines.join(lineEnd);
      const edit = keepEdit(text, 'src/a.ts');
      const after = replaceSpans(text, [edit]);
      expect([edit.start, edit.text.replaceAll(lineEnd, '')]).toEqual([edit.end, COMMENT]);
      expect(after.startsWith('\uFEFF')).toBe(text.startsWith('\uFEFF'));
      const blocks = markdown
        .parse(after.replace(/^\uFEFF/, ''), {})
        .filter(({ type }) => type === 'html_block');
      expect(
        blocks.map(({ content }) => content),
        JSON.stringify(after),
      ).toContain(`${COMMENT}\n`);
    }
  });

  test('is a comment of MDX in an MDX file, and is read there', async () => {
    const repo = new GitRepo();
    repo.commit('Start', { 'src/a.ts': codeOf('a'), 'a.mdx': 'See `src/a.ts`.\n' });
    repo.commit('Delete', { 'src/a.ts': null });
    await write(repo, 'repair', 'a.mdx', '--keep', 'src/a.ts');
    expect(repo.read('a.mdx')).toBe(`See \`src/a.ts\`.\n\n{/* ${COMMENT} */}\n`);
    expect((await creation(repo, 'check')).code).toBe(0);
  });
});
