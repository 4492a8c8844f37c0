import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DiskVault } from '../../cli/disk/vault';
import { applyPlan } from '../../shared/vault/plan';
import { BIN, built, creation, states, write } from '../helpers/cli';
import { frontmatter, items } from '../helpers/notes';
import { daysAgo, Folder, NOW } from '../helpers/repo';

const OLD = { last_verified_at: daysAgo(30) };
const WRITE = ['--json', '--now', NOW, '--allow-write', 'creation'];
const status = async (vault) => (await creation(vault, 'status')).data;
const leftovers = ({ path }) =>
  readdirSync(path, { recursive: true }).filter((name) => /\.(?:tmp|lock)$/.test(name));

describe('parallel writers', () => {
  const together = (vault, commands) =>
    Promise.all(commands.map(async (args) => (await built(vault, [...WRITE, ...args])).data));

  test('16 that edit one item, or add the same title, lose nothing', async () => {
    const vault = new Folder().write(items({ a: {} }));
    const fields = {
      owner: 'ana',
      priority: 'P0',
      status: 'blocked',
      work_type: 'docs',
      next_action: 'Go',
      urgency: 7,
      impact: 8,
      title: 'T',
    };
    await together(vault, [
      ...Object.entries(fields).map(([key, value]) => [
        'backlog',
        'update',
        'a',
        `--${key.replace('_', '-')}`,
        `${value}`,
      ]),
      ...['1', '2', '3', '4'].map((criterion) => ['backlog', 'update', 'a', '--acceptance', criterion]),
      ...Array(4).fill(['backlog', 'add', '--title', 'Same', '--project', 'p']),
    ]);
    expect(frontmatter(vault, 'Backlog/a.md')).toMatchObject(fields);
    expect((await creation(vault, 'backlog', 'show', 'a')).data.acceptance_criteria.sort()).toEqual([
      '1',
      '2',
      '3',
      '4',
    ]);
    expect(await status(vault)).toMatchObject({ checked: 5, event_count: 16, event_errors: [] });
    expect(leftovers(vault)).toEqual([]);
  });

  test('16 that start sessions get 16 ids, and ending them leaves the pointer right', async () => {
    const vault = new Folder().write(items({ a: {} }));
    const ids = (await together(vault, Array(16).fill(['sync', 'start']))).map(({ session_id: id }) => id);
    expect((await status(vault)).active_sessions.sort()).toEqual([...new Set(ids)].sort());
    const [kept, ...ended] = ids;
    await together(vault, [
      ...ended.map((id) => ['sync', 'end', '--session-id', id, '--report', 'R']),
      ...Array(3).fill(['sync', 'checkpoint', '--session-id', kept, '--summary', 'S']),
    ]);
    expect(await status(vault)).toMatchObject({ active_sessions: [kept], event_count: 34 });
    expect(vault.read('sessions/_active.md')).toBe(`${kept}\n`);
    expect(readdirSync(vault.at(`sessions/${kept}/checkpoints`))).toHaveLength(3);
  });

  test('a note that an editor changes after it was read is decided again, or else not overwritten', async () => {
    const folder = new Folder().write({ 'a.md': 'typed' });
    const vault = new DiskVault(folder.path);
    const from = (before) => ({ plan: [{ path: 'a.md', before, after: `${before}!` }] });
    await applyPlan(vault, from('read'), async () => from('typed'));
    expect(folder.read('a.md')).toBe('typed!');
    await expect(applyPlan(vault, from('read'), async () => from('read again'))).rejects.toMatchObject({
      type: 'WriteConflict',
    });
    expect(folder.read('a.md')).toBe('typed!');
  });
});

describe('a note that another program holds open, as Windows reports it', () => {
  /** Runs verify in a CLI whose first attempts to replace the note fail. `meanwhile` runs at each failure. */
  async function verifyHeld(failures, meanwhile = '') {
    const holder = `
      const fs = require('fs');
      const { renameSync } = fs;
      let left = ${failures};
      fs.renameSync = (from, to) => {
        if (!to.endsWith('a.md') || left-- <= 0) return renameSync(from, to);
        ${meanwhile};
        throw Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM' });
      };`;
    const vault = new Folder().write({ ...items({ a: OLD }), 'holder.cjs': holder });
    const nodeFlags = ['--require', vault.at('holder.cjs')];
    const { error } = await built(vault, [...WRITE, 'verify', 'a'], { nodeFlags });
    expect(leftovers(vault)).toEqual([]);
    return { error, vault };
  }

  test('is written once it is let go', async () => {
    expect(await states((await verifyHeld(3)).vault)).toEqual({ a: 'fresh' });
  });

  test('keeps what that program saved in the meantime', async () => {
    const { error, vault } = await verifyHeld(1, "fs.writeFileSync(to, 'Typed')");
    expect([error.type, vault.read('Backlog/a.md')]).toEqual(['WriteConflict', 'Typed']);
  });

  test('is a clear error if it is never let go', async () => {
    const { error, vault } = await verifyHeld(Infinity);
    expect(error.hint).toMatch(/^Nothing was changed. Close any program that has the file open/);
    expect(await states(vault)).toEqual({ a: 'stale' });
  });
});

describe.skipIf(process.platform === 'win32')('the disk', () => {
  // Loaded before the CLI: the process kills itself just before its nth step on the disk.
  const KILLER = `
    const fs = require('fs');
    let left = Number(process.env.KILL_AT);
    const step = () => --left === 0 && process.kill(process.pid, 'SIGKILL');
    const { renameSync, rmdirSync, promises: { open } } = fs;
    fs.renameSync = (...args) => (step(), renameSync(...args));
    fs.rmdirSync = (...args) => (step(), rmdirSync(...args));
    fs.promises.open = async (...args) => {
      const handle = await open(...args);
      const writeFile = handle.writeFile.bind(handle);
      handle.writeFile = async (text) => (await writeFile(text.slice(0, 9)), step(), writeFile(text.slice(9)));
      return handle;
    };`;

  test('a writer killed at any step leaves every note whole, and the next run goes on', async () => {
    const killer = new Folder().write({ 'killer.cjs': KILLER }).at('killer.cjs');
    const notes = items({ a: OLD, b: OLD });
    const finished = new Folder().write(notes);
    await write(finished, 'verify', 'a', 'b');
    let step = 1;
    for (; ; step++) {
      const vault = new Folder().write(notes);
      const { code } = await built(vault, [...WRITE, 'verify', 'a', 'b'], {
        env: { KILL_AT: `${step}`, USER: 'tester', OBSX_NO_CACHE: '1' },
        nodeFlags: ['--require', killer],
      });
      if (code === 0) break;
      for (const path of Object.keys(notes))
        expect([notes[path], finished.read(path)]).toContain(vault.read(path));
      expect((await status(vault)).event_errors).toEqual([]);
      // Only the first round waits for the lock to grow stale.
      if (step > 1) utimesSync(vault.at('.obsx.lock'), 1, 1);
      await write(vault, 'verify', 'a', 'b', '--force', '--by', 'next');
      expect([await states(vault), leftovers(vault)]).toEqual([{ a: 'fresh', b: 'fresh' }, []]);
    }
    expect(step).toBe(8);
  });

  test('when it fills up, the error is clear and no note changes', () => {
    const notes = items({ a: OLD, b: { ...OLD, body: 'x'.repeat(100_000) } });
    const vault = new Folder().write(notes);
    // A limit on the size of files cuts a write short as a full disk does, and holds for root too.
    const { status: code, stdout } = spawnSync(
      'sh',
      ['-c', 'ulimit -f 16; exec "$@"', 'sh', process.execPath, BIN, ...WRITE, 'verify', 'a', 'b'],
      { cwd: vault.path },
    );
    expect([code, JSON.parse(stdout).error]).toMatchObject([
      2,
      {
        type: 'WriteFailed',
        message: expect.stringContaining('Backlog/b.md'),
        hint: expect.stringMatching(/Nothing was changed.*disk space/),
      },
    ]);
    expect([Object.keys(notes).map((path) => vault.read(path)), leftovers(vault)]).toEqual([
      Object.values(notes),
      [],
    ]);
  });

  test('a read-only note is a clear error, for root too, and no other note changes', async () => {
    const notes = items({ a: OLD, b: OLD });
    const vault = new Folder().write(notes);
    chmodSync(vault.at('Backlog/b.md'), 0o444);
    const { error } = await creation(vault, 'verify', 'a', 'b', '--allow-write');
    expect(error).toMatchObject({
      type: 'WriteFailed',
      exit_code: 2,
      message: expect.stringMatching(/b\.md.*read-only/),
    });
    expect(Object.keys(notes).map((path) => vault.read(path))).toEqual(Object.values(notes));
  });

  test.each(['.obsx/events', 'sessions', 'context'])(
    'a file where the folder %s should be is a clear error',
    async (name) => {
      const vault = new Folder().write({ ...items({ a: {} }), [name]: '' });
      expect((await creation(vault, 'sync', 'start', '--allow-write')).error).toMatchObject({
        type: 'WriteFailed',
        message: expect.stringContaining(name),
      });
      expect(await status(vault)).toMatchObject({ active_session: null, context_pack: { state: 'missing' } });
    },
  );

  test('an edit keeps the mode, and writes through a symlink', async () => {
    const far = new Folder().write(items({ a: OLD }));
    const vault = new Folder().write({ 'Backlog/.keep': '' });
    chmodSync(far.at('Backlog/a.md'), 0o660);
    symlinkSync(far.at('Backlog/a.md'), vault.at('Backlog/a.md'));
    await write(vault, 'verify', 'a');
    expect(frontmatter(far, 'Backlog/a.md').last_verified_at).toBe(NOW);
    expect([
      lstatSync(vault.at('Backlog/a.md')).isSymbolicLink(),
      statSync(far.at('Backlog/a.md')).mode & 0o777,
    ]).toEqual([true, 0o660]);
  });
});
