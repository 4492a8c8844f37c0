import { readFile } from 'node:fs/promises';

const DEFINED_FIELD = /_defineProperty\(\s*this,\s*(?:\/\*[^]*?\*\/\s*)?"(\w+)",/g;

/**
 * markdown-it is published with each class field set through a helper, which takes a third of its time to parse.
 * This turns those calls back into the assignments that they stand for.
 */
export const plainFields = {
  name: 'plain-fields',
  setup(build) {
    build.onLoad({ filter: /markdown-it\.mjs$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(DEFINED_FIELD, '(this.$1 ='),
    }));
  },
};
