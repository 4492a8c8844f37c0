import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMoment, stamp } from './dates';

test.each([
  '2026-03-14',
  '2026/03/14',
  '2026-3-14',
  '20260314',
  '14 March 2026',
  '14th Mar 2026',
  'March 14, 2026',
  'Saturday, March 14th 2026',
  '14.03.2026',
  '3/14/2026',
  '[[2026-03-14]]',
])('%s is the end of that local day', (typed) => {
  expect(parseMoment(typed).at).toBe(new Date(2026, 2, 14, 23, 59, 59, 999).getTime());
});

test.each([
  '2026-03-01 23:30',
  '2026-03-01T23:30:00',
  '1 March 2026 at 11:30 PM',
  'Sunday, March 1st 2026, 11:30:00 pm',
])('%s is local', (typed) => {
  expect(parseMoment(typed).at).toBe(new Date(2026, 2, 1, 23, 30).getTime());
});

test.each([
  '2026-03-01T23:30:00Z',
  '2026-03-01T23:30:00.243521+00:00',
  '2026-03-02 12:30:00 +1300',
  '2026-03-01T15:30-08',
  '2026-03-01 23:30 UTC',
  'Sun, 01 Mar 2026 23:30:00 GMT',
])('%s has its own zone', (typed) => {
  expect(stamp(parseMoment(typed).at)).toBe('2026-03-01T23:30:00Z');
});

test.each([
  '03/04/2026',
  '2026-02-30',
  '2026-13-01',
  '2026-03-01 25:00',
  '2026-03-01 13:00 am',
  '2026-03-01 10:00 PST',
  '1 Smarch 2026',
  'March 2026',
  '2026',
  'yesterday',
  '{{date}}',
])('%s is no date, or could be two', (typed) => {
  expect(parseMoment(typed)).toBeNull();
});

test('a stamp reads back as its second', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), (time) => {
      expect(parseMoment(stamp(time)).at).toBe(time - (time % 1000));
    }),
  );
});
