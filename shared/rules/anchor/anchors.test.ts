import fc from 'fast-check';
import GithubSlugger from 'github-slugger';
import { expect, test } from 'vitest';
import { GITHUB_SLUGS } from '../../document/conventions/slugs';
import { readAnchors } from './anchors';

/** Each piece of a heading as it is typed, and as it is shown. */
const PIECES = [
  ['Step', 'Step'],
  ['1', '1'],
  ['Größe', 'Größe'],
  ['snake_case', 'snake_case'],
  ['_soft_', 'soft'],
  ['**hard**', 'hard'],
  ['`a.<b>._c_`', 'a.<b>._c_'],
  ['&amp;', '&'],
  ['\\*', '*'],
  ['[link](a.md)', 'link'],
  ['[label][ref]', 'label'],
  ['<kbd>Ctrl</kbd>', 'Ctrl'],
];

test("a page's anchors are GitHub's for the text that its headings show, with any line end", () => {
  const heading = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.array(heading), fc.constantFrom('\n', '\r\n'), (headings, lineEnd) => {
    const typed = headings.map((pieces) => `## ${pieces.map(([source]) => source).join(' ')}`);
    const text = ['\uFEFF[ref]: a.md', '', ...typed].join(lineEnd);
    const slugger = new GithubSlugger();
    expect(readAnchors(text, GITHUB_SLUGS, 'markdown').map(([anchor]) => anchor)).toEqual(
      headings.map((pieces) => slugger.slug(pieces.map(([, shown]) => shown).join(' '))),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
