import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { creation } from '../../tests/helpers/cli';
import { markOf, parseFixture, repoOfStream } from '../../tests/helpers/fixture';

const CORE = join(import.meta.dirname, '..');
const fixtures = readdirSync(CORE, { recursive: true })
  .filter((path) => path.endsWith('.fixture'))
  .map((path) => ({ path, ...parseFixture(readFileSync(join(CORE, path), 'utf8')) }));

test.each(fixtures.map((one) => [one.path, one.title, one]))(
  '%s: %s',
  async (_path, _title, { stream, expected }) => {
    const { broken, unchecked } = (await creation(repoOfStream(stream), 'check')).data;
    expect(broken.map(markOf).sort()).toEqual(expected);
    expect(unchecked).toEqual([]);
  },
);
