// The speed of the audit on generated vaults.
import { join } from 'node:path';
import { makeRepo, makeVault, NOW } from './fixture.mjs';
import { here, inTurns, node, obsx, printHeading, printRow, run, scratch, withoutCache } from './timing.mjs';

const audit = (vault) => obsx(join(scratch, vault), 'audit', '--json', '--now', NOW);

/** The first run fills the cache. */
function timeAudit(title, vault, yardstick, runs, { cached, cold, maxMegabytes }) {
  run(audit(vault));
  const results = inTurns(
    [audit(vault), withoutCache(audit(vault)), yardstick.cached, yardstick.cold ?? yardstick.cached],
    runs,
  );
  const { name } = yardstick;
  printRow(`${title}, cached`, results[0], { ...results[2], name }, { limit: cached, maxMegabytes });
  printRow(`${title}, no cache`, results[1], { ...results[3], name }, { limit: cold, maxMegabytes });
}

function makeVaults() {
  const shas = makeRepo(join(scratch, 'repo'), 1000);
  makeVault(join(scratch, 'one'), 1, shas.slice(0, -3));
  makeVault(join(scratch, '10k'), 10_000, shas);
  return shas;
}

export function timeVaults() {
  makeVaults();
  printHeading('The audit of generated vaults');
  timeAudit('One note', 'one', { name: 'node -e 0', cached: node(scratch, '-e', '0') }, 11, { cached: 5.5 });
  const reading = { name: 'reading them', cached: node(scratch, here('read-floor.cjs'), '10k') };
  timeAudit('10,000 notes', '10k', reading, 3, { cached: 12, cold: 25 });
}

export function timeHugeVaults() {
  makeVault(join(scratch, '100k'), 100_000, makeVaults());
  const long = makeRepo(join(scratch, 'long-repo'), 100_000);
  makeVault(join(scratch, 'long'), 1, long.slice(0, -3), '../long-repo');
  const like = (vault, name) => {
    run(audit(vault));
    return { name, cached: audit(vault), cold: withoutCache(audit(vault)) };
  };
  printHeading('The audit of 100,000 notes, and over 100,000 commits');
  timeAudit('100,000 notes', '100k', like('10k', '10,000 notes'), 1, {
    cached: 12,
    cold: 12,
    maxMegabytes: Infinity,
  });
  timeAudit('One note over 100,000 commits', 'long', like('one', 'over 1,000'), 5, { cached: 2, cold: 2 });
}
