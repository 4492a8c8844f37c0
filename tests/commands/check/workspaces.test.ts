import { describe, expect, test } from 'vitest';
import { creation } from '../../helpers/cli';
import { expectVerdicts, repoAfter } from '../../helpers/references';

const manifest = (name, scripts, more = {}) => JSON.stringify({ name, scripts, ...more });
const CODE = {
  'package.json': manifest('shop', { seed: 'node seed' }, { devDependencies: { tsc: '1' } }),
  'apps/web/package.json': manifest('@shop/web', { e2e: 'cypress', serve: 'vite' }),
  'apps/api/package.json': manifest('@shop/api', { e2e: 'tap', migrate: 'knex' }),
  'apps/old/package.json': manifest('@shop/old', { serve: 'http' }),
};
const CHANGE = {
  'package.json': manifest('shop', {}, { devDependencies: { tsc: '1' } }),
  'apps/web/package.json': manifest('@shop/web', { browser: 'cypress', serve: 'vite' }),
  'apps/api/package.json': manifest('@shop/api', { e2e: 'tap', migrate: 'knex', seed: 'node seed' }),
  'apps/old/package.json': null,
};
const rows = (...cases) => cases.map(([text, ...all], index) => [`.claude/rules/r${index}.md`, text, ...all]);

describe('a command', () => {
  test('is held against the workspace that it names', async () => {
    const renamed = (start) => [`\`${start} e2e\``, `${start} e2e moved ${start} browser`];
    await expectVerdicts(
      rows(
        renamed('pnpm --filter @shop/web'),
        renamed('pnpm -F web run'),
        renamed('pnpm --filter=./apps/web'),
        renamed('yarn workspace @shop/web'),
        renamed('npm -w apps/web run'),
        renamed('npm run -w @shop/web'),
        ['`npm run e2e --workspace=@shop/web`', 'npm run e2e moved npm run browser'],
        ['`pnpm --filter old serve`', 'pnpm --filter old serve gone'],
        ['`pnpm --filter web migrate`', 'pnpm --filter web migrate missing?'],
        ['`pnpm --filter api e2e`, `pnpm --filter web tsc`, `pnpm --filter "@shop/*" e2e`'],
        ['`pnpm --filter my-app serve`, `npm run e2e -- -w apps/web` in apps/api'],
      ),
      CODE,
      CHANGE,
    );
  });

  test('for the root does not hold by a script of a workspace, unless the text speaks of that', async () => {
    await expectVerdicts(
      [
        ...rows(
          ['`npm run seed`', 'npm run seed gone?'],
          ['`pnpm migrate`', 'pnpm migrate missing?'],
          ['In apps/api, `pnpm migrate`'],
          ['`cd apps/api && npm run migrate`'],
        ),
        ['README.md', '`pnpm migrate`'],
        ['ci/README.md', '```yaml\n- run: npm run seed\n```'],
        ['apps/README.md', 'Add `"seed": "shop seed"`, and use `npm run seed`.'],
      ],
      CODE,
      CHANGE,
    );
  });

  test('is unchecked while its manifest cannot be read', async () => {
    const repo = repoAfter({ ...CODE, 'README.md': '`npm run seed`\n' }, { 'package.json': '{"scripts":' });
    const { code, data } = await creation(repo, 'check');
    expect([code, data.broken, data.unchecked.length]).toEqual([2, [], 1]);
  });
});
