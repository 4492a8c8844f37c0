import { expect } from 'vitest';

/** Gives a function that picks one of some choices, in an order that the seed decides. */
export function picker(seed) {
  let state = seed * 7919;
  return (choices) => {
    state = (state * 48271) % 2147483647;
    return choices[state % choices.length];
  };
}

/** Applies what a report says, and nothing else, without the help of the code under test. */
export function asReported(text, repaired) {
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const lines = text.slice(bom.length).split(/(?<=\n|\r(?!\n))/);
  const edits = repaired.flatMap((one) => (one.label ? [one.label, one] : [one]));
  for (const { line, column, text: old, successor } of edits.sort((a, b) => b.column - a.column)) {
    const [before, rest] = [lines[line - 1].slice(0, column - 1), lines[line - 1].slice(column - 1)];
    expect(rest.slice(0, old.length)).toBe(old);
    lines[line - 1] = before + successor + rest.slice(old.length);
  }
  return bom + lines.join('');
}
