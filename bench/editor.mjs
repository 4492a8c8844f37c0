// How soon the language server answers a keystroke and a commit, and whether its memory stays level.
//   node bench/editor.mjs CLONE… [--file AGENTS.md] [--commits 50] [--edits 1000]
// It works in a scratch copy of each clone. Each commit moves a real file that the document cites, and between two
// commits some characters are typed into the document, one at a time.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Editor } from '../tests/helpers/editor.mjs';
import { obsx, run, scratch } from './timing.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    file: { type: 'string' },
    commits: { type: 'string', default: '50' },
    edits: { type: 'string', default: '1000' },
  },
});
const [COMMITS, EDITS] = [Number(options.commits), Number(options.edits)];
const DOCUMENTS = options.file ? [options.file] : ['AGENTS.md', 'CLAUDE.md', 'CONTRIBUTING.md', 'README.md'];
/** After a commit the server reads ahead, and its git must not be taken for that of a keystroke. */
const QUIET_MS = 100;
const [trace, probe, usage] = ['trace', 'probe.cjs', 'usage'].map((name) => join(scratch, name));

writeFileSync(
  probe,
  `process.on('SIGUSR2', () => {
    // The bytes of dead buffers are counted until a second collection.
    gc();
    gc();
    require('fs').writeFileSync(${JSON.stringify(usage)}, JSON.stringify(process.memoryUsage()));
  });`,
);

async function memoryOf(editor) {
  writeFileSync(usage, '');
  editor.process.kill('SIGUSR2');
  while (readFileSync(usage, 'utf8') === '') await setTimeout(10);
  const { heapUsed, external, rss } = JSON.parse(readFileSync(usage, 'utf8'));
  return [heapUsed + external, rss].map((bytes) => Math.round(bytes / 2 ** 20));
}

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const [median, high, worst] = [0.5, 0.95, 1].map((share) => sorted[Math.ceil(share * sorted.length) - 1]);
  return `median ${median.toFixed(0)} ms, 95th percentile ${high.toFixed(0)} ms, worst ${worst.toFixed(0)} ms`;
}

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The server's own CPU time so far, in milliseconds. A busy machine changes it less than it does the clock. */
function cpuOf({ process: { pid } }) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

const gitCalls = () => readFileSync(trace, 'utf8').match(/built-in: git.*/g) ?? [];

/** A copy whose document cites as many code files, from all over the repo, as there will be commits. */
function prepare(clone) {
  const root = join(scratch, basename(clone));
  execFileSync('git', ['clone', '-q', '--shared', '--no-checkout', clone, root]);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'gc.auto=0'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, encoding: 'utf8' }).trim();
  git('reset', '-q', '--hard');
  const code = git('ls-files', '*/src/*.ts', 'src/*.ts', ':!*test*', ':!*fixture*', ':!*template*').split(
    '\n',
  );
  const cited = Array.from(
    { length: COMMITS },
    (_, index) => code[Math.floor((index * code.length) / COMMITS)],
  );
  const file = DOCUMENTS.map((name) => join(root, name)).find(existsSync);
  appendFileSync(file, `\n# Where things are\n\n${cited.map((path) => `- See \`${path}\`.\n`).join('')}\n`);
  git('commit', '-qam', 'Say where things are');
  return { root, git, cited, file };
}

async function measure(clone) {
  const { root, git, cited, file } = prepare(clone);
  run(obsx(root, 'check', file));
  writeFileSync(trace, '');
  const env = { XDG_CACHE_HOME: join(scratch, 'cache'), GIT_TRACE: trace };
  const editor = await Editor.start({ cwd: root, env, nodeFlags: ['--expose-gc', '-r', probe] });
  const opening = await timed(() => editor.open(file).then(() => editor.diagnostics(file)));
  const type = (key) => timed(() => editor.type(file, key).then(() => editor.diagnostics(file)));
  const keys = cited
    .map(
      (path, index) =>
        `Call \`loadPart${index}\` with \`--part-${index}\`, from [it](./${path}) or \`${path}\`.\n\n`,
    )
    .join('');
  const [commits, edits, memory, started] = [[], [], [], []];
  let cpu = 0;
  for (const [round, path] of cited.entries()) {
    git('mv', path, path.replace(/\.ts$/, '-moved.ts'));
    git('commit', '-qm', `Move part ${round}.`);
    const namesIt = (found) => found.some(({ message }) => message.includes(`Move part ${round}.`));
    commits.push(await timed(() => editor.diagnostics(file, namesIt)));
    await setTimeout(QUIET_MS);
    await type(' ');
    const [before, cpuBefore] = [gitCalls().length, cpuOf(editor)];
    while (edits.length < ((round + 1) * EDITS) / COMMITS)
      edits.push(await type(keys[edits.length % keys.length]));
    cpu += cpuOf(editor) - cpuBefore;
    started.push(...gitCalls().slice(before));
    if ((round + 1) % Math.ceil(COMMITS / 5) === 0) memory.push(await memoryOf(editor));
  }
  await editor.stop();
  console.log(`${basename(clone)}, ${basename(file)}: the first diagnostics after ${opening.toFixed(0)} ms`);
  console.log(`  ${edits.length} edits: ${summary(edits)}`);
  console.log(
    `    ${(cpu / edits.length).toFixed(0)} ms of CPU for each, and ${started.length} git processes in all`,
  );
  for (const call of started.slice(0, 10)) console.log(`    ${call.slice(0, 160)}`);
  console.log(`  ${commits.length} commits: ${summary(commits)}`);
  console.log(`  MB in use after each fifth: ${memory.map(([used]) => used).join(', ')}`);
  console.log(`  MB resident: ${memory.map(([, resident]) => resident).join(', ')}`);
}

for (const clone of positionals) await measure(resolve(clone));
