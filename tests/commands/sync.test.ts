import { appendFileSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readSection } from '../../shared/document/notes/sections';
import { built, creation, states, text, write } from '../helpers/cli';
import { anyText, frontmatter, items, snapshot } from '../helpers/notes';
import { daysAgo, Folder, GitRepo, note, project } from '../helpers/repo';

const status = async (vault) => (await creation(vault, 'status')).data;
const start = async (vault, ...flags) => (await write(vault, 'sync', 'start', ...flags)).session_id;
const logs = (vault) => readdirSync(vault.at('.obsx/events')).map((name) => `.obsx/events/${name}`);

test.each([[[]], [['--allow-write']]])(
  'the three commands run with %j in a bare vault, for a repo that is not there',
  async (flags) => {
    const vault = new Folder().write({ '.obsidian/app.json': '{}' });
    const sync = async (...args) =>
      (await built(vault, ['creation', 'sync', ...args, ...flags, '--json'])).data;
    const before = snapshot(vault);
    const { session_id: id, ...started } = await sync('start', '--repo', 'mcmc-erp', '--branch', 'main');
    expect(id).toMatch(/^ses_[0-9A-HJKMNP-TV-Z]{21}$/);
    expect(started).toMatchObject({
      path: `sessions/${id}.md`,
      context_pack: expect.stringContaining('## Stale context warnings\n\nNone.'),
      warnings: [expect.stringContaining('mcmc-erp')],
    });
    const isDry = flags.length === 0;
    expect(await sync('checkpoint', '--session-id', id, '--summary', 'Half')).toMatchObject({
      checkpoint_id: expect.stringMatching(/^chk_\w{21}$/),
      session_id: id,
      warnings: isDry ? [expect.stringContaining('unknown')] : [],
    });
    expect(await sync('end', '--session-id', id, '--report', 'All')).toMatchObject({
      session_id: id,
      status: 'closed',
      commits: [],
      dry_run: isDry,
    });
    if (isDry) expect(snapshot(vault)).toEqual(before);
    else expect(await status(vault)).toMatchObject({ active_session: null, event_count: 3 });
  },
);

test('a session is recorded in notes and events, lists what it changed, and closes no item', async () => {
  const { repo, vault, first } = project({ 'src/app.ts': '1', 'src/other.ts': '1' });
  vault.write(
    items({ login: { source_commit: first, sources: 'src/app.ts' }, apart: { sources: 'src/other.ts' } }),
  );
  const before = vault.read('Backlog/login.md');
  const id = await start(vault, '--backlog-id', 'LOGIN');
  const path = `sessions/${id}.md`;
  expect(frontmatter(vault, path)).toMatchObject({
    id,
    type: 'agent-session',
    status: 'active',
    repos: ['erp'],
    branch: 'main',
    backlog_item: 'login',
    heads_at_start: [`erp@${first}`],
  });
  expect(vault.read(path)).toContain('[[Backlog/login]]');
  expect(vault.read('sessions/_active.md')).toBe(`${id}\n`);
  expect(await text(vault, 'status')).toMatch(new RegExp(`${id} .* erp +main +login`));

  const checkpoints = [
    await write(vault, 'sync', 'checkpoint', '--summary', 'Half', '--confidence', '0.5'),
    await write(vault, 'sync', 'checkpoint', '--summary', 'More', '--emergency'),
  ];
  expect(checkpoints.map((one) => frontmatter(vault, one.path))).toMatchObject([
    { type: 'checkpoint', session: id, emergency: false, confidence: 0.5 },
    { type: 'checkpoint', id: checkpoints[1].checkpoint_id, emergency: true },
  ]);
  expect(checkpoints[0].path).toBe(`sessions/${id}/checkpoints/2026-03-16T12-00-00Z.md`);
  expect(vault.read(checkpoints[0].path)).toContain('[[Backlog/login]]');

  const sha = repo.commit('Fix login', { 'src/app.ts': '2' });
  await write(vault, 'backlog', 'update', 'apart', '--owner', 'me');
  expect(await write(vault, 'sync', 'end', '--report', 'Fixed', '--status', 'done')).toMatchObject({
    commits: [{ repo: 'erp', sha, subject: 'Fix login' }],
    affected: [{ id: 'login' }],
  });
  expect(frontmatter(vault, path)).toMatchObject({ status: 'done', heads_at_end: [`erp@${sha}`] });
  expect([vault.read('Backlog/login.md'), vault.read('sessions/_active.md')]).toEqual([before, '']);
  const { recent_events: events, ...rest } = await status(vault);
  expect(rest).toMatchObject({ active_session: null, active_sessions: [], event_count: 5 });
  expect(events).toEqual(
    ['session.start', 'checkpoint.created', 'checkpoint.emergency', 'backlog.upserted', 'session.end'].map(
      (type) => ({
        event_id: expect.any(String),
        ts: '2026-03-16T12:00:00.000Z',
        event_type: type,
        session_id: id,
        payload: expect.any(Object),
      }),
    ),
  );
});

test('several sessions can be open; the last to start is the active one, whatever the clock says', async () => {
  const { vault } = project();
  const [a, b, c] = [await start(vault), await start(vault), await start(vault, '--now', daysAgo(1))];
  expect((await status(vault)).active_session).toBe(c);
  expect((await creation(vault, 'sync', 'end', '--report', 'R')).error).toMatchObject({
    exit_code: 2,
    hint: expect.stringContaining(b),
  });
  await write(vault, 'sync', 'end', '--report', 'R', '--session-id', a.toLowerCase());
  expect((await status(vault)).active_sessions).toEqual([c, b]);
  await write(vault, 'sync', 'end', '--report', 'R', '--session-id', c);
  expect(vault.read('sessions/_active.md')).toBe(`${b}\n`);

  const before = snapshot(vault);
  for (const id of [a, 'ses_NONE', '../../out']) {
    for (const step of [
      ['checkpoint', '--summary'],
      ['end', '--report'],
    ]) {
      const args = ['sync', ...step, 'Text', '--session-id', id];
      expect((await creation(vault, ...args)).data).toMatchObject({
        changes: [],
        warnings: [expect.stringContaining(id)],
      });
      expect((await creation(vault, ...args, '--allow-write')).error).toMatchObject({
        type: 'SessionNotFound',
        exit_code: 2,
      });
    }
  }
  expect(snapshot(vault)).toEqual(before);
});

test('a wrong branch or item is a warning, and the commits survive a rewritten history', async () => {
  const { repo, vault } = project();
  repo.commit('Draft', { a: '1' });
  const { warnings } = await write(
    vault,
    'sync',
    'start',
    '--branch',
    'fix',
    '--backlog-id',
    'nobody',
    '--now',
    daysAgo(2),
  );
  expect(warnings).toEqual([expect.stringContaining('not on fix'), expect.stringContaining('nobody')]);
  repo.from(daysAgo(1)).git('commit', '--amend', '-qm', 'Final');
  repo.git('reflog', 'expire', '--expire=all', '--all');
  repo.git('gc', '-q', '--prune=all');
  expect((await write(vault, 'sync', 'end', '--report', 'R')).commits).toMatchObject([{ subject: 'Final' }]);
});

test('any summary or report comes back as the same text', async () => {
  await fc.assert(
    fc.asyncProperty(anyText, async (said) => {
      const vault = new Folder().configure({});
      const id = await start(vault, '--branch', said);
      const { path } = await write(vault, 'sync', 'checkpoint', '--summary', said);
      await write(vault, 'sync', 'end', '--report', said);
      expect(await status(vault)).toMatchObject({
        active_session: null,
        event_errors: [],
        recent_events: [
          { payload: { branch: said } },
          { payload: { summary: said } },
          { payload: { report: said } },
        ],
      });
      const stored = said.replaceAll('\r\n', '\n').replaceAll('\0', '').trim();
      expect([
        readSection(vault.read(path), 'Completed'),
        readSection(vault.read(`sessions/${id}.md`), 'Report'),
      ]).toEqual([stored, stored]);
    }),
    { numRuns: 20 },
  );
});

describe('the event log', () => {
  test.each([true, false])(
    'two clones that each ran a session merge without a conflict (ended: %s)',
    async (isEnded) => {
      const origin = new GitRepo();
      origin.commit('Plan', items({ a: {} }));
      const clones = [origin.clone(), origin.clone()];
      for (const [index, clone] of clones.entries()) {
        await write(clone, 'backlog', 'add', '--title', 'Same', '--project', 'p');
        await start(clone);
        await write(clone, 'sync', 'checkpoint', '--summary', `Clone ${index}`);
        if (isEnded || index === 0) await write(clone, 'sync', 'end', '--report', `Clone ${index}`);
        clone.commit('Work');
      }
      const [ours, theirs] = clones;
      ours.git('pull', '--no-rebase', '--no-edit', theirs.path, 'main');
      const merged = await status(ours);
      expect(merged).toMatchObject({
        event_count: isEnded ? 8 : 7,
        event_errors: [],
        context_pack: { state: 'stale' },
      });
      expect(merged.active_sessions).toHaveLength(isEnded ? 0 : 1);
      const id = await start(ours);
      expect(await status(ours)).toMatchObject({ active_session: id, context_pack: { state: 'fresh' } });
    },
  );

  test.each([
    ['a word', Buffer.from('{"event_id": "evt_')],
    ['a letter', Buffer.from('{"summary": "é').subarray(0, -1)],
  ])('a last line cut off inside %s is reported, and stops no reader or writer', async (_name, rest) => {
    const vault = new Folder().configure({});
    await start(vault);
    const [log] = logs(vault);
    appendFileSync(vault.at(log), rest);
    await write(vault, 'sync', 'checkpoint', '--summary', 'Half');
    expect(await status(vault)).toMatchObject({ event_count: 2, event_errors: [{ path: log, line: 2 }] });
    expect(await text(vault, 'status')).toContain(`${log}:2`);
  });

  test('a full log goes on in a new file, a copy adds nothing, and status has the last ten', async () => {
    const ids = Array.from({ length: 12 }, (_, n) => `n${n + 10}`);
    const vault = new Folder().write(items(Object.fromEntries(ids.map((id) => [id, {}]))));
    await write(vault, 'verify', ...ids, '--because', 'x'.repeat(100_000));
    expect(logs(vault)).toHaveLength(2);
    vault.write({ '.obsx/events/zz (conflicted copy).jsonl': vault.read(logs(vault)[0]) });
    const { event_count: count, recent_events: events } = await status(vault);
    expect([count, events.map(({ payload }) => payload.id)]).toEqual([12, ids.slice(2)]);
  });
});

describe('a vault of the Python obsidian-connector', () => {
  const [OVER, OPEN, ITEM] = [
    'ses_3KY58KABG2GJ0V5V83K0T',
    'ses_76J1PF7V0RHDWJJ94MXGW',
    'bkl_AFF9SSWYAE0KP9BFX18GZ',
  ];
  const session = (id, time) =>
    note(
      {
        id,
        type: 'agent-session',
        status: 'active',
        backlog_item: 'null',
        repos: '[erp]',
        branch: 'main',
        started_at: `${time}.015837+00:00`,
      },
      `\n# Session ${id}\n\n${['Plan', 'Completed', 'Next action', 'Blockers'].map((name) => `## ${name}\n`).join('\n')}`,
    );
  const item = note(
    {
      ...{
        id: ITEM,
        type: 'backlog-item',
        title: '"Caf\\u00e9: \\ud83d\\ude00"',
        project: '"erp"',
        repos: '["erp"]',
        status: 'idea',
        dependencies: '[]',
      },
      ...{
        last_touched: '2026-01-01T08:00:00.012953+00:00',
        authority_level: 'agent_reported_unverified',
        staleness_policy: 'manual',
        supersedes: '[]',
      },
    },
    '\n## Acceptance criteria\n- [ ] It works\n\n## Blockers\n- No keys\n\n## Sources\n_none_\n',
  );
  const inherited = () =>
    project().vault.write({
      [`Backlog/erp/${ITEM}.md`]: item,
      [`sessions/${OVER}.md`]: session(OVER, '2026-03-14T09:00:00'),
      [`sessions/${OPEN}.md`]: session(OPEN, '2026-03-15T09:00:00'),
      [`sessions/${OPEN}/checkpoints/2026-03-15T10-00-00.019850+00-00.md`]: note(
        {
          type: 'checkpoint',
          session: OPEN,
          created_at: '2026-03-15T10:00:00.019850+00:00',
          emergency: false,
        },
        '\n## Completed\nThe parser\n\n## Next steps\nThe form\n\n## Blockers\n\n',
      ),
      'sessions/_active.md': `${OPEN}\n`,
    });

  test('opens unchanged, and its open session can be continued and ended', async () => {
    const vault = inherited();
    const before = snapshot(vault);
    expect(await status(vault)).toMatchObject({ active_session: OPEN, active_sessions: [OPEN] });
    expect(await states(vault)).toEqual({ [ITEM]: 'fresh' });
    expect((await creation(vault, 'backlog', 'show', ITEM)).data).toMatchObject({
      title: 'Café: 😀',
      acceptance_criteria: ['It works'],
      blockers: ['No keys'],
    });
    expect(await text(vault, 'context-pack')).toMatch(/is unfinished[^]*The parser[^]*The form/);
    expect(snapshot(vault)).toEqual(before);

    await write(vault, 'backlog', 'update', ITEM, '--status', 'ready');
    expect(vault.read(`Backlog/erp/${ITEM}.md`)).toBe(item.replace('status: idea', 'status: ready'));
    await write(vault, 'sync', 'checkpoint', '--summary', 'The form');
    await write(vault, 'sync', 'end', '--report', 'All of it', '--next-action', 'Release');
    expect(await text(vault, 'context-pack')).toMatch(/has ended[^]*All of it[^]*Release/);
    expect((await status(vault)).active_sessions).toEqual([]);
  });

  test('its session stays open beside a new one', async () => {
    const vault = inherited();
    const id = await start(vault);
    expect((await status(vault)).active_sessions).toEqual([id, OPEN]);
    await write(vault, 'sync', 'end', '--session-id', id, '--report', 'R');
    expect((await status(vault)).active_sessions).toEqual([OPEN]);
  });
});

test('a session note that cannot be read is named, and not taken for an ended one', async () => {
  const { vault } = project();
  const path = `sessions/${await start(vault)}.md`;
  vault.write({ [path]: vault.read(path).replace('status: active', 'status: [') });
  expect((await status(vault)).session_errors).toMatchObject([{ path }]);
  expect((await creation(vault, 'context-pack')).data.markdown).toContain(`${path} cannot be read`);
});
