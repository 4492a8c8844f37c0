import { expect, test } from 'vitest';
import { creation, write } from '../../helpers/cli';
import { codeOf, expectVerdicts } from '../../helpers/references';
import { GitRepo } from '../../helpers/repo';

const moving = (moves) => {
  const side = (index) => Object.fromEntries(moves.map((move, n) => [move[index], codeOf(`file${n}x`)]));
  return [side(0), { ...Object.fromEntries(moves.map(([from]) => [from, null])), ...side(1) }];
};

test('a successor that cannot be written in its place is a guess, and its neighbours are still repaired', async () => {
  const broken = await expectVerdicts(
    [
      ['tick.md', 'See `src/a.ts` and `src/b.ts`.', 'src/a.ts gone', 'src/b.ts moved lib/b.ts'],
      ['cell.md', '| File |\n|---|\n| `src/c.ts` |', 'src/c.ts gone'],
      ['bold.md', 'See src/d.py for more.', 'src/d.py gone'],
      ['span.md', 'See `src/d.py` for more.', 'src/d.py moved lib/__main__.py'],
      ['yaml.md', '---\nfiles: [src/e.ts]\n---\nText', 'src/e.ts gone'],
      ['space.md', 'See src/f.ts for more.', 'src/f.ts gone'],
    ],
    ...moving([
      ['src/a.ts', 'lib/a`1.ts'],
      ['src/b.ts', 'lib/b.ts'],
      ['src/c.ts', 'lib/c|1.ts'],
      ['src/d.py', 'lib/__main__.py'],
      ['src/e.ts', 'lib/[id].ts'],
      ['src/f.ts', 'lib/f 1.ts'],
    ]),
  );
  for (const one of broken.filter(({ status }) => status === 'gone'))
    expect(one).toMatchObject({ guess: expect.stringMatching(/^lib\//), by_hand: true });
});

test('a successor that would change what its passage says is a guess', async () => {
  await expectVerdicts(
    [
      ['heading.md', '## UI (`src/ui/`)\n\n- `begin.js` starts it', 'begin.js gone'],
      ['slash.md', '## UI (`/src/ui/`)\n\n- **`begin.js`**: starts it', 'begin.js gone'],
      ['before.md', '## UI (`ui/parts/`)\n\n- `begin.js` starts it', 'begin.js gone'],
      ['words.md', '## UI in ./src/ui\n\n- `begin.js` starts it', 'begin.js gone'],
      ['cd.md', '```sh\ncd src\nnode ui/begin.js\n```', 'ui/begin.js moved core/run.js'],
      ['inside.md', '```sh\nnode begin.js\n```', 'begin.js gone'],
      ['branch.md', '```sh\ngit checkout v1\nnode src/ui/view.js\n```', 'src/ui/view.js gone'],
      ['anchor.md', '[Below](#srcuiviewjs)\n\n## `src/ui/view.js`', 'src/ui/view.js gone'],
      ['title.md', '## In `src/ui/view.js`', 'src/ui/view.js moved src/ui/page.js'],
      ['readme-of.md', 'See `src/ui/README.txt`.', 'src/ui/README.txt gone'],
      ['lead.md', 'In `src/ui/`:\n\n- Start with `begin.js`', 'begin.js gone'],
      ['elsewhere.md', '## UI (`src/ui/`)\n\n## Start\n\nSee `begin.js`.', 'begin.js moved run.js'],
      ['along.md', '## Jobs (`jobs/`)\n\n- `sweep.js` runs', 'jobs/ moved tasks/', 'sweep.js moved clean.js'],
      ['list.md', '- `src/tool.ts`: the tool\n- `src/main.ts`: the entry', 'src/tool.ts gone'],
      ['table.md', '| File |\n|---|\n| `src/tool.ts` |\n| `src/main.ts` |', 'src/tool.ts gone'],
      [
        'run.md',
        'Run `node bin/cli.js`.\n\nRead `bin/cli.js`.',
        'bin/cli.js gone',
        'bin/cli.js moved bin/cli.ts',
      ],
      ['steps.md', '1. Open `src/main.ts`\n2. Edit `src/tool.ts`', 'src/tool.ts moved src/main.ts'],
    ],
    ...moving([
      ['src/ui/begin.js', 'src/core/run.js'],
      ['src/ui/view.js', 'src/ui/page.js'],
      ['src/ui/README.txt', 'src/core/README.txt'],
      ['jobs/sweep.js', 'tasks/clean.js'],
      ['jobs/mail.js', 'tasks/mail.js'],
      ['src/tool.ts', 'src/main.ts'],
      ['bin/cli.js', 'bin/cli.ts'],
    ]),
  );
});

test('a file that was split after a line was written, and renamed then, is a guess', async () => {
  const section = (name) => `## ${name}\n\n${codeOf(name)}\n`;
  const repo = new GitRepo();
  repo.commit('Start', {
    'docs/all.md': section('setup') + section('usage'),
    'README.md': '[Setup](docs/all.md)\n',
  });
  repo.commit('Split', { 'docs/all.md': section('usage'), 'docs/setup.md': section('setup') });
  repo.commit('Write', { 'AGENTS.md': '[Usage](docs/all.md#usage) and [the rest](docs/all.md#rest)\n' });
  repo.commit('Rename', { 'docs/all.md': null, 'docs/usage.md': section('usage') });
  const { broken } = (await creation(repo, 'check')).data;
  expect(broken.map(({ successor, guess }) => successor ?? `${guess}?`)).toEqual([
    'docs/usage.md',
    'docs/usage.md?',
    'docs/usage.md?',
  ]);
});

test('a link keeps its way to a folder in which only the name changed', async () => {
  await expectVerdicts(
    [
      [
        'docs/guides/a.md',
        '[b](../guides/b.md) [c](../guides/c.md)',
        '../guides/b.md moved ../guides/b.mdx',
        '../guides/c.md moved ../c.md',
      ],
    ],
    ...moving([
      ['docs/guides/b.md', 'docs/guides/b.mdx'],
      ['docs/guides/c.md', 'docs/c.md'],
    ]),
  );
});

test('what is only likely is repaired only with --likely', async () => {
  const repo = new GitRepo();
  const [before, after] = moving([['src/a.ts', 'lib/a.ts']]);
  repo.commit('Start', { ...before, 'AGENTS.md': 'Do not edit `src/a.ts`.\n' });
  repo.commit('Move', after);
  expect(await write(repo, 'repair')).toMatchObject({ repaired: [], left: [{ confidence: 'likely' }] });
  await write(repo, 'repair', '--likely');
  expect(repo.read('AGENTS.md')).toBe('Do not edit `lib/a.ts`.\n');
});

test('thousands of references in one paragraph are all repaired', async () => {
  const page = (path) => `${`[${path}](${path}) and \`${path}\`, `.repeat(1000)}\n`;
  const repo = new GitRepo();
  const [before, after] = moving([['src/a.ts', 'lib/a.ts']]);
  repo.commit('Start', { ...before, 'README.md': page('src/a.ts') });
  repo.commit('Move', after);
  expect((await write(repo, 'repair')).left).toEqual([]);
  expect(repo.read('README.md')).toBe(page('lib/a.ts'));
});
