import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChangeStore } from './change-store';
import { readBlobs } from './read-blobs';

const SEEDED = { seed: 25, numRuns: 200 };
const sizes = fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 1 });
const idOf = (number) => number.toString(16).padStart(40, 'a');

/** A git that prints some output, in pieces whose sizes repeat. */
const gitPrinting = (output, pieceSizes) => ({
  options: {},
  async run(_args, { onChunk }) {
    for (let at = 0, piece = 0; at < output.length; piece++)
      onChunk(output.subarray(at, (at += pieceSizes[piece % pieceSizes.length])));
  },
});

test('blobs come whole, in whatever pieces git sends them', async () => {
  const contents = fc.array(
    fc.option(fc.string({ unit: fc.constantFrom('\n', ' ', 'é', 'a'), size: 'medium' })),
  );
  const property = fc.asyncProperty(contents, sizes, async (texts, pieceSizes) => {
    const output = texts.map((text, index) =>
      text === null
        ? `${idOf(index)} missing\n`
        : `${idOf(index)} blob ${Buffer.byteLength(text)}\n${text}\n`,
    );
    const read = new Map();
    const ids = texts.map((_text, index) => idOf(index));
    const git = gitPrinting(Buffer.from(output.join('')), pieceSizes);
    const unread = await readBlobs(git, ids, (id, bytes) => read.set(id, bytes.toString()));
    expect(ids.map((id) => (unread.has(id) ? null : read.get(id)))).toEqual(texts);
  });
  await fc.assert(property, SEEDED);
});

test('changes come whole, in whatever pieces git sends them, and back from the cache', async () => {
  const side = fc.option(fc.nat().map(idOf));
  const path = fc.constantFrom('a.ts', ':odd name', 'dir/é\n.md');
  const commit = fc
    .integer({ min: 1, max: 3 })
    .chain((count) =>
      fc.array(fc.tuple(path, fc.array(side, { minLength: count + 1, maxLength: count + 1 }))),
    );
  const lineOf = ([file, ids]) => {
    const modes = ids.map((id) => (id ? '100644' : '000000'));
    const fields = [...modes, ...ids.map((id) => id ?? '0'.repeat(40)), 'M'.repeat(ids.length - 1)];
    return `${':'.repeat(ids.length - 1)}${fields.join(' ')}\0${file}\0`;
  };
  const property = fc.asyncProperty(fc.array(commit), sizes, async (commits, pieceSizes) => {
    const steps = commits.map((_files, index) => idOf(index));
    const output = commits.map((files, index) => `${steps[index]}\0${files.map(lineOf).join('')}`);
    const first = new ChangeStore(null);
    await first.load(gitPrinting(Buffer.from(output.join('')), pieceSizes), steps);
    const store = new ChangeStore(first.toStored());
    for (const [index, files] of commits.entries()) {
      const changes = [];
      store.eachRowOf(steps[index], (row) => changes.push(store.changeAt(row)));
      expect(changes).toEqual(
        files.map(([file, ids]) => ({
          path: file,
          before: ids.slice(0, -1).filter(Boolean),
          after: ids.at(-1),
          isSubmodule: false,
        })),
      );
    }
  });
  await fc.assert(property, SEEDED);
});
