import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { creation } from '../../../tests/helpers/cli';
import { markOf, parseFixture, repoOfStream } from '../../../tests/helpers/fixture';

const FOLDER = join(import.meta.dirname, 'fixtures/tools');
const fixtures = readdirSync(FOLDER)
  .map((name) => [name, parseFixture(readFileSync(join(FOLDER, name), 'utf8'))])
  .filter(([, { expected }]) => expected.some((mark) => mark.includes(' moved ')));

test.each(fixtures)('each repaired link of %s holds in its tool', async (_name, { stream, expected }) => {
  const repo = repoOfStream(stream);
  await creation(repo, 'repair', '--allow-write');
  const { broken } = (await creation(repo, 'check')).data;
  expect(broken.map(markOf).sort()).toEqual(expected.filter((mark) => !/ certain \S+ moved /.test(mark)));
});
