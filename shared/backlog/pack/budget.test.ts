import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit } from './budget';

const group = (name, lengths, cap = Infinity) => ({
  lead: [`## ${name}`],
  count: lengths.length,
  line: (index) => `- ${'x'.repeat(lengths[index])}`,
  cap,
  cut: (count) => `${count} more`,
});

test('the text keeps to the budget, and every line is shown or counted', () => {
  const shapes = fc.array(fc.tuple(fc.array(fc.nat(80), { maxLength: 30 }), fc.nat(40)), { maxLength: 5 });
  fc.assert(
    fc.property(shapes, fc.integer({ min: 70, max: 2000 }), (all, budget) => {
      const { text, omitted } = fit(
        all.map(([lengths, cap], index) => group(index, lengths, cap)),
        budget,
      );
      const counted = (text.match(/^\d+(?= more)/gm) ?? []).reduce((sum, count) => sum + Number(count), 0);
      expect(text.length).toBeLessThanOrEqual(budget);
      expect(counted).toBe(omitted);
      expect((text.match(/^- /gm) ?? []).length + omitted).toBe(all.flatMap(([lengths]) => lengths).length);
    }),
  );
});

test('a long group does not crowd out a later one', () => {
  const { text } = fit([group('a', Array(500).fill(1)), group('b', [2, 2])], 40);
  expect(text).toBe('## a\n- x\n- x\n498 more\n## b\n- xx\n- xx\n');
});

test('there is no text when not even the leads fit', () => {
  expect(fit([group('a', [1])], 5)).toBeNull();
});
