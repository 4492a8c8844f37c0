import { describe, expect, test } from 'vitest';
import { creation, findings, text, write } from '../helpers/cli';
import { item, verdicts } from '../helpers/history';
import { items } from '../helpers/notes';
import { CART } from '../helpers/projects';
import { daysAgo, Folder, GitRepo, project } from '../helpers/repo';

const LICENCE = '// Copyright the authors. Licensed under the terms in LICENSE.\n';
const GATEWAY = `${LICENCE}export function openGateway(address: string) {
  const socket = connectWithRetries(address, 3);
  socket.setKeepAlive(true, 30_000);
  return wrapInProtocol(socket, 'v2');
}
`;

describe('triage of an item whose source was deleted', () => {
  async function verdictOn(fields, { body = '', subject = 'Slim down', files = {}, before } = {}) {
    const { repo, vault } = project({ 'src/gateway.ts': GATEWAY, 'src/app.ts': LICENCE + CART });
    if (before) repo.commit('Prepare', before);
    repo.commit(subject, { 'src/gateway.ts': null, ...files });
    vault.write(
      item('task-1', { title: 'Log slow connections', sources: ['src/gateway.ts'], ...fields }, body),
    );
    return (await verdicts(vault, 'task-1'))['task-1'];
  }
  const body = GATEWAY.split('\n').slice(2, 5).join('\n');

  test.each([
    ['nothing speaks for it', {}, {}],
    ['it is about something in that file', { title: 'Fix the gateway timeout' }, {}],
    ['its title starts with any verb', { title: 'Remove the delay before a retry' }, {}],
    [
      'the commit changes a file with the same licence',
      {},
      { files: { 'src/app.ts': `${LICENCE}${CART}// More.\n` } },
    ],
  ])('finds it obsolete when %s', async (_why, fields, change) => {
    expect((await verdictOn(fields, change)).verdict).toBe('obsolete');
  });

  test.each([
    ['it is in progress', { status: 'In Progress' }, {}, /under way/],
    ['it is partly ticked', {}, { body: '- [x] One\n- [ ] Two\n' }, /1 of 2 boxes/],
    ['a step is ticked', {}, { body: '## Acceptance\n- [ ] One\n## Steps\n- [x] Two\n' }, /another box/],
    ['a commit names it', {}, { subject: 'task-1: slim down' }, /names it/],
    ['it is about that file as a whole', { title: '[cleanup] Remove the gateway' }, {}, /may be done/],
    ['it is, with any verb', { title: 'Retire the gateway' }, {}, /may be done/],
    [
      'it is, in any language',
      { title: 'Gateway entfernen' },
      { subject: 'Gateway entfernen' },
      /may be done/,
    ],
    [
      'it was written after the deletion',
      { title: 'Restore dark mode', updated: daysAgo(1) },
      {},
      /had seen/,
    ],
    [
      'the code was folded into another file',
      {},
      { files: { 'src/app.ts': CART + GATEWAY } },
      /lives on in src\/app/,
    ],
    ['it was folded in earlier', {}, { before: { 'src/app.ts': CART + GATEWAY } }, /lives on in src\/app/],
    [
      'it was inlined under another name',
      {},
      { files: { 'src/app.ts': `${CART}function dial(address) {\n${body}\n}\n` } },
      /lives on in src\/app/,
    ],
  ])('keeps it when %s', async (_why, fields, change, reason) => {
    expect(await verdictOn(fields, change)).toMatchObject({
      verdict: 'fresh',
      reason: expect.stringMatching(reason),
    });
  });
});

test('a done_when that held before the item was written proves nothing', async () => {
  const { repo, vault } = project();
  repo.from(daysAgo(2)).commit('Add the cart', { 'src/cart.ts': CART });
  vault.write({
    ...item('dated', { done_when: 'src/cart.ts#addToCart', created: daysAgo(1), updated: undefined }),
    ...item('undated', { done_when: 'src/app.ts', updated: undefined }),
    ...item('partly', { done_when: ['src/app.ts', 'src/cart.ts'], created: daysAgo(3), updated: undefined }),
  });
  const kept = { verdict: 'fresh', reason: expect.stringContaining('proves nothing') };
  expect(await verdicts(vault, 'dated', 'undated', 'partly')).toMatchObject({
    dated: kept,
    undated: kept,
    partly: { verdict: 'already-done' },
  });
  repo.commit('Plan', item('committed', { done_when: 'src/cart.ts', updated: undefined }));
  expect(await verdicts(repo, 'committed')).toMatchObject({ committed: kept });
});

test.each([
  ['has its words', 'Move a.ts into its own package'],
  ['names it', 'task-1: extract'],
])(
  'the fix of an item is to look at a commit that %s, and never to repair or verify it',
  async (_how, subject) => {
    const { repo, vault } = project({ 'src/a.ts': CART, 'src/b.ts': '1' });
    vault.write({
      ...item('task-1', { title: '"Move `a.ts` into its own package"' }, 'Move `src/a.ts` out of the app.\n'),
      ...item('task-2', { title: 'Refuse an empty SKU' }, 'Check it in `src/a.ts`.\n'),
    });
    const sha = repo.commit(subject, { 'src/a.ts': null, 'packages/a/a.ts': CART });
    const found = await findings(vault);
    const { fix } = found['task-1'];
    expect(fix).toContain(`look at ${sha.slice(0, 7)}`);
    expect(fix).not.toMatch(/repair|verify/);
    expect(found['task-2'].remedy).toEqual({ operation: 'verify', input: { repair: true } });
    const { finding, choices } = (await creation(vault, 'explain', 'task-1')).data;
    expect([finding.fix, choices[0].choice]).toEqual([fix, 'close']);
    expect((await creation(vault, 'backlog', 'show', 'task-1')).data.fix).toBe(fix);
    expect(await text(vault, 'status')).toContain(fix);
    await write(vault, ...fix.split('close it: obsx ')[1].split(' '));
    expect((await findings(vault))['task-1'].state).toBe('fresh');
  },
);

test('an item that asks for a move or a removal is probably done by the commit that made it, whatever that says', async () => {
  const { repo, vault } = project({ 'src/cart.ts': CART, 'src/gateway.ts': GATEWAY, 'src/b.ts': '1' });
  vault.write({
    ...item('move', { title: 'Move the cart into its own package' }, 'Move `src/cart.ts` into a package.\n'),
    ...item('drop', { title: 'Drop the gateway' }, 'Delete `src/gateway.ts`.\n'),
    ...item('part', { title: 'Remove the delay' }, 'Remove the delay in `src/cart.ts`.\n'),
    ...item('step', { title: 'Serve orders over HTTP' }, '1. Add a server.\n2. Delete `src/gateway.ts`.\n'),
  });
  const sha = repo.commit('Tidy up', { 'src/cart.ts': null, 'src/gateway.ts': null, 'shop/cart.ts': CART });
  const done = Object.values(await findings(vault)).filter(({ fix }) => fix.includes('probably done'));
  expect(done.map(({ id, probably_done: commit }) => [id, commit.source_commit]).sort()).toEqual([
    ['drop', sha],
    ['move', sha],
  ]);
  expect((await verdicts(vault, 'drop')).drop).toMatchObject({
    verdict: 'fresh',
    suggestions: [{ source_commit: sha, probable: true }],
  });
  expect(await text(vault, 'explain', 'move')).toContain('moves src/cart.ts, as it asks');
  expect(await text(vault, 'context-pack')).toMatch(/ move ".*probably done/);
});

test('verify --unchanged passes over an item that is probably done', async () => {
  const { repo, vault } = project();
  const old = { last_verified_at: daysAgo(4), valid_until: daysAgo(1) };
  for (const id of ['task-1', 'task-2']) vault.write(item(id, old, 'See `src/app.ts`.\n'));
  repo.from(daysAgo(2)).commit('task-1: add the form', { 'src/form.ts': '1' });
  await write(vault, 'verify', '--unchanged');
  expect(await findings(vault)).toMatchObject({
    'task-1': { state: 'stale', impact: 'none', fix: expect.stringContaining('probably done') },
    'task-2': { state: 'fresh' },
  });
});

describe('the pack', () => {
  test('tells an item that is only old from one that is wrong, and offers none whose code is all gone', async () => {
    const repo = new GitRepo().from(daysAgo(40));
    repo.commit('Start', { 'src/cart.ts': CART, 'src/fax.ts': GATEWAY });
    repo.from(daysAgo(2)).commit('Slim down', { 'src/fax.ts': null });
    const vault = new Folder().configure({ repos: { erp: repo.path } }).write({
      ...item('old-1', {}, 'See `src/cart.ts`.\n'),
      ...item('wrong-1', { priority: 'P0', status: 'ready' }, 'See `src/fax.ts`.\n'),
    });
    const markdown = await text(vault, 'context-pack');
    expect(markdown).toMatch(/wrong-1 ".*" \[wrong\][^]*old-1 ".*" \[only old, its code unchanged\]/);
    expect(markdown).toContain('can be taken is old-1.');
    for (const number of [2, 3, 4]) vault.write(item(`wrong-${number}`, { sources: ['src/fax.ts'] }));
    expect(await text(vault, 'context-pack')).toMatch(
      /## Probably obsolete\n\n.*\n- .*wrong-1[^]*can be taken is old-1/,
    );
  });

  test('names the item that a session closed by its title', async () => {
    const { repo, vault } = project();
    const { id } = await write(vault, 'backlog', 'add', '--title', 'Retry payments', '--project', 'erp');
    await write(vault, 'sync', 'start', '--backlog-id', id);
    const sha = repo.commit('Retry payments', { 'src/pay.ts': '1' });
    await write(vault, 'backlog', 'update', id, '--status', 'done', '--source-commit', sha);
    await write(vault, 'sync', 'end', '--report', 'Done');
    expect(await text(vault, 'context-pack')).toContain(`It closed ${id} "Retry payments".`);
  });
});

test('status shows its stale notes when none is urgent, and never folds all of a list into "more"', async () => {
  const old = (count) =>
    items(
      Object.fromEntries(
        [...Array(count).keys()].map((n) => [`old-${n}`, { last_verified_at: daysAgo(30) }]),
      ),
    );
  const { repo, vault } = project();
  expect((await text(vault.write(old(9)), 'status')).match(/^ {2}old-\d/gm)).toHaveLength(9);
  repo.commit('Drop it', { 'src/app.ts': null });
  vault.write(item('wrong-1', {}, 'See `src/app.ts`.\n'));
  expect(await text(vault, 'status')).toMatch(/9 unclear \(9\)\n {2}obsx audit --all lists them/);
});

describe('in a repo that has no vault', () => {
  function plainRepo() {
    const repo = new GitRepo().from(daysAgo(400));
    repo.commit('Start', {
      'src/cart.ts': CART,
      'AGENTS.md': 'See `src/cart.ts`.\n',
      'CHANGELOG.md': 'Added `src/cart.ts`.\n',
    });
    return repo;
  }

  test('affected, explain and the pack are about its documents', async () => {
    const repo = plainRepo();
    const affected = async (...args) => (await creation(repo.at('src'), 'affected', ...args)).data.notes;
    expect(await affected('cart.ts')).toMatchObject([{ path: 'AGENTS.md', impact: 'nearby' }]);
    expect((await creation(repo, 'explain', 'AGENTS.md')).data.finding).toMatchObject({
      kind: 'document',
      state: 'fresh',
    });
    repo.git('mv', 'src/cart.ts', 'src/basket.ts');
    expect(await affected('--staged')).toMatchObject([{ path: 'AGENTS.md', impact: 'gone' }]);
    repo.commit('Rename the cart');
    expect(await affected('--since', 'HEAD~1')).toMatchObject([{ path: 'AGENTS.md', impact: 'gone' }]);
    const explained = await text(repo, 'explain', 'AGENTS.md');
    expect(explained).toMatch(/Rename the cart[^]*repair/);
    expect(explained).not.toMatch(/archive|not verified/);
    const { markdown, changes } = await write(repo, 'context-pack');
    expect(markdown).toMatch(/AGENTS\.md:1: .*src\/basket\.ts/);
    expect([changes, repo.isClean]).toEqual([[], true]);
  });

  test('a folder that is no repo is still an error', async () => {
    expect((await creation(new Folder(), 'context-pack')).error.type).toBe('VaultNotFound');
  });
});
