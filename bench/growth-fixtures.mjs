// Repos and vaults that each grow along one axis. Every function takes a folder and a size, and makes `repo` and
// `vault` in that folder. The benchmark and the tests of memory both use them.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NOW } from './fixture.mjs';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const hex = (seed) => createHash('sha256').update(String(seed)).digest('hex');

/** `filesOf(index)` gives the files that a commit writes, by path. Returns the SHAs, oldest first. */
function makeHistory(root, commits, filesOf) {
  const cwd = join(root, 'repo');
  mkdirSync(cwd, { recursive: true });
  const git = (args, input) => execFileSync('git', args, { cwd, input, encoding: 'utf8' });
  const data = (content) => [`data ${content.length}\n`, content, '\n'];
  const stream = times(commits, (index) => [
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${Date.parse(NOW) / 1000 - (commits - index) * 60} +0000\n`,
    ...data(`Change ${index}`),
    ...Object.entries(filesOf(index)).flatMap(([path, content]) => [
      `M 100644 inline ${path}\n`,
      ...data(content),
    ]),
  ]);
  git(['init', '-q', '-b', 'main']);
  git(
    ['-c', 'pack.compression=1', 'fast-import', '--quiet'],
    Buffer.concat(stream.flat().map((part) => Buffer.from(part))),
  );
  git(['reset', '-q', '--hard']);
  return git(['rev-list', '--reverse', 'HEAD']).trim().split('\n');
}

/** Each note is its commit, with a `source` or a `body`. */
function makeNotes(root, notes) {
  for (const folder of ['Backlog', '.obsx']) mkdirSync(join(root, 'vault', folder), { recursive: true });
  writeFileSync(join(root, 'vault/.obsx/config.json'), JSON.stringify({ repos: { app: '../repo' } }));
  notes.forEach(({ sha, source, body = '' }, index) => {
    const fields = `source_commit: "${sha}"\nlast_verified_at: ${NOW}\n${source ? `sources: ["${source}"]\n` : ''}`;
    writeFileSync(join(root, `vault/Backlog/item-${index}.md`), `---\n${fields}---\n${body}\n`);
  });
}

/** Each note quotes five names of its own, and the last commit removes one of them. */
export function manyNames(root, count) {
  const code = (file, names) =>
    times(names, (name) => `export function step${file}Of${name}() {}\n`).join('');
  const [first] = makeHistory(root, 2, (commit) =>
    Object.fromEntries(times(count, (file) => [`src/module${file}.ts`, code(file, 5 - commit)])),
  );
  const body = (file) => times(5, (name) => `It calls \`step${file}Of${name}\`.`).join(' ');
  makeNotes(
    root,
    times(count, (file) => ({ sha: first, body: body(file) })),
  );
}

/** Each note quotes a name, and has a baseline of its own. A lock file of 1 MB changes in every commit. */
export function changingLockFile(root, count) {
  const packages = times(12_000, (index) => `    "package${index}": "${hex(index)}",\n`).join('');
  const shas = makeHistory(root, count + 1, (commit) => ({
    'package-lock.json': `{\n${packages}    "version": ${commit}\n}\n`,
    ...(commit === 0 && { 'src/order.ts': 'export function parseOrder() {}\n' }),
  }));
  makeNotes(
    root,
    times(count, (index) => ({ sha: shas[index], body: 'It calls `parseOrder`.' })),
  );
}

/** Each note rests on the folder `src`, which has twenty files for each note, and has a baseline of its own. */
export function wideFolder(root, count) {
  const file = (index, commit) => [
    `src/area${index % 50}/module${index}.ts`,
    `export const step${index} = ${commit};\n`,
  ];
  const shas = makeHistory(root, count + 1, (commit) =>
    Object.fromEntries(commit === 0 ? times(count * 20, (index) => file(index, 0)) : [file(commit, commit)]),
  );
  makeNotes(
    root,
    times(count, (index) => ({ sha: shas[index], source: 'src' })),
  );
}

/** Each note rests on a function of one file of 3,000 lines, and has a baseline of its own, after which it changed. */
export function manySymbols(root, count) {
  const code = (commit) =>
    times(
      1000,
      (index) =>
        `export function step${index}(count: number) {\n  return Math.min(count, ${index < commit ? 2 : 1});\n}\n`,
    ).join('');
  const shas = makeHistory(root, count + 1, (commit) => ({ 'src/steps.ts': code(commit) }));
  makeNotes(
    root,
    times(count, (index) => ({ sha: shas[index], source: `src/steps.ts#step${index}` })),
  );
}

/** One note rests on a folder of images of 1 MB each, to which the last commit adds one. */
export function largeFolder(root, count) {
  const image = (index) => [`images/photo${index}.png`, Buffer.alloc(2 ** 20, `\0${hex(index)}`)];
  const [first] = makeHistory(root, 2, (commit) =>
    Object.fromEntries(commit === 0 ? times(count, image) : [image(count)]),
  );
  makeNotes(root, [{ sha: first, source: 'images' }]);
}
