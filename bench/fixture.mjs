// Generates the repos and vaults that the benchmarks run on. The same arguments give the same files.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const NOW = '2026-03-16T12:00:00Z';

const FILES = 200;
const FUNCTIONS = 20;
const NOTE_BYTES = 1500;
const PROSE =
  'The warehouse team reports that orders sometimes wait for stock that has already arrived. We should ' +
  'find out why, agree on the wanted behaviour, and cover it with a test before the next release.\n';

const pathOf = (file) => `src/area${file % 10}/module${file}.ts`;
const nameOf = (file, index) => `handleStep${file}x${index}`;

function sourceOf(file, limits) {
  const body = (limit, index) =>
    `export function ${nameOf(file, index)}(count: number, limit = ${limit}) {\n  return Math.min(count, limit);\n}\n`;
  return limits.map(body).join('\n');
}

/** Each commit edits one function of one file. Returns the SHAs, oldest first. */
export function makeRepo(path, commits) {
  mkdirSync(path, { recursive: true });
  const git = (args, input) =>
    execFileSync('git', args, { cwd: path, input, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const limits = Array.from({ length: FILES }, () => Array(FUNCTIONS).fill(0));
  const data = (text) => `data ${text.length}\n${text}\n`;
  const stream = [];
  for (let index = 0; index < commits; index++) {
    const touched = (index * 7) % FILES;
    limits[touched][Math.floor(index / FILES) % FUNCTIONS] = index;
    const time = Date.parse(NOW) / 1000 - (commits - index) * 300;
    stream.push(
      `commit refs/heads/main\ncommitter Bench <bench@example.com> ${time} +0000\n${data(`Change ${index}`)}`,
    );
    for (const file of index === 0 ? limits.keys() : [touched]) {
      stream.push(`M 100644 inline ${pathOf(file)}\n${data(sourceOf(file, limits[file]))}`);
    }
  }
  git(['init', '-q', '-b', 'main']);
  git(['fast-import', '--quiet'], stream.join(''));
  git(['repack', '-adfq']);
  git(['reset', '-q', '--hard']);
  return git(['rev-list', '--reverse', 'HEAD']).trim().split('\n');
}

/** Every note has a commit, and names a file and a function; every other one also has sources. */
export function makeVault(path, count, shas, repo = '../repo') {
  mkdirSync(join(path, '.obsx'), { recursive: true });
  writeFileSync(join(path, '.obsx/config.json'), JSON.stringify({ repos: { app: repo } }));
  for (let index = 0; index < count; index++) {
    const folder = join(path, `Backlog/project${Math.floor(index / 1000)}`);
    if (index % 1000 === 0) mkdirSync(folder, { recursive: true });
    const file = (index * 13 + Math.floor(index / 1000)) % FILES;
    const sources =
      index % 2 === 1 ? `sources:\n  - ${pathOf(file)}\n  - ${pathOf((file + 1) % FILES)}\n` : '';
    const head =
      `---\nid: ITEM-${index}\ntitle: Review step ${index} of the order flow\nstatus: ready\npriority: P2\n` +
      `tags: [orders, stock]\nauthority_level: repo_grounded\nsource_repo: app\n` +
      `source_commit: "${shas.at(-1 - (index % shas.length))}"\n` +
      `last_verified_at: ${new Date(Date.parse(NOW) - index * 1000).toISOString()}\n${sources}---\n\n` +
      `The limit in \`${nameOf(file, index % 7)}\` in ${pathOf(file)} is too low.\n\n`;
    writeFileSync(join(folder, `item-${index}.md`), (head + PROSE.repeat(8)).slice(0, NOTE_BYTES));
  }
}
