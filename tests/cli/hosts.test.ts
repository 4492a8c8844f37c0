import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOSTS } from '../../cli/hosts';
import { toolDefinitions } from '../../cli/mcp/tools';
import { version } from '../../package.json';
import { obsx, ROOT } from '../helpers/cli';
import { installedEnv } from '../helpers/hooks';
import { conversation, PROTOCOLS } from '../helpers/hosts';
import { daysAgo, GitRepo, note } from '../helpers/repo';

const item = (status) => note({ id: 'ERP-1', status, last_touched: daysAgo(1) }, '# Fix login\n');

function repoWithItem() {
  const repo = new GitRepo();
  repo.commit('Start', {
    'Backlog/a.md': item('ready'),
    'AGENTS.md': 'Exports are in `src/csv.ts`.\n',
    'src/csv.ts': 'export const csv = 1;\n',
  });
  return repo;
}

describe.each(Object.entries(PROTOCOLS))('%s', (_name, protocol) => {
  test('gets the pack, and is denied a completion without evidence', async () => {
    const repo = repoWithItem();
    const chat = conversation(repo, protocol);
    expect(await chat.start()).toMatch(/^# Context pack[^]*ERP-1/);
    for (const write of protocol.writes) {
      const setStatus = (path, status) =>
        chat.write(write(repo.at(path), 'status: ready', `status: ${status}`, item(status)));
      expect(await setStatus('Backlog/a.md', 'done')).toContain('completion requires repo evidence');
      expect(await setStatus('Backlog/a.md', 'blocked')).toBeNull();
      expect(await setStatus('src/csv.ts', 'done')).toBeNull();
    }
    expect(repo.isClean).toBe(true);
  });

  test('hears of a line that it broke when it reads it, and is sent back once', async () => {
    const repo = repoWithItem();
    const chat = conversation(repo, protocol);
    expect(await chat.read(repo.at('AGENTS.md'))).toBeNull();
    repo.git('mv', 'src/csv.ts', 'src/export.ts');
    expect(await chat.read(repo.at('AGENTS.md'))).toMatch(/line 1: .*src\/export\.ts/);
    expect(await chat.stop(true)).toBeNull();
    expect(await chat.stop()).toMatch(/AGENTS\.md:1: .*src\/export\.ts[^]*obsx repair/);
    expect(await chat.stop()).toBeNull();
  });
});

test.each([
  ['other spacing', 'status:   ready', 'status: done'],
  ['another indentation', '  id: ERP-1\n  status: ready', '  id: ERP-1\n  status: done'],
  ['line ends that are written out', 'id: ERP-1\\nstatus: ready', 'id: ERP-1\\nstatus: done'],
  ['a slip of the pen', 'id: ERP-1\nstatus: Ready', 'id: ERP-1\nstatus: done'],
])('Gemini CLI is denied a completion whose old text has %s', async (_name, from, to) => {
  const repo = repoWithItem();
  const replace = (protocol) => protocol.writes[0](repo.at('Backlog/a.md'), from, to);
  const answerTo = (protocol) => conversation(repo, protocol).write(replace(protocol));
  expect(await answerTo(PROTOCOLS.gemini)).toContain('completion requires repo evidence');
  // Claude Code fails such an edit by itself.
  expect(await answerTo(PROTOCOLS.claude)).toBeNull();
});

test("Copilot's str_replace_editor is a read when it views, and a write when it inserts", async () => {
  const repo = repoWithItem();
  repo.commit('Move', { 'src/csv.ts': null, 'Backlog/b.md': '---\nid: ERP-2\n---\n' });
  const chat = conversation(repo, PROTOCOLS.copilot);
  const call = (path, rest) => ({
    toolName: 'str_replace_editor',
    toolArgs: { path: repo.at(path), ...rest },
  });
  const view = call('AGENTS.md', { command: 'view' });
  const insert = call('Backlog/b.md', { command: 'insert', insert_line: 2, new_str: 'status: done\n' });
  expect(await chat.write(view)).toBeNull();
  expect((await chat.hook('post-read', view)).additionalContext).toContain('src/csv.ts');
  expect(await chat.write(insert)).toContain('completion requires repo evidence');
  expect(await chat.hook('post-read', insert)).toBeNull();
});

test('under the Claude Code plugin, no tool has a name of more than 64 characters', () => {
  const { name, mcpServers } = JSON.parse(readFileSync(join(ROOT, '.claude-plugin/plugin.json'), 'utf8'));
  const prefix = `mcp__plugin_${name}_${Object.keys(mcpServers)[0]}__`;
  const lengths = toolDefinitions().map((tool) => (prefix + tool.name).length);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(64);
});

describe('where a host runs two sets of hooks, one speaks', () => {
  test.each([
    ['cursor', PROTOCOLS["cursor, through Claude Code's settings"], []],
    ['copilot', PROTOCOLS["copilot, through Claude Code's settings"], []],
    ['claude', PROTOCOLS.claude, ['--plugin']],
  ])('%s', async (agent, other, flags) => {
    const [repo, env] = [repoWithItem(), installedEnv()];
    const [own, second] = [
      conversation(repo, PROTOCOLS[agent], { env }),
      conversation(repo, other, { env, flags }),
    ];
    expect(await second.start()).toContain('ERP-1');
    const [{ path }] = (await obsx(repo, ['install', agent, '--allow-write', '--json'], { env })).data
      .changes;
    expect([await own.start(), await second.start()]).toEqual([expect.stringContaining('ERP-1'), null]);
    // The second one takes over when the host's own hooks cannot run.
    repo.write({ [path]: repo.read(path).replaceAll('obsx hook', 'node /gone/obsx.js hook') });
    expect(await second.start()).toContain('ERP-1');
  });
});

test("the Claude Code plugin has this version, and the hooks of an install but for the session's end", () => {
  const read = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
  expect(read('.claude-plugin/plugin.json').version).toBe(version);
  const expected = Object.entries(HOSTS.claude.events)
    .filter(([event]) => event !== 'session-end')
    .map(([event, { name, matcher }]) => [
      name,
      [
        {
          ...(matcher && { matcher }),
          hooks: [{ command: expect.stringContaining(`/dist/cli/obsx.js" hook ${event} --plugin`) }],
        },
      ],
    ]);
  expect(read('hooks/hooks.json').hooks).toMatchObject(Object.fromEntries(expected));
});
