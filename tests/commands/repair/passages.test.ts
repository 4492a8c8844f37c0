// An edit that holds can still leave its passage wrong. Each of those is a guess.
import { expect, test } from 'vitest';
import { write } from '../../helpers/cli';
import { brokenIn, codeOf, expectVerdicts, repoAfter } from '../../helpers/references';

const contentOf = (path) => codeOf(path.replace(/\W/g, '_'));

/** The files before and after some moves, each of which is `[from, to]`. Without `to`, the file is removed. */
const changesOf = (moves, others = {}) => [
  { ...Object.fromEntries(moves.map(([from]) => [from, contentOf(from)])), ...others },
  Object.fromEntries(moves.flatMap(([from, to]) => [[from, null], ...(to ? [[to, contentOf(from)]] : [])])),
];

test('a file that went into the tests, a fixture, an example or an archive is a guess', async () => {
  const aside = ['tests/a.ts', 'src/fixtures/b.ts', 'examples/demo/c.ts', 'legacy/d.ts'].map((to) => [
    `src/${to.slice(-4)}`,
    to,
  ]);
  const broken = await expectVerdicts(
    [
      ...aside.map(([from], n) => [`${n}.md`, `It is in \`${from}\`.`, `${from} gone`]),
      ['folder.md', 'It is in `src/mail/`.', 'src/mail/ gone'],
      ['test.md', 'It is in `src/f.test.ts`.', 'src/f.test.ts moved tests/f.test.ts'],
    ],
    ...changesOf([...aside, ['src/mail/g.ts', 'deprecated/mail/g.ts'], ['src/f.test.ts', 'tests/f.test.ts']]),
  );
  expect(broken.slice(0, aside.length).map(({ guess }) => guess)).toEqual(aside.map(([, to]) => to));
});

test('a file that left the folder of its README, or a test that left the package of its command, is a guess', async () => {
  await expectVerdicts(
    [
      ['web/README.md', 'We keep our helper in `src/help.ts`.', 'src/help.ts gone'],
      ['web/AGENTS.md', 'Our page is `src/page.ts`.', 'src/page.ts moved src/ui/page.ts'],
      ['a.md', 'The helper is `web/src/help.ts`.', 'web/src/help.ts moved api/src/help.ts'],
      ['b.md', '```sh\nnpx vitest tests/pay.test.ts\n```', 'tests/pay.test.ts gone'],
      ['c.md', 'It is tested in `tests/pay.test.ts`.', 'tests/pay.test.ts moved api/tests/paying.test.ts'],
    ],
    ...changesOf(
      [
        ['web/src/help.ts', 'api/src/help.ts'],
        ['web/src/page.ts', 'web/src/ui/page.ts'],
        ['tests/pay.test.ts', 'api/tests/paying.test.ts'],
      ],
      { 'web/package.json': '{}', 'api/package.json': '{}' },
    ),
  );
});

test('a short path or a test in the manual of a site is a guess', async () => {
  await expectVerdicts(
    [
      ['docs/a.md', '```sh\nshop --file ./test/setup.js\n```', './test/setup.js gone'],
      ['docs/b.md', 'It is in `src/tills/sum.js`.', 'src/tills/sum.js moved src/bills/sum.js'],
    ],
    ...changesOf(
      [
        ['test/setup.js', 'test/setup.cjs'],
        ['src/tills/sum.js', 'src/bills/sum.js'],
      ],
      { 'mkdocs.yml': 'site_name: Shop\n' },
    ),
  );
});

test('a rename is made beside a removal, and is a guess where its old word still names the page or a product', async () => {
  const [renamed, moved] = ['src/acme-mail.ts moved src/post-mail.ts', 'src/tax.ts moved lib/tax.ts'];
  await expectVerdicts(
    [
      ['a.md', 'It uses `src/acme-mail.ts` and\n`src/fax.ts`.', renamed, 'src/fax.ts gone'],
      ['b.md', 'It uses `src/acme-mail.ts`. See `src/fax.ts`.', renamed, 'src/fax.ts gone'],
      ['c.md', 'It uses `src/tax.ts` and `src/fax.ts`.', moved, 'src/fax.ts gone'],
      ['d.md', 'It uses `src/acme-mail.ts` and `src/tax.ts`.', renamed, moved],
      ['e.md', '- `src/acme-mail.ts` (Acme accounts)', 'src/acme-mail.ts gone'],
      ['acme.md', 'It uses `src/acme-mail.ts`.', 'src/acme-mail.ts gone'],
      ['mail.md', 'It sends Mail with `src/acme-mail.ts`.', renamed],
    ],
    ...changesOf([['src/acme-mail.ts', 'src/post-mail.ts'], ['src/tax.ts', 'lib/tax.ts'], ['src/fax.ts']]),
  );
});

test('a folder of a diagram keeps its name while that would hide an entry that did not go along', async () => {
  const tree = (...names) =>
    `\`\`\`\nsrc/\n└── old/\n${names.map((name) => `    ├── ${name}\n`).join('')}\`\`\`\n`;
  const repo = repoAfter(
    ...changesOf([['src/old/a.ts', 'src/fresh/a.ts'], ['src/old/b.ts', 'src/fresh/b.ts'], ['src/old/c.ts']], {
      'all.md': tree('a.ts', 'c.ts'),
      'some.md': tree('a.ts', 'b.ts'),
    }),
  );
  await write(repo, 'repair');
  expect(repo.read('some.md')).toBe(tree('a.ts', 'b.ts').replace('old', 'fresh'));
  expect(await brokenIn(repo)).toEqual(['old/ gone']);
});

test('a label that has the old path among other words changes with its link', async () => {
  const page = (path) => {
    const name = path.split('/').at(-1);
    const labels = [`the file ${name}.`, `${path}:12`, `\`${path}\` (the sums)`, 'Node.js, e.g. my-a.ts'];
    return labels.map((label) => `- [${label}](${path})\n`).join('');
  };
  const repo = repoAfter(...changesOf([['src/a.ts', 'lib/b.ts']], { 'README.md': page('src/a.ts') }));
  await write(repo, 'repair');
  expect(repo.read('README.md')).toBe(page('lib/b.ts'));
});

test('a file that became a sample, and a script with new types in the quotes of a command, are guesses', async () => {
  await expectVerdicts(
    [
      ['a.md', 'Put your key into `deploy/keys.js`.', 'deploy/keys.js gone'],
      ['b.md', '```sh\npgrep -f "server/index.js"\n```', 'server/index.js gone'],
    ],
    ...changesOf([
      ['deploy/keys.js', 'deploy/keys_template.js'],
      ['server/index.js', 'server/index.ts'],
    ]),
  );
});

test('an old name is a guess where the commit of its rename gave the page the new one too', async () => {
  const [old, next] = ['It broke in `src/own.ts`.\n\n', 'The hooks are in `src/hooks.ts`.\n'];
  const [before, rename] = changesOf([['src/own.ts', 'src/hooks.ts']], { 'a.md': old, 'b.md': old });
  const repo = repoAfter(before, { ...rename, 'a.md': old + next }, { 'b.md': old + next });
  expect(await brokenIn(repo)).toEqual(['src/own.ts gone', 'src/own.ts moved src/hooks.ts']);
});

test('a word in prose that would change its extension, and an address that a moved site still serves, are guesses', async () => {
  const page = '![A till](/images/till.svg)\n';
  const [before, after] = changesOf(
    [
      ['src/Shape.js', 'src/Shape.ts'],
      ['images/till.svg', 'web/images/till.svg'],
    ],
    { 'a.md': 'It draws with Shape.js.\n', 'b.md': page, 'start.md': page },
  );
  const repo = repoAfter(before, { ...after, 'start.md': null, 'web/start.md': page });
  await write(repo, 'repair', '--likely');
  expect(['a.md', 'b.md', 'web/start.md'].map((path) => repo.read(path))).toEqual([
    before['a.md'],
    page.replace('/images', '/web/images'),
    page,
  ]);
});

test('names that were merged, and a variable that lost its prefix, are guesses', async () => {
  const setter = (name) => `export function ${name}(path) {\n  settings.override(path, checked, saved);\n}\n`;
  const reader = (name) => `start();\nconst store = process.env.${name} ?? fallbackStore;\nopen(store);\n`;
  await expectVerdicts(
    [
      ['a.md', 'Call `setUvPath`.\n\nOr call `setServerPath`.', 'setUvPath gone', 'setServerPath gone'],
      ['b.md', 'Call `setUvPath`.', 'setUvPath moved setToolPath'],
      ['c.md', 'Set `SHOP_STORE_NAME`.', 'SHOP_STORE_NAME gone?'],
    ],
    { 'a.ts': setter('setUvPath') + setter('setServerPath'), 'b.ts': reader('SHOP_STORE_NAME') },
    { 'a.ts': setter('setToolPath'), 'b.ts': reader('STORE_NAME') },
  );
});

test('a link that never held is not led to a file of another package, or of the tests', async () => {
  const files = ['api/Cargo.toml', 'api/docs/HACKING.md', 'tests/shop/design.txt', 'docs/TERMS.md'];
  await expectVerdicts(
    [
      ['web/a.md', '[How to help](HACKING.md)', 'HACKING.md missing'],
      ['api/b.md', '[How to help](HACKING.md)', 'HACKING.md moved docs/HACKING.md'],
      ['web/c.md', '[The design](design.txt)', 'design.txt missing'],
      ['web/d.md', '[The terms](TERMS.md)', 'TERMS.md moved ../docs/TERMS.md'],
      ['web/e.md', '[How to help](api/docs/HACKING.md)', 'api/docs/HACKING.md moved ../api/docs/HACKING.md'],
    ],
    Object.fromEntries(files.map((path) => [path, 'Some words.\n'])),
  );
});
