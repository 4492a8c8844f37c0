// Audits generated repos at one size and at ten times that size, with no cache. The CPU time, which includes git's,
// may grow 12 times at most, and the memory must stay within 300 MB. bench/squashes.mjs has one more axis. Linux only.
//   [OBSX_BUILD=OBSX] node bench/growth.mjs
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { NOW } from './fixture.mjs';
import { changingLockFile, largeFolder, manyNames, manySymbols, wideFolder } from './growth-fixtures.mjs';
import { obsx, run, scratch, withoutCache } from './timing.mjs';

const MAX_GROWTH = 12;
const MAX_MEGABYTES = 300;
const AXES = [
  ['Notes that quote five names each', manyNames, 100],
  ['Notes between whose baselines a lock file changes', changingLockFile, 30],
  ['Notes that rest on one folder, with twenty files for each', wideFolder, 50],
  ['Notes that rest on symbols of one long file', manySymbols, 10],
  ['Megabytes of images in a folder source', largeFolder, 40],
];

function measure(make, size) {
  const root = join(scratch, 'case');
  make(root, size);
  const audit = obsx(join(root, 'vault'), 'creation', 'freshness-audit', '--json', '--now', NOW);
  const { cpu, megabytes, stdout } = run(withoutCache(audit));
  rmSync(root, { recursive: true });
  const { checked, stale } = JSON.parse(stdout).data;
  // Every note of these vaults is stale. An audit that gave up early would be quick for nothing.
  if (stale.length !== checked) throw new Error(`Only ${stale.length} of ${checked} notes are stale.`);
  console.log(`  ${size}: ${(cpu / 1000).toFixed(1)} s of CPU, ${megabytes} MB`);
  return { cpu, megabytes };
}

for (const [title, make, size] of AXES) {
  console.log(title);
  const [small, large] = [measure(make, size), measure(make, size * 10)];
  const growth = large.cpu / small.cpu;
  const isWithinLimits = growth <= MAX_GROWTH && large.megabytes <= MAX_MEGABYTES;
  console.log(`  ${growth.toFixed(1)} times the CPU time${isWithinLimits ? '' : ', OVER THE LIMIT'}`);
  if (!isWithinLimits) process.exitCode = 1;
}
