// Inputs that once took far longer than their size, each at one size and at ten times that size.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { NOW } from './fixture.mjs';
import { obsx, printHeading, printRow, run, scratch, withoutCache } from './timing.mjs';

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Each commit is a list of a path and its text, or null to remove it. */
function makeRepo(path, commits) {
  mkdirSync(path);
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.flatMap((files, index) => [
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${Date.parse(NOW) / 1000 - 1000 + index} +0000\n`,
    data(`Change ${index}`),
    ...files.map(([file, text]) =>
      text === null ? `D ${file}\n` : `M 100644 inline ${file}\n${data(text)}`,
    ),
  ]);
  const git = (args, input) => execFileSync('git', args, { cwd: path, input });
  git(['init', '-q', '-b', 'main']);
  git(['fast-import', '--quiet'], stream.join(''));
  git(['reset', '-q', '--hard']);
}

const inFolder = (folder, size, text) => range(size, (index) => [`${folder}/part${index}/index.ts`, text]);
const movedTwins = (size) => [
  [['README.md', 'Start at `src/part1/index.ts`.\n'], ...inFolder('src', size, 'export const same = 1;\n')],
  [...inFolder('src', size, null), ...inFolder('lib', size, 'export const same = 1;\n')],
];

const steps = (size, word) =>
  range(size, (index) => `## ${word} ${index}\n\nThe text of part ${index}.\n`).join('\n');
const manyAnchors = (size) => [
  [
    ['README.md', range(size, (index) => `- [${index}](guide.md#step-${index})\n`).join('')],
    ['guide.md', steps(size, 'Step')],
  ],
  [['guide.md', steps(size, 'Stage')]],
];

const CODE = range(20, (index) => `export const limit${index} = ${index};\n`).join('');
const linksInOneParagraph = (size) => [
  [
    ['README.md', `${range(size, (index) => `[${index}](src/old.ts)`).join(' ')}\n`],
    ['src/old.ts', CODE],
  ],
  [
    ['src/old.ts', null],
    ['src/new.ts', CODE],
  ],
];

const dataFile = (version) =>
  range(20_000, (row) => `  ["row ${row}", ${(row * 7919 + version) % 1000003}, "in stock"],\n`).join('');
const changingData = (size) => [
  range(size, (index) => [`docs/page${index}.md`, `Call \`neverDeclared${index}\`.\n`]),
  ...range(size, (index) => [['src/rows.js', `export default [\n${dataFile(index)}];\n`]]),
];

const CASES = [
  ['A commit moves N identical files', movedTwins, 2000, ['check'], () => 1],
  ['N anchors into one file break', manyAnchors, 1000, ['check'], (size) => size],
  ['Repair of N links in one paragraph', linksInOneParagraph, 500, ['repair', '--allow-write']],
  [
    'N commits change 700 KB of data, and N notes quote an unknown name',
    changingData,
    20,
    ['check'],
    () => 0,
    300,
  ],
];

/** A run that gave up early would be quick for nothing, so what it found is counted. */
function measure([, make, , args, expected], size) {
  const repo = join(scratch, 'case');
  makeRepo(repo, make(size));
  const result = run(withoutCache(obsx(repo, ...args, '--json')));
  const { data } = JSON.parse(
    expected ? result.stdout : run(withoutCache(obsx(repo, 'check', '--json'))).stdout,
  );
  rmSync(repo, { recursive: true });
  return {
    ...result,
    isRight: data.broken.length === (expected?.(size) ?? 0) && data.unchecked.length === 0,
  };
}

export function timeHardCases() {
  printHeading('Ten times the input, in CPU time');
  for (const one of CASES) {
    const [title, , size, , , maxMegabytes] = one;
    const [small, large] = [measure(one, size), measure(one, size * 10)];
    const fault = !(small.isRight && large.isRight) && 'wrong result';
    const options = { limit: 10, measure: 'cpu', maxMegabytes, fault };
    printRow(title.replace(/\bN\b/g, size * 10), large, { ...small, name: `with ${size}` }, options);
  }
}
