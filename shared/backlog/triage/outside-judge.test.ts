import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAnswer } from './outside-judge';
import { VERDICTS } from '../state/triage';

const GOOD = { verdict: 'obsolete', bead: 'task-1', reason: 'src/fax.ts is gone' };
const DECISION = { verdict: 'obsolete', reason: GOOD.reason };
const block = (answer, indent = 0) => `\`\`\`json\n${JSON.stringify(answer, null, indent)}\n\`\`\`\n`;
const read = (stdout, rest = {}) => readAnswer({ exitCode: 0, timedOut: false, stdout, ...rest }, 'task-1');

test.each([
  ['among prose', `I looked.\n${block(GOOD)}That is all.`],
  ['with CRLF', block(GOOD, 2).replaceAll('\n', '\r\n')],
  ['in other letter cases', block({ ...GOOD, verdict: 'OBSOLETE', bead: 'TASK-1' }).replace('json', 'JSON')],
  ['with no language', block(GOOD).replace('json', '')],
  ['on one line', block(GOOD).replaceAll('\n', ' ')],
  ['indented', block(GOOD).replace(/^/gm, '  ')],
  ['with more keys', block({ ...GOOD, confidence: 1 })],
  ['after an earlier answer', block({ ...GOOD, verdict: 'fresh' }) + block(GOOD)],
  ['before a block of code', `${block(GOOD)}\`\`\`ts\n{}\n\`\`\`\n`],
])('an answer is read %s', (_name, stdout) => {
  expect(read(stdout)).toEqual(DECISION);
});

test.each([
  ['', /no fenced JSON/],
  [JSON.stringify(GOOD), /no fenced JSON/],
  [block(GOOD).replace(/^/gm, '> '), /no fenced JSON/],
  [`${block(GOOD)}\`\`\`json\n{"verdict": "fre`, /bad JSON/],
  [block([GOOD]), /bad JSON/],
  [block(null), /bad JSON/],
  [block({ ...GOOD, reason: 7 }), /bad JSON/],
  [block({ ...GOOD, bead: 'task-12' }), /another id, "task-12"/],
  [block({ ...GOOD, bead: ['task-1'] }), /another id/],
  [block({ ...GOOD, bead: undefined }), /bad JSON/],
  [block({ ...GOOD, verdict: 'done' }), /unknown verdict "done"/],
  [block({ ...GOOD, reason: ' \n' }), /no reason/],
  [block({ ...GOOD, reason: null }), /no reason/],
  [block({ ...GOOD, reason: undefined }), /no reason/],
])('%j is no decision', (stdout, fault) => {
  expect(read(stdout)).toMatch(fault);
});

test('a good answer from a run that failed is no decision', () => {
  expect(read(block(GOOD), { exitCode: 3 })).toMatch(/exit code 3/);
  expect(read(block(GOOD), { exitCode: null })).toMatch(/could not be run/);
  expect(read(block(GOOD), { exitCode: null, timedOut: true })).toBe('timed out');
});

const prose = fc.string({ unit: fc.constantFrom(...'ab {}"\n>:') }).map((text) => `${text}\n`);
const answer = fc.record({
  verdict: fc.constantFrom(...VERDICTS),
  bead: fc.constantFrom('task-1', 'task-12'),
  reason: fc.string({ unit: fc.constantFrom('a', ' ', '\n', '```', '```json', '"', '}', '\\', '\u2028') }),
});

test('only the last block decides, whatever stands around it or in its reason', () => {
  const part = fc.tuple(answer, fc.constantFrom(0, 2), prose);
  fc.assert(
    fc.property(prose, fc.array(part, { minLength: 1, maxLength: 4 }), (opening, parts) => {
      const result = read(opening + parts.map(([one, indent, after]) => block(one, indent) + after).join(''));
      const [{ verdict, bead, reason }] = parts.at(-1);
      if (bead !== 'task-1') expect(result).toMatch(/another id/);
      else if (reason.trim() === '') expect(result).toBe('gave no reason');
      else expect(result).toEqual({ verdict, reason: reason.replace(/\s+/g, ' ').trim() });
    }),
    { numRuns: 500 },
  );
});

test('output that is cut off anywhere gives the whole decision or none', () => {
  const whole = block(GOOD, 2);
  for (let end = 0; end < whole.length; end++) {
    const result = read(whole.slice(0, end));
    if (end <= whole.indexOf('}')) expect(result).toBeTypeOf('string');
    else if (typeof result !== 'string') expect(result).toEqual(DECISION);
  }
});
