// The speed of the audit and of check on a clone of a real repository.
//   node bench/real.mjs CLONE [--file AGENTS.md] [--peer 'COMMAND LINE']…
// Each peer is another linter. It is run in the clone, and its CPU time is set against that of check.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { compare, describe, node, obsx, withoutCache } from './timing.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    file: { type: 'string', default: 'AGENTS.md' },
    peer: { type: 'string', multiple: true, default: [] },
  },
});
const cwd = resolve(positionals[0] ?? '.');
const audit = obsx(cwd, 'audit', '--json');
const log = { program: 'git', args: ['log', '-p', '-U0', '--no-renames'], cwd, isSilent: true };

compare('The audit with no cache against git log -p', withoutCache(audit), log, 3);
describe(withoutCache(audit));
compare('The audit with the cache against git log -p', audit, log, 3);
describe(audit);
compare(
  `check ${options.file} with the cache against node -e 0`,
  obsx(cwd, 'check', options.file),
  node(cwd, '-e', '0'),
  15,
);
for (const peer of options.peer)
  compare(
    `CPU of check with no cache against ${peer}`,
    withoutCache(obsx(cwd, 'check')),
    { program: 'sh', args: ['-c', peer], cwd, isSilent: true },
    1,
    'cpu',
  );
