import { describe, expect, test } from 'vitest';
import { creation } from '../../helpers/cli';
import { brokenIn, expectVerdicts, repoAfter } from '../../helpers/references';

const npm = (...names) =>
  JSON.stringify({ dependencies: Object.fromEntries(names.map((one) => [one, '1'])) });

/** For each ecosystem: the manifest, with and without a package, and how a text names that package. */
const ECOSYSTEMS = [
  ['package.json', npm('@acme/whisk', 'zod'), npm('zod'), '@acme/whisk'],
  ['composer.json', '{"require":{"php":"8","acme/sieve":"1"}}', '{"require":{"php":"8"}}', 'acme/sieve'],
  ['pyproject.toml', '[project]\r\ndependencies = ["Py_Ladle[cli]>=1"]\r\n', '[project]\r\n', 'py-ladle'],
  ['a/pyproject.toml', '[tool.poetry.group.dev.dependencies]\ntongs = "1"\n', '', 'tongs'],
  ['requirements-dev.txt', '-r base.txt\nspatula==2 # flips\n', '-r base.txt\n', 'spatula'],
  ['Cargo.toml', '[dev-dependencies.pan_lid]\nversion = "1"\n', '[package]\nname = "pot"\n', 'pan_lid'],
  ['go.mod', 'module pot\n\nrequire (\n\texample.org/acme/grater/v2 v2.0.0\n)\n', 'module pot\n', 'grater'],
  ['Gemfile', "gem 'peeler', '~> 1'\n", "# gem 'peeler'\n", 'peeler'],
];

describe('a dependency', () => {
  test('is broken once no manifest has it, in each ecosystem', async () => {
    const broken = await expectVerdicts(
      ECOSYSTEMS.map(([, , , name], index) => [
        `p${index}/README.md`,
        `We use \`${name}\`.`,
        `${name} gone?`,
      ]),
      Object.fromEntries(ECOSYSTEMS.map(([path, before]) => [path, before])),
      Object.fromEntries(ECOSYSTEMS.map(([path, , after]) => [path, after])),
    );
    expect(broken.map(({ kind, target }) => [kind, target])).toEqual(
      ECOSYSTEMS.map(([path]) => ['dependency', path]),
    );
  });

  test('is found with its version, as a label, by its scope and as a program', async () => {
    await expectVerdicts(
      [
        ['a/README.md', 'It needs `whisk@4`.', 'whisk gone?'],
        ['b/README.md', '- **Whisk**: beats eggs', 'Whisk gone?'],
        ['c/README.md', 'Tests run on @acme/oven.', '@acme/oven gone?'],
        ['d/README.md', '```sh\nnpx whisk --fast\n```', 'whisk gone?'],
        ['e/README.md', 'Now whisk the eggs with `zod` or `lodash`.'],
      ],
      { 'package.json': npm('whisk', '@acme/oven', 'zod') },
      { 'package.json': npm('zod') },
    );
  });

  test("holds in another manifest, and is not the project's in an example's", async () => {
    await expectVerdicts(
      [['README.md', 'We use `whisk`. One can use `ladle`.']],
      { 'package.json': npm('whisk'), 'examples/a/package.json': npm('ladle') },
      { 'package.json': npm(), 'web/package.json': npm('whisk'), 'examples/a/package.json': npm() },
    );
  });

  test('stays reported when the line is committed with the removal, unless it tells of that', async () => {
    const repo = repoAfter(
      { 'package.json': npm('whisk') },
      { 'package.json': npm(), 'README.md': 'We use `whisk`.\n', 'AGENTS.md': 'We removed `whisk`.\n' },
    );
    const { broken } = (await creation(repo, 'check')).data;
    expect(broken).toMatchObject([{ path: 'README.md', signals: ['written-after', 'unproven-kind'] }]);
  });

  test('has another fingerprint when it came back and went again', async () => {
    const repo = repoAfter(
      { 'package.json': npm('whisk'), 'README.md': '`whisk`\n' },
      { 'package.json': npm() },
    );
    const fingerprint = async () => (await creation(repo, 'check')).data.broken[0].fingerprint;
    const first = await fingerprint();
    repo.commit('Back', { 'package.json': npm('whisk') });
    expect(await brokenIn(repo)).toEqual([]);
    repo.commit('Again', { 'package.json': npm() });
    expect(await fingerprint()).not.toBe(first);
  });

  test('is unchecked while its manifest cannot be read', async () => {
    const repo = repoAfter(
      { 'package.json': npm('whisk'), 'README.md': '`whisk`\n' },
      { 'package.json': '<<<<' },
    );
    const { code, data } = await creation(repo, 'check');
    expect([code, data.broken]).toEqual([2, []]);
    expect(JSON.stringify(data.unchecked)).toContain('package.json cannot be read');
  });
});
