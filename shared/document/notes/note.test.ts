import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseNote } from './note';

const parse = (text, path = 'Backlog/a.md') =>
  parseNote(path, text, { done: ['Released'], dropped: ['parked'] });
const withYaml = (yaml) => parse(`---\n${yaml}\n---\nBody\n`);
const problems = (note) => note.problems.map(({ code, field, line }) => `${code} ${field} ${line}`);

describe('values are the text that was typed', () => {
  test.each(['1234567', '0012345', '1234e56', '0x12345', '1_000_000'])('source_commit: %s', (typed) => {
    expect(withYaml(`source_commit: ${typed}`).fields.commit).toBe(typed);
  });

  test.each(['42', '#42', 'PR #42', '!42', 'acme/erp#42'])('source_pr: %s', (typed) => {
    for (const before of ['', 'assignee: @ana\n', 'earlier:\n  source_pr: #7\n']) {
      expect(withYaml(`${before}source_pr: ${typed} # merged`).fields.pr).toBe(typed);
    }
  });

  test.each(['', 'null', '~', '""', "' '", '[]', '\n  -'])('%j is absent', (typed) => {
    const note = withYaml(`source_commit: ${typed}\nsources: ${typed}\nvalid_until: ${typed}`);
    expect(note.fields).toMatchObject({ commit: null, sources: [], validUntil: null });
    expect(note.problems).toEqual([]);
  });

  test.each([
    ['a', ['a']],
    ['[a, b]', ['a', 'b']],
    ['\n- a\n- b', ['a', 'b']],
    ['[[Spec]]', ['[[Spec]]']],
    ['"[[Spec, part 2]]"', ['[[Spec, part 2]]']],
    ['[[a]], [[b]]', ['[[a]]', '[[b]]']],
    ['\n  - [[a]]\n  - "[[b]]"', ['[[a]]', '[[b]]']],
  ])('the list %j', (typed, items) => {
    expect(withYaml(`derived_from: ${typed}`).fields.derivedFrom).toEqual(items);
  });

  test('keys and words match in any case, with space, - and _ alike', () => {
    const { fields, stage } = withYaml(
      'Status: PR Merged\nAuthority Level: Repo-Grounded\nSTALENESS-POLICY: Repo Commit',
    );
    expect([stage, fields.authority, fields.policy]).toEqual(['done', 'repo_grounded', 'repo-commit']);
  });

  test('source and source_hash are one entry and its pin', () => {
    const { fields } = withYaml(`source: a.ts\nsource_hash: ${'A'.repeat(64)}\nsources_of_truth: b.ts`);
    expect(fields.sources.toSorted()).toEqual(['a.ts', 'b.ts']);
    expect([...fields.pins]).toEqual([['a.ts', 'a'.repeat(64)]]);
  });
});

test.each([
  [
    'done',
    ['done', 'pr_merged', 'completed', 'complete', 'merged', 'SHIPPED', 'Done.', 'ｄｏｎｅ', 'released'],
  ],
  ['dropped', ['archived', 'cancelled', 'obsolete', 'wontfix', "Won't Do", 'won’t do', 'skipped', 'Parked']],
  ['open', ['idea', 'To Do', 'not done', 'constructor', '']],
])('the words for %s', (stage, words) => {
  for (const word of words) expect(withYaml(`status: ${word}`).stage, word).toBe(stage);
});

test('id and title default to the path, and to the first heading or the file name', () => {
  expect(parse('```sh\n# a comment\n```\n## Why\n# Login\n')).toMatchObject({
    id: 'Backlog/a.md',
    title: 'Login',
  });
  expect(parse('').title).toBe('a');
});

test.each([
  ['CRLF', '---\r\nid: a\r\nstatus: done\r\n---\r\n'],
  ['a BOM', '\uFEFF---\nid: a\nstatus: done\n---\n'],
  ['a comment first', '<!-- lint-disable -->\n%% mine %%\n---\nid: a\nstatus: done\n---\n'],
  ['dots for a fence', '---\nid: a\nstatus: done\n...\n# Title\n---\n'],
  ['blank lines first', '\n\n---\nid: a\nstatus: done\n---\n'],
  ['spaces after the fences', '--- \nid: a\nstatus: done\n---\t\n'],
  ['no last line end', '---\nid: a\nstatus: done\n---'],
  ['indented keys', '---\n  id: a\n  status: done\n---\n'],
  ['a tab after the colon', '---\nid:\ta\nstatus:\tdone\n---\n'],
  ['no-break spaces', '---\nid:\u00a0a\nstatus:\u00a0done\u00a0\n---\n'],
  ['JSON', '---\n{"id": "a",\n "status": "done"}\n---\n'],
  ['a merge key', '---\nid: a\nbase: &b\n  status: done\n<<: *b\n---\n'],
  ['an alias', '---\nid: a\nwas: &s done\nstatus: *s\n---\n'],
  ['dashes in a value', '---\nid: a\nlog: |\n  ---\n  x\nstatus: done\n---\n'],
])('%s reads like a clean note', (_name, text) => {
  expect(parse(text)).toMatchObject({ id: 'a', stage: 'done', damage: null, problems: [] });
});

test.each([
  ['assignee: @ana', 'assignee'],
  ['title: Fix: login', 'title'],
  ['title: "open', 'title'],
  ['tags: [a', 'tags'],
  ['run: !!js/function "function () {}"', 'run'],
])('%s is only a warning', (line, field) => {
  const note = withYaml(`id: a\n${line}\nstatus: done`);
  expect([note.stage, ...problems(note)]).toEqual(['done', `yaml_warning ${field} 3`]);
});

test.each(['Fix: login', '[WIP] Fix login', '`run()` hangs', '[WIP]', '2026', 'true'])(
  'the title %s',
  (title) => {
    expect(withYaml(`title: ${title}`).title).toBe(title);
  },
);

test.each([
  ['updated: 03/04/2026', '2026-03-01'],
  ['authority_level: verifed', 'verified_current'],
  ['staleness_policy: never', 'manual'],
  ['review_cycle_days: -1', 'number of days'],
  ['status: [done, ready]', 'one value'],
  ['sources: {a: b}', 'list'],
])('%s is a bad field, with the accepted forms', (line, forms) => {
  expect(withYaml(line).problems).toMatchObject([
    { code: 'bad_field', line: 2, message: expect.stringContaining(forms) },
  ]);
});

test.each([
  ['---\nid: a\nstatus: [\n---\n', 3],
  ['---\nstatus: ready\nstatus: done\n---\n', 3],
  ['---\nstatus: ready\nStatus: done\n---\n', 3],
  ['\r\n---\r\nid: a\r\nstatus:done\r\n---\r\n', 4],
  ['---\ntitle: a\n  status: done\n---\n', 2],
  ['---\nid: a\nstatus: done\n', 1],
  ['---\n- a\n- b\n---\n', 2],
  ['---\n{"status": "ready", "Status": "done"}\n---\n', 2],
  ['---js\n{ status: (globalThis.wasRun = "done") }\n---\n', 1],
  ['---\rstatus: done\r---\r', 1],
])('%j is unreadable at line %i', (text, line) => {
  expect(parse(text).damage).toMatchObject({ code: 'unreadable', line });
  expect(globalThis).not.toHaveProperty('wasRun');
});

test('merge markers count in the frontmatter and the body, but not in fenced code', () => {
  const merge = '<<<<<<< HEAD\nstatus: ready\n=======\nstatus: done\n>>>>>>> theirs';
  expect(withYaml(`id: a\n${merge}`)).toMatchObject({ id: 'a', damage: { code: 'merge_markers', line: 3 } });
  expect(parse(`Text\r\n${merge.replaceAll('\n', '\r\n')}`).damage).toMatchObject({ code: 'merge_markers' });
  expect(parse(`\`\`\`\n${merge}\n\`\`\`\n`).damage).toBeNull();
});

describe('frontmatter that is mistyped is never ignored', () => {
  test.each([
    ['---\n- status: done\n- id: a\n---\n', 'expected "key: value"'],
    ['---\n[status: done]\n---\n', 'expected "key: value"'],
    ['---\nstatus: done\n----\n', 'no closing'],
    ['---\nstatus: done\n---foo\n', 'no closing'],
  ])('%j', (text, cause) => {
    expect(parse(text).damage).toMatchObject({ code: 'unreadable', message: expect.stringContaining(cause) });
  });

  test.each([
    ['x---\nstatus: done\n---\n', 2],
    ['----\nStatus: done\n----\n', 2],
    ['\uFEFF--\r\ntitle: a\r\n---\r\n', 2],
    ['—\nid: a\n—\n', 2],
    ['\n===\nid: a\nstatus: done\n===\n', 3],
    ['***\nstatus: done\n\nBody\n', 2],
    ['--- status: done\n---\n', 1],
    ['id: a\ntags:\n  - b\n---\nBody\n', 1],
    ['id: a\nstatus: done\n\n# Title\n', 1],
    ['source_commit: abc1234\n\n# Title\n', 1],
    ['# Title\n\n---\nstatus: done\n---\n', 4],
    ['# Title\n\nSome\nwords.\n\n- And a list\n\n---\nid: a\ntitle: b\nstatus: done\n---\n', 9],
    ['---\n---\nid: a\nstatus: done\n---\n', 3],
    ['---\ntags: [a]\n---\n\n---\nid: a\nstatus: done\n---\n', 6],
    ['---\nid: a\n---\nstatus: done\n---\n', 4],
    ['```markdown\n---\nid: a\nstatus: done\n---\n```\n', 3],
    ['Words\n\t---\n\tid: a\n\tstatus: done\n\t---\n', 3],
    ['+++\nstatus = "done"\n+++\n', 2],
    ['> ---\n> id: a\n> status: done\n> ---\n', 2],
    ['--- id: a status: done ---\n', 1],
    ['***\n\n## title: Export id: a source\\_commit: abc1234\n', 3],
    ['---\ntags: a\n---\n## Title\n---\nstatus: done\nsource_commit: abc1234\n---\n', 6],
  ])('%j has keys outside the frontmatter at line %i', (text, line) => {
    expect(parse(text).damage).toMatchObject({
      code: 'unreadable',
      line,
      message: /outside the frontmatter/,
    });
  });

  test.each([
    'Title\n=====\nstatus: ready\n',
    '- A step\n  id: 7\n  date: today\n',
    '# Bug\n\n## The reply\n\nid: 42\nstatus: failed\n',
    '# Bug\n\n## Comments\n\nauthor: ana\ncreated: 2026-03-01\n---\nAgreed.\n',
    'id:: 7\nstatus:: ready\n',
    '# Title\n<!--\nid: a\nstatus: done\n-->\n',
    'A reply:\n\n    id: a\n    status: done\n',
    '----\nSome words\n----\n',
    '<!-- a -->\n---\nSome words\n\n---\n',
    'Status: Accepted\nDate: 2026-03-01\n\n---\n',
    '# Title\n\n---\nStatus: Accepted\n---\n',
    'Title: a heading\n---\n',
    'Write:\n\n```\n---\nstatus: done\n---\n```\n',
  ])('%j is only text', (text) => {
    expect(parse(text)).toMatchObject({ damage: null, bodyStart: 0, stage: 'open' });
  });
});

test.each(['dateModified', 'dateCreated', 'date modified', 'last_updated', 'updatedAt', 'Last-Modified'])(
  '%s is a time',
  (key) => {
    expect(withYaml(`${key}: 2026-03-01T09:00:00Z`).fields.time.at).toBe(Date.UTC(2026, 2, 1, 9));
  },
);

test('a key may be in camel case, and the usual spelling wins when a note has both', () => {
  expect(withYaml('sourceCommit: 0012345\nsourcePR: #42').fields).toMatchObject({
    commit: '0012345',
    pr: '#42',
  });
  expect(withYaml('sourceCommit: aaaaaaa\nsource_commit: bbbbbbb').fields.commit).toBe('bbbbbbb');
});

test.each([
  ['Backlog/export.md', '## Steps\n', 'export'],
  ['changes/add-export/proposal.md', '## Why\n', 'add-export'],
  ['Backlog/a.md', 'Login\n=====\n', 'Login'],
  ['Backlog/a.md', '<!--\n# Hidden\n-->\n# Login #\n', 'Login'],
])('the title of %s with %j is %s', (path, text, title) => {
  expect(parse(text, path).title).toBe(title);
});

describe('limits', () => {
  test.each([
    ['nesting', (depth) => `a: ${'['.repeat(depth)}${']'.repeat(depth)}`, 100, 110],
    ['size', (length) => `a: ${'x'.repeat(length - 4)}`, 256 * 1024, 256 * 1024 + 1],
    ['size in bytes', (length) => `a: ${'é'.repeat(length / 2 - 2)}`, 256 * 1024, 256 * 1024 + 2],
  ])('%s', (_name, yaml, within, past) => {
    expect(withYaml(yaml(within)).damage).toBeNull();
    expect(withYaml(yaml(past)).damage.message).toContain('limit');
  });

  // Work that grew with the square of these would run far past the test's time-out.
  test.each([
    ' ',
    '\n',
    '\r\n',
    '[[a]] ',
    '[',
    ': ',
    '"',
    '#',
    '- ',
    '`',
    '\n<<<<<<< ',
    '\n```',
    '\n--- x',
    '\na: @',
    '&a ',
  ])('a long run of %j', (piece) => {
    const run = (length) => piece.repeat(length / piece.length);
    expect(withYaml(`status: done\nx: a${run(250_000)}b`).path).toBe('Backlog/a.md');
    expect(parse(`---\nstatus: done\n---\n${run(2_000_000)}`).stage).toBe('done');
  });
});

test('no text makes the reader throw, and CRLF and a BOM change no field', () => {
  const piece = fc.constantFrom(
    ...[
      '\n',
      '\n',
      '\n  ',
      '---',
      'status: ',
      'title: ',
      'sources: ',
      'date: ',
      'source_pr: ',
      '__proto__: ',
      'done',
    ],
    ...'[]{}"\'#!&*|>?:,-@%`\\\t a1'.split(''),
    ...['&a ', '*a', '<<: ', '!!', '[[a]]', '<<<<<<< ', '>>>>>>> '],
  );
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 30, size: 'max' }),
      fc.string({ unit: 'binary' }),
      (pieces, noise) => {
        expect(withYaml(pieces.join(noise)).id).toBeTruthy();
        const text = `---\n${pieces.join('')}\n---\n`;
        const [clean, windows] = [parse(text), parse(`\uFEFF${text.replaceAll('\n', '\r\n')}`)];
        expect([windows.fields, windows.damage?.code]).toEqual([clean.fields, clean.damage?.code]);
      },
    ),
    { numRuns: 2000 },
  );
});
