// Measures a build's `check` on pinned repositories. README.md beside this file is the manual.
import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { openBuild, resultsOf } from './builds.mjs';
import { printComparison } from './compare.mjs';
import { addLabels, labelsOf } from './ledger.mjs';
import { chooseRepositories, cloneMissing, faultOfClone, pin } from './repositories.mjs';
import { besideTool, UsageError } from './rows.mjs';
import { printSample } from './sample.mjs';
import { readSnapshot, writeSnapshot } from './snapshots.mjs';
import { printTable } from './tables.mjs';

function wholeNumber(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** Runs the build on each repository. One that cannot be measured is named, and fails the run at its end. */
function measure(names, options, resultsBefore = () => undefined) {
  const build = openBuild(options.build ?? besideTool('../..'));
  const runs = [];
  for (const repo of chooseRepositories(names, options.clones)) {
    try {
      const fault = faultOfClone(repo);
      if (fault) throw new Error(fault);
      const before = resultsBefore(repo);
      runs.push({
        repo,
        build,
        before,
        after: resultsOf(build, repo, options.fresh),
        labels: labelsOf(repo),
      });
    } catch (error) {
      console.log(`${repo.name} is left out: ${error.message}`);
      process.exitCode = 2;
    }
  }
  if (runs.length === 0) throw new UsageError('No repository could be measured.');
  return runs;
}

const program = new Command('node bench/corpus/run.mjs').exitOverride((error) => {
  process.exit(error.exitCode && 2);
});

const withClones = (name, description) =>
  program
    .command(name)
    .description(description)
    .argument('[names...]', 'Repositories or sets (default: all)')
    .addOption(
      new Option('--clones <folder>', 'The folder of clones, each named OWNER+NAME').env('OBSX_CORPUS'),
    );

const withBuild = (name, description) =>
  withClones(name, description)
    .option('--build <path>', 'A built checkout, or its obsx.js (default: this checkout)')
    .option('--fresh', 'Run the build even where its reply was kept');

withClones('status', 'Say which clones are missing or at another commit').action((names, { clones }) => {
  const rowOf = (repo) => ({
    repository: repo.name,
    sets: repo.sets.join(', '),
    labels: labelsOf(repo).size,
    clone: faultOfClone(repo) ?? 'ready',
  });
  printTable(chooseRepositories(names, clones).map(rowOf));
});

withClones('clone', 'Clone the missing repositories from GitHub').action((names, { clones }) =>
  cloneMissing(chooseRepositories(names, clones)),
);

withClones('pin', 'Add clones to repositories.json, at their present commits')
  .requiredOption('--set <name>', 'The set that they join')
  .action((names, { set, clones }) => pin(names, set, clones));

withBuild('snapshot', "Write a build's results to snapshots/").action((names, options) => {
  const runs = measure(names, options);
  for (const { repo, build, after } of runs) writeSnapshot(repo, build, after);
  console.log(`Snapshots written: ${runs.length}.`);
});

withBuild('compare', 'Compare a build with the snapshots, or with a second build')
  .option('--against <path>', 'The older build (default: the snapshots)')
  .option('--limit <number>', 'The changes to list, for each repository and sort', wholeNumber, 5)
  .action((names, options) => {
    const older = options.against && openBuild(options.against);
    const resultsBefore = older ? (repo) => resultsOf(older, repo, options.fresh) : readSnapshot;
    const changes = printComparison(measure(names, options, resultsBefore), options.limit);
    if (changes) process.exitCode ??= 1;
  });

withBuild('sample', 'Print unlabelled alarms for a labeller')
  .option('-n, --count <number>', 'How many in all', wholeNumber, 20)
  .addOption(new Option('--tier <tier>', 'Only this tier').choices(['certain', 'likely', 'hidden']))
  .option('--kind <kind>', 'Only this kind of reference')
  .option('--signal <id>', 'Only what this signal lowered or hid')
  .option('--seed <text>', 'Another seed gives another sample', '1')
  .option('--per-document <number>', 'The most that one document gives', wholeNumber, 2)
  .option('--context <number>', 'The lines to show on each side', wholeNumber, 3)
  .action((names, options) => printSample(measure(names, options), options));

program
  .command('label')
  .description('Add lines of "ID true|false [cause]" to the ledger')
  .argument('[file]', 'The answers (default: standard input)')
  .option('--by <labeller>', 'Who gave them', 'model')
  .action((file, { by }) => addLabels(readFileSync(file ?? 0, 'utf8'), by));

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof UsageError ? error.message : error);
  process.exitCode = 2;
}
