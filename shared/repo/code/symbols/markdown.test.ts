import { expect, it } from 'vitest';
import { outlineMarkdown } from './markdown';

const PAGE = `---
# a YAML comment
title: a
---
# Guide

## Set-up: the \`init\` step ##
One.

~~~sh
# a shell comment
~~~
### Détail
<!--
# Hidden
-->

Usage
-----
> # Quoted
`;

it('names headings, but none in frontmatter, code, a comment or a quotation', () => {
  expect(outlineMarkdown(PAGE).names).toEqual(['Guide', 'Set-up: the init step', 'Détail', 'Usage']);
});

it.each(['Set-up: the init step', 'SET-UP: the `init` step', 'set-up-the-init-step'])(
  'finds the section %s, with its subsections',
  (name) => {
    expect(outlineMarkdown(PAGE).find(name)).toMatchObject({ startLine: 7, endLine: 16 });
  },
);

it('prefers the exact heading to one with the same slug', () => {
  expect(outlineMarkdown('# C\n# C++').find('C++').startLine).toBe(2);
});

const section = (text) => outlineMarkdown(text).find('a').canonical;

it.each([
  ['# A\none two', '# Z\n\nA\n===\n\none\ntwo <!-- why -->\n\n<!-- why\n\nnot -->\n# B'],
  ['# A\n* *one*\n* two', '# A\n- _one_\n\n- two'],
  ['# A\n|a|b|\n|-|-|\n|1|2|', '# A\n| a   | b   |\n| --- | --- |\n| 1   | 2   |'],
  ['# A\n> one two', '# A\n> one\n> two'],
])('%j is %j', (one, other) => {
  expect(section(other)).toBe(section(one));
});

it.each([
  ['# A\none', '# A\ntwo'],
  ['# A\n- [ ] one', '# A\n- [x] one'],
  ['# A\n- one\n- two', '# A\n- one\n  - two'],
  ['# A\n[one]: x', '# A\n[one]: y'],
  ['# A\n```\nif a:\n b\n```', '# A\n```\nif a:\nb\n```'],
  ['# A\n`<!-- one -->`', '# A\n`<!-- two -->`'],
  ['# A\n[^1]: one', '# A\n[^1]: two'],
  ['# A\n|a|\n|-|\n|`x|y`|', '# A\n|a|\n|-|\n|`x|z`|'],
])('%j is not %j', (one, other) => {
  expect(section(other)).not.toBe(section(one));
});
