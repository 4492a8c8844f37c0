import { expect, test } from 'vitest';
import { hashLines } from './fingerprint';
import { findShift } from './ranges';

/** Each letter is a line. */
const text = (letters) => [...letters].map((letter) => `${letter}\n`).join('');

test.each([
  ['lines are added above', 'abXcd', 3, 3, 'nnabXcd', 5],
  ['a nearer copy is added too', 'abXcd', 3, 3, 'aXnnnbXcd', 7],
  ['it is moved down', 'aXYbcde', 2, 3, 'abcdeXY', 6],
  ['it changes places with another block', 'aXYbcdPQe', 2, 3, 'aPQbcdXYe', 7],
  ['it is edited', 'abXcd', 3, 3, 'abncd', null],
  ['it is edited, and had a copy', 'aXbXc', 2, 2, 'anbXc', null],
  ['it is edited, and a copy is added', 'aXbcd', 2, 2, 'anbcXd', null],
  ['it is edited with the next line, and a copy is added', 'aXbcde', 2, 2, 'anmcdXe', null],
  ['it takes the text of another line, which takes its own', 'aXbcYd', 2, 2, 'aYbcXd', null],
  ['one of its lines is edited, and a copy is added', 'aXYbcde', 2, 3, 'aXnbcdeXY', null],
])('a range is followed when %s', (_what, before, from, to, after, expected) => {
  const hash = hashLines([...before], { from, to });
  const shift = findShift({ from, to }, hash, text(before), text(after));
  expect(shift).toEqual(expected && { to: { from: expected, to: expected + to - from }, isCertain: true });
});
