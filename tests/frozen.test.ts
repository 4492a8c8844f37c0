import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { obsx, ROOT } from './helpers/cli';
import { Folder, GitRepo, scratch } from './helpers/repo';

const FROZEN = join(ROOT, 'tests/frozen');
const PROSE_KEYS = ['message', 'hint', 'reason', 'markdown', 'context_pack', 'diff'];
/** New ids, and the names of new logs, depend on the device. */
const NEW_RECORD = /(?:bkl|ses|chk|evt)_\w{21}|^\.obsx\/events\//g;

/** A reply as far as it is promised: sentences may be reworded, and keys and warnings added. */
function promised(value, stored, key = '') {
  if (key === 'duration_ms') return expect.any(Number);
  if (key === 'warnings') return expect.any(Array);
  if (Array.isArray(value)) return value.map((item) => promised(item, stored, key));
  if (value && typeof value === 'object')
    return Object.fromEntries(
      Object.entries(value).map(([name, one]) => [name, promised(one, stored, name)]),
    );
  if (typeof value !== 'string') return value;
  const isProse = (PROSE_KEYS.includes(key) && /\s/.test(value)) || (key === 'fix' && value.endsWith('.'));
  const isNew = value.match(NEW_RECORD)?.some((id) => !stored.includes(id));
  return isProse || isNew ? expect.any(String) : value;
}

/** Gives new values to the keys that the findings and items of one note have, wherever a reply holds them. */
function correctNote(value, id, set) {
  if (!value || typeof value !== 'object') return;
  for (const inner of Object.values(value)) correctNote(inner, id, set);
  if (value.id === id) for (const key of Object.keys(set)) if (key in value) value[key] = set[key];
}

/** A frozen reply is never edited. `corrections.json` beside it lists what is now right instead, and why. */
function corrected(frozen, corrections) {
  const result = structuredClone(frozen);
  const placeOf = (path) => [
    path
      .split('.')
      .slice(0, -1)
      .reduce((inner, key) => inner[key], result),
    path.split('.').at(-1),
  ];
  for (const { reason, note, commands, set, unset = [] } of corrections) {
    expect(reason).toMatch(/\w/);
    if (commands && !commands.includes(frozen.command)) continue;
    if (note) {
      correctNote(result, note, set);
      continue;
    }
    for (const [path, value] of Object.entries(set)) Reflect.set(...placeOf(path), value);
    for (const path of unset) Reflect.deleteProperty(...placeOf(path));
  }
  return result;
}

describe.each(readdirSync(FROZEN))('the vault of release %s', (release) => {
  const at = (path) => join(FROZEN, release, path);
  const { now, replies } = JSON.parse(readFileSync(at('replies.json'), 'utf8'));
  const corrections = existsSync(at('corrections.json'))
    ? JSON.parse(readFileSync(at('corrections.json'), 'utf8'))
    : [];
  const stored = readdirSync(at('vault/.obsx/events'))
    .map((name) => readFileSync(at(`vault/.obsx/events/${name}`), 'utf8'))
    .join('');

  function thaw() {
    const root = scratch();
    const vault = new Folder(join(root, 'vault'));
    cpSync(at('vault'), vault.path, { recursive: true });
    const repo = new GitRepo(vault.at('.sample-repo'));
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: repo.path,
      input: readFileSync(at('repo.fast-export')),
    });
    repo.git('reset', '-q', '--hard');
    return async (command) => {
      const { code, stdout } = await obsx(vault, ['creation', ...command.split(' '), '--json', '--now', now]);
      return { exit: code, reply: JSON.parse(stdout.replaceAll(root, '<root>')) };
    };
  }

  test.each(replies)('gets the same reply to $command', async (frozen) => {
    const { command, exit, reply } = corrected(frozen, corrections);
    expect(await thaw()(command)).toMatchObject({ exit, reply: promised(reply, stored) });
  });

  test('goes on where it was left', async () => {
    const ask = thaw();
    const { data: before } = (await ask('status')).reply;
    const { data: ended } = (await ask('sync end --report Later --allow-write')).reply;
    expect(ended).toMatchObject({ session_id: before.active_session, status: 'closed' });
    expect((await ask('status')).reply.data).toMatchObject({
      active_session: null,
      event_count: before.event_count + 1,
      event_errors: [],
      counts: before.counts,
    });
  });
});
