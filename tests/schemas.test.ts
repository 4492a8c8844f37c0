import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { envelopeSchema } from '../cli/output/envelope-schema';
import { settingsSchema } from '../shared/vault/settings';
import { creation } from './helpers/cli';
import { note, project } from './helpers/repo';

// `npx vitest run tests/schemas --update` writes the files anew.
test.each([
  ['envelope', envelopeSchema, 'What obsx prints with --json'],
  ['settings', settingsSchema(), 'The settings of Freshness Guard, in .obsx/config.json'],
])('the published %s schema is the zod definition', async (name, schema, title) => {
  const published = { title, ...z.toJSONSchema(schema, { io: 'input' }) };
  await expect(`${JSON.stringify(published, null, 2)}\n`).toMatchFileSnapshot(
    `../docs/schemas/${name}.schema.json`,
  );
});

test('answers, refusals and mistakes all fit the envelope schema', async () => {
  const { vault } = project();
  vault.write({ 'Backlog/a.md': note({ id: 'a' }) });
  const commands = [
    'status',
    'can-complete a',
    'backlog update a --status done',
    'verify b',
    'statsu',
    'sync',
  ];
  const envelopes = [];
  for (const command of commands) envelopes.push((await creation(vault, ...command.split(' '))).envelope);
  expect(envelopes.map(({ ok }) => ok)).toEqual([true, true, false, false, false, false]);
  for (const envelope of envelopes) expect(envelopeSchema.safeParse(envelope).error).toBeUndefined();
});
