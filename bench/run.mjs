// The speed of the audit on generated vaults, each case against its yardstick.
//   npm run bench [-- --quick]
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { makeRepo, makeVault, NOW } from './fixture.mjs';
import { compare, describe, here, node, obsx, scratch, withoutCache } from './timing.mjs';

const { values: options } = parseArgs({ options: { quick: { type: 'boolean' } } });
const audit = (vault) => obsx(join(scratch, vault), 'audit', '--json', '--now', NOW);

function withAndWithoutCache(title, vault, yardstick, runs) {
  compare(`${title}, with the cache`, audit(vault), yardstick, runs);
  describe(audit(vault));
  compare(`${title}, with no cache`, withoutCache(audit(vault)), yardstick, runs);
  describe(withoutCache(audit(vault)));
}

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
const shas = makeRepo(join(scratch, 'repo'), 1000);
makeVault(join(scratch, 'one'), 1, shas.slice(0, -3));
withAndWithoutCache('One note against node -e 0', 'one', node(scratch, '-e', '0'), 21);

makeVault(join(scratch, '10k'), 10_000, shas);
withAndWithoutCache(
  '10,000 notes against reading them',
  '10k',
  node(scratch, here('read-floor.cjs'), '10k'),
  5,
);

if (!options.quick) {
  makeVault(join(scratch, '100k'), 100_000, shas);
  compare('100,000 notes against 10,000', audit('100k'), audit('10k'), 1);
  describe(audit('100k'));

  const long = makeRepo(join(scratch, 'long-repo'), 100_000);
  makeVault(join(scratch, 'long'), 1, long.slice(0, -3), '../long-repo');
  compare('One note on 100,000 commits against one on 1,000', audit('long'), audit('one'), 15);
}
