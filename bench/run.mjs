// The benchmark. It prints each figure beside its yardstick, and exits with 1 if one misses its limit.
//   npm run bench -- [PART…] [--clones FOLDER] [--peer PATH_OF_CTXLINT]
// A part is `real`, the name of one of its repositories, `cases`, `vaults` or `huge`. The default is all but `huge`.
// The clones are named as in the corpus, and OBSX_CORPUS may give their folder. OBSX_BUILD names another obsx.js.
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { timeHardCases } from './hard-cases.mjs';
import { REPOSITORIES, timeRepository } from './real.mjs';
import { timeHugeVaults, timeVaults } from './vaults.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clones: { type: 'string' }, peer: { type: 'string' } },
});
const clones = values.clones ?? process.env.OBSX_CORPUS;
const timeReal = (repository) => {
  if (clones) timeRepository(repository, clones, values.peer && resolve(values.peer));
  else
    console.log(`${repository.name} is left out: name the folder of clones, with --clones or OBSX_CORPUS.`);
};
const PARTS = {
  real: () => REPOSITORIES.forEach(timeReal),
  ...Object.fromEntries(REPOSITORIES.map((one) => [one.name.split('+')[1], () => timeReal(one)])),
  cases: timeHardCases,
  vaults: timeVaults,
  huge: timeHugeVaults,
};
const unknown = positionals.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) throw new Error(`"${unknown}" is none of the parts: ${Object.keys(PARTS).join(', ')}.`);

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
for (const part of positionals.length > 0 ? positionals : ['real', 'cases', 'vaults']) PARTS[part]();
