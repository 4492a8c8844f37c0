import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { built, byId, creation, findings, states, text, write } from '../../helpers/cli';
import { items, snapshot, verdicts } from '../../helpers/notes';
import { daysAgo, Folder, note, NOW } from '../../helpers/repo';

const CLEAN = note({ last_verified_at: daysAgo(1) });
const inBacklog = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`Backlog/${name}`, content]));
const byName = (found) =>
  Object.fromEntries(
    Object.entries(verdicts(found)).map(([id, verdict]) => [id.replace('Backlog/', ''), verdict]),
  );

test('a broken note is named with its line each time, hides no other, and is never written to', async () => {
  const broken = {
    'open.md': '---\nid: half\nstatus: [\n---\n',
    'twice.md': '---\nstatus: ready\nstatus: done\n---\n',
    'merge.md': '---\n<<<<<<< HEAD\nstatus: ready\n=======\nstatus: done\n>>>>>>> theirs\n---\n',
    'a.md': CLEAN,
    'a.sync-conflict-20260301-101500-ABCDEFG.md': CLEAN,
    'b.md': CLEAN,
    'b (Conflicted copy Mac 202603011015).md': CLEAN,
    'c (Conflicted copy Mac 202603011015).md': note({ status: 'archived' }),
  };
  const vault = new Folder().write(inBacklog({ ...broken, 'Phase.md': CLEAN, 'Phase 2.md': CLEAN }));
  const found = await findings(vault);
  expect(byName(found)).toEqual({
    ...Object.fromEntries(Object.keys(broken).map((name) => [name, 'conflicting sync_conflict'])),
    'open.md': 'invalid unreadable',
    'twice.md': 'invalid unreadable',
    'merge.md': 'conflicting merge_markers',
    'c (Conflicted copy Mac 202603011015).md': 'deprecated dropped',
    'Phase.md': 'fresh',
    'Phase 2.md': 'fresh',
  });
  expect(await findings(vault)).toEqual(found);
  expect(await text(vault, 'freshness-audit')).toMatch(/Backlog\/twice\.md\n +line 3: status is given twice/);

  const before = snapshot(vault);
  for (const path of Object.keys(inBacklog(broken))) {
    expect(
      (await creation(vault, 'backlog', 'update', path, '--priority', 'P0', '--allow-write')).error?.type,
      path,
    ).toBe('NoteNotEditable');
    expect((await creation(vault, 'verify', path, '--allow-write')).error.type).toBe('VerifyRefused');
  }
  expect((await creation(vault, 'can-complete', 'half')).error.message).toContain('line 3');
  expect(snapshot(vault)).toEqual(before);
});

test.each([
  ['CRLF', (clean) => clean.replaceAll('\n', '\r\n')],
  ['a BOM', (clean) => `\uFEFF${clean}`],
  ['a blank first line', (clean) => `\n${clean}`],
])('with %s a claim is unproven like its clean twin, and an edit keeps the form', async (_name, saved) => {
  const withStatus = (status) =>
    saved(
      `---\n# keep me\nid: a\ntags: [a, b]\ndue: 2026-03-01\nmeta:\n  n: 0012345\nupdated: 2026-03-15\nstatus: ${status}\n---\nBody\n`,
    );
  const vault = new Folder().write({ 'Backlog/a.md': withStatus('done') });
  expect(await states(vault)).toEqual({ a: 'unproven' });
  await write(vault, 'backlog', 'update', 'a', '--status', 'ready');
  expect(vault.read('Backlog/a.md')).toBe(withStatus('ready'));
});

test('what cannot be read is invalid, and no file drops out of the report', async () => {
  const vault = new Folder().write(
    inBacklog({
      '.a.md.icloud': '',
      'here.md': CLEAN,
      '.here.md.icloud': '',
      'utf16.md': Buffer.from(`\uFEFF${note({ status: 'done' })}`, 'utf16le'),
      'folder.md/inner.MD': CLEAN,
      'two\nlines/[a] (b) {c}.md': CLEAN,
    }),
  );
  symlinkSync('nowhere.md', vault.at('Backlog/dangling.md'));
  symlinkSync('loop.md', vault.at('Backlog/loop.md'));
  symlinkSync('..', vault.at('Backlog/folder.md/up'));
  symlinkSync(new Folder().write({ 'far.md': CLEAN }).path, vault.at('Backlog/linked'));
  expect(byName(await findings(vault))).toEqual({
    ...Object.fromEntries(
      ['a.md', 'utf16.md', 'dangling.md', 'loop.md'].map((name) => [name, 'invalid unreadable']),
    ),
    ...Object.fromEntries(
      ['here.md', 'folder.md/inner.MD', 'two\nlines/[a] (b) {c}.md', 'linked/far.md'].map((name) => [
        name,
        'fresh',
      ]),
    ),
  });
});

test.runIf(process.platform === 'linux')(
  'a file or folder whose name is not UTF-8 is named as invalid',
  async () => {
    const vault = new Folder().write(items({ a: {} }));
    const latin1 = (name) => Buffer.concat([Buffer.from(vault.at('Backlog/')), Buffer.from(name, 'latin1')]);
    writeFileSync(latin1('café.md'), CLEAN);
    mkdirSync(latin1('été'));
    expect(byName(await findings(vault))).toEqual({
      a: 'fresh',
      'caf\uFFFD.md': 'invalid unreadable',
      '\uFFFDt\uFFFD/': 'invalid unreadable',
    });
  },
);

test('a Latin-1 note is judged, and an edit that would damage it is refused', async () => {
  const vault = new Folder().write({
    'Backlog/a.md': Buffer.from(note({ id: 'a', updated: daysAgo(9) }, 'Café'), 'latin1'),
  });
  const before = snapshot({ path: vault.at('Backlog') });
  expect(await states(vault)).toEqual({ a: 'stale' });
  expect((await creation(vault, 'verify', 'a', '--allow-write')).error.message).toContain('not UTF-8');
  expect(snapshot({ path: vault.at('Backlog') })).toEqual(before);
});

test('notes at the limits are read, those past them are invalid, and all fit in a small heap', async () => {
  const MIB = 1024 * 1024;
  const sized = (bytes, line = 'Some words about `parseOrder` in src/a.ts\n') =>
    note({ updated: daysAgo(1) }).padEnd(bytes, line);
  const aliases = (name, count) => `[${Array(count).fill(`*${name}`)}]`;
  const laughs = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} ${aliases(`l${n}`, 9)}\n`).join(
    '',
  );
  const wide = `a: &a ${'x'.repeat(100_000)}\n`;
  const yaml = (lines) => `---\nupdated: ${daysAgo(1)}\n${lines}\n---\n`;
  const notes = {
    largest: [sized(10 * MIB, `${'Some words '.repeat(50)}\n`), 'fresh'],
    references: [sized(10 * MIB), 'unknown'],
    items: [sized(10 * MIB, '- a\n'), 'unknown'],
    tooLarge: [sized(10 * MIB + 1), 'invalid'],
    wideHead: [yaml(`a: ${'x'.repeat(256 * 1024)}`), 'invalid'],
    deep: [yaml(`a: ${'['.repeat(100_000)}`), 'invalid'],
    laughs: [yaml(`l0: &l0 ha\n${laughs}`), 'fresh'],
    laughingSources: [yaml(`l0: &l0 ha\n${laughs}sources: *l30\ntitle: *l30`), 'invalid'],
    aliasLinks: [
      yaml(`${wide}b: &b [${aliases('a', 10)}]\nderived_from: ${aliases('b', 40_000)}`),
      'invalid',
    ],
    aliasKey: [yaml(`${wide}b:\n  ? ${aliases('a', 40_000)}\n  : 1`), 'fresh'],
    aliasKeys: [yaml(`${wide}c: &c ${aliases('a', 100)}\nb: [${Array(10_000).fill('{*c : 1}')}]`), 'fresh'],
  };
  const vault = new Folder().write(
    inBacklog(Object.fromEntries(Object.entries(notes).map(([name, [content]]) => [`${name}.md`, content]))),
  );
  const run = (...args) =>
    built(vault, ['--json', '--now', NOW, 'creation', ...args], { nodeFlags: ['--max-old-space-size=256'] });
  const found = Object.values(byId((await run('freshness-audit')).data));
  expect(Object.fromEntries(found.map(({ path, state }) => [path.slice(8, -3), state]))).toEqual(
    Object.fromEntries(Object.entries(notes).map(([name, [, state]]) => [name, state])),
  );
  expect((await run('context-pack')).data.markdown.length).toBeLessThanOrEqual(8000);
  expect((await run('verify', 'Backlog/laughs.md', '--allow-write')).code).toBe(0);
  // One more line would make it a note that can no longer be read.
  expect(
    (await run('backlog', 'update', 'Backlog/largest.md', '--owner', 'me', '--allow-write')).error?.message,
  ).toContain('10 MiB');
});
