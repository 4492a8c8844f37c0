import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { operations } from '../../shared/commands';
import { BIN, built, creation, states } from '../helpers/cli';
import { snapshot } from '../helpers/hooks';
import { daysAgo, GitRepo, note, NOW, project } from '../helpers/repo';
import RELEASED_TOOLS from './data/tools-of-0.1.0.json';
import { guided, holds } from '../helpers/review';

const item = (fields = {}, body = '') =>
  note({ id: 'ERP-1', status: 'ready', last_touched: daysAgo(1), ...fields }, body);

async function connect(place, ...flags) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [BIN, 'mcp', '--now', NOW, ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: place.path, env: process.env }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const call = async (name, given = {}) => {
    const result = await client.callTool({ name: `obsidian_creation_${name}`, arguments: given });
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    expect(result.isError).toBe(!result.structuredContent.ok);
    expect(result.content[0].text.length).toBeLessThan(18_000);
    return result.structuredContent;
  };
  return { client, tools, call, instructions: client.getInstructions() };
}

test('offers every operation, with true annotations, and nothing that names a program', async () => {
  const { vault } = project();
  vault.write({ 'Backlog/a.md': item({ last_touched: daysAgo(30) }) });
  const { tools, call, instructions } = await connect(vault);
  expect(JSON.stringify({ tools }).length).toBeLessThanOrEqual(25_000);
  const named = Object.fromEntries(tools.map((tool) => [tool.name.replace('obsidian_creation_', ''), tool]));
  const offered = Object.values(operations).map(({ name }) => name.replace(/[ -]/g, '_'));
  expect(Object.keys(named).sort()).toEqual(
    [...offered.filter((name) => name !== 'init'), 'audit', 'pack', 'review_queue'].sort(),
  );
  for (const { inputSchema, annotations } of tools) {
    expect('allow_write' in inputSchema.properties).toBe(!annotations.readOnlyHint);
    expect(Object.keys(inputSchema.properties).filter((key) => /judge|refine/.test(key))).toEqual([]);
    const unexplained = Object.entries(inputSchema.properties).filter(
      ([key, { description }]) => !description && !instructions.includes(key),
    );
    expect(unexplained).toEqual([]);
  }
  expect(named.backlog_add.inputSchema.required).toEqual(['title', 'project']);
  expect(named.backlog_add.annotations).toMatchObject({ destructiveHint: false, idempotentHint: false });
  expect(named.backlog_update.annotations).toMatchObject({ destructiveHint: true, openWorldHint: false });

  const before = snapshot(vault.path);
  const needs = { id: 'ERP-1', doc: 'ERP-1', title: 'A', project: 'erp', summary: 'A', report: 'A' };
  const more = { verify: { ids: ['ERP-1'] }, affected: { staged: true }, backlog_update: { priority: 'p1' } };
  for (const [name, { inputSchema }] of Object.entries(named)) {
    const given = Object.fromEntries((inputSchema.required ?? []).map((key) => [key, needs[key]]));
    expect([name, (await call(name, { ...given, ...more[name] })).error]).toEqual([name, undefined]);
  }
  expect((await call('triage', { judge: 'touch ran' })).error.message).toBe('this tool takes no judge');
  expect((await call('staleness_gate', { doc: 'ERP-1', refine: 'touch ran' })).ok).toBe(false);
  expect(snapshot(vault.path)).toEqual(before);
});

test('the audit and the pack have twins that give the same, and cannot write', async () => {
  const { vault } = project();
  vault.write({ 'Backlog/a.md': item({ last_touched: daysAgo(30) }) });
  const { tools, call } = await connect(vault);
  const hints = tools
    .filter(({ name }) => /creation_(?:audit|pack)$/.test(name))
    .map(({ annotations }) => annotations.readOnlyHint);
  expect(hints).toEqual([true, true]);
  expect((await call('audit')).data).toEqual((await call('freshness_audit')).data);
  const { markdown, changes } = (await call('pack', { backlog_id: 'ERP-1' })).data;
  expect([markdown, changes]).toEqual([
    (await call('context_pack', { backlog_id: 'ERP-1' })).data.markdown,
    undefined,
  ]);
  expect((await call('audit', { label: true })).error.message).toBe('this tool takes no label');
  expect((await call('pack', { allow_write: true })).error.message).toBe('this tool takes no allow_write');
});

test('still offers every tool and argument of release 0.1.0', async () => {
  const { tools } = await connect(project().vault);
  const offered = Object.fromEntries(
    tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)]),
  );
  for (const [name, keys] of Object.entries(RELEASED_TOOLS))
    expect([name, offered[name]]).toEqual([name, expect.arrayContaining(keys.split(' '))]);
});

test('in a repo that has no vault, the pack, explain and affected are about its documents', async () => {
  const repo = new GitRepo();
  repo.commit('Start', { 'src/cart.ts': '1', 'src/app.ts': '2', 'AGENTS.md': 'See `src/cart.ts`.\n' });
  repo.commit('Drop the cart', { 'src/cart.ts': null });
  const { call } = await connect(repo);
  for (const tool of ['pack', 'context_pack'])
    expect((await call(tool)).data.markdown).toContain('AGENTS.md:1: src/cart.ts is gone');
  expect((await call('explain', { id: 'AGENTS.md' })).data.finding.impact).toBe('gone');
  expect((await call('affected', { since: 'HEAD~1' })).data.notes).toMatchObject([{ path: 'AGENTS.md' }]);
  expect(repo.isClean).toBe(true);
});

test('gives the data of the command line, follows the repo, and writes through the gate', async () => {
  const { repo, vault, first } = project();
  vault.write({ 'Backlog/a.md': item({ source_commit: first }), 'Backlog/b.md': item({ id: 'ERP-2' }) });
  const { call } = await connect(repo, '--vault', vault.path);
  expect((await call('freshness_audit')).data).toEqual((await creation(vault, 'freshness-audit')).data);
  const head = repo.commit('Work', { 'src/app.ts': '2' });
  expect(await call('freshness_audit', { fail_on: ['stale'] })).toMatchObject({ ok: true, exit_code: 1 });

  const close = { id: 'ERP-2', status: 'done', allow_write: true };
  expect((await call('backlog_update', close)).error).toMatchObject({
    type: 'CompletionRefused',
    exit_code: 1,
  });
  expect((await call('backlog_update', { ...close, source_commit: 'HEAD' })).data.dry_run).toBe(false);
  expect(vault.read('Backlog/b.md')).toContain(head);
  const adds = ['A', 'B', 'C'].map((title) =>
    call('backlog_add', { title, project: 'erp', allow_write: true }),
  );
  await Promise.all(adds);
  expect(Object.keys(await states(vault))).toHaveLength(5);
});

test('a server started with --dry-run never writes, and mistakes are errors that name the argument', async () => {
  const { vault } = project();
  const { call } = await connect(vault, '--dry-run');
  expect((await call('sync_start', { allow_write: true, repo: 'erp' })).data.dry_run).toBe(true);
  for (const [name, given, message] of [
    ['backlog_add', { title: 'A' }, 'project is required'],
    ['sync_start', { allow_write: 'yes' }, 'allow_write must be true or false'],
    ['sync_start', { allow_write: true, list: 'changes' }, 'not available for a call that writes'],
    ['status', { offset: 5 }, 'offset needs list'],
    ['status', { list: 'notes' }, 'no list "notes"'],
    ['status', { vault: 'nowhere' }, 'neither a folder'],
  ])
    expect((await call(name, given)).error.message).toContain(message);
  await expect(call('nothing')).rejects.toThrow('there is no tool');
});

test('a long reply starts with the urgent part, and the rest can be paged to its end', async () => {
  const { repo, vault, first } = project();
  repo.commit('Remove', { 'src/app.ts': null });
  for (let n = 0; n < 300; n++)
    vault.write({ [`Backlog/${n}.md`]: item({ id: `N-${n}`, last_touched: daysAgo(n < 200 ? 30 : 1) }) });
  const body = 'A "long" line.\n'.repeat(3000);
  vault.write({
    'Backlog/y.md': item({ id: 'Y', status: 'done', title: 'y'.repeat(50_000) }),
    'Backlog/z.md': item({ id: 'Z', source_commit: first, sources: ['src/app.ts'] }, body),
  });
  const { call } = await connect(vault);
  const readAll = async (name, given, list) => {
    let reply = await call(name, given);
    let all = reply.data[list];
    for (let rest; (rest = reply.more?.find((one) => one.list === list)); all = all.concat(reply.data[list]))
      reply = await call(name, { ...given, list, offset: rest.next_offset });
    return all;
  };
  const { data, more } = await call('freshness_audit');
  expect([data.checked, data.unproven[0].id, data.stale[0].id]).toEqual([302, 'Y', 'Z']);
  expect(more.map(({ list, total }) => [list, total])).toEqual([
    ['stale', 201],
    ['fresh', 100],
  ]);
  expect(await readAll('freshness_audit', {}, 'stale')).toEqual(
    (await creation(vault, 'freshness-audit')).data.stale,
  );
  expect(await readAll('backlog_show', { id: 'Z' }, 'body')).toContain(body.trim());
});

test('answers what it was asked, and ends, when its input closes', async () => {
  const { vault } = project();
  const request = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'obsidian_creation_status' },
  };
  const { code, stdout, stderr } = await built(vault, ['mcp'], {
    input: `not json\n${JSON.stringify(request)}\n`,
  });
  expect([code, JSON.parse(stdout).result.structuredContent.ok]).toEqual([0, true]);
  expect(stderr).toContain('obsx mcp:');
});

test('an agent reviews a document through the prompt and two tools', async () => {
  const repo = guided();
  const { client, call } = await connect(repo);
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['review']);
  const { messages } = await client.getPrompt({ name: 'review', arguments: { path: 'AGENTS.md' } });
  expect(messages[0].content.text).toContain('obsidian_creation_review_queue with {"paths":["AGENTS.md"]}');
  const { brief, blocks } = (await call('review_queue', { paths: ['AGENTS.md'] })).data;
  expect(brief).toContain('"verdicts"');
  const verdicts = [{ id: blocks[0].id, verdict: 'no_claim' }, holds(3), holds(4)];
  expect(await call('review', { verdicts, allow_write: true })).toMatchObject({
    exit_code: 1,
    data: { recorded: { length: 2 } },
  });
  expect((await call('review_queue')).data.coverage).toMatchObject({ holds: 1, no_claim: 1, unreviewed: 1 });
  for (const key of ['judge', 'record'])
    expect((await call('review', { [key]: 'touch ran' })).error.message).toBe(`this tool takes no ${key}`);
});
