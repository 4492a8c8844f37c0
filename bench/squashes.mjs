// Audits 1,000 completions whose branches were squashed, in a history of 20,000 commits, and then the same with
// one more whose branch left at the start of that history. One old completion should cost little more.
//   node bench/squashes.mjs [OBSX]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NOW } from './fixture.mjs';

const [COMMITS, SQUASHES, FILES] = [20_000, 1000, 200];
const obsx = process.argv[2] ?? fileURLToPath(new URL('../dist/cli/obsx.js', import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'obsx-squashes-'));
const git = (args, input) => execFileSync('git', args, { cwd: join(root, 'repo'), input, encoding: 'utf8' });
const data = (text) => `data ${text.length}\n${text}\n`;

/** The second commit and the last thousand each have a branch with the same change. Returns the branches' SHAs. */
function makeRepo() {
  const stream = [];
  for (let index = 1; index <= COMMITS; index++) {
    const committer = `committer Bench <bench@example.com> ${Date.parse(NOW) / 1000 - (COMMITS - index) * 300} +0000\n`;
    const change = `M 100644 inline src/module${index % FILES}.ts\n${data(`export const step = ${index};\n`)}`;
    if (index === 2 || index > COMMITS - SQUASHES)
      stream.push(
        `commit refs/heads/item-${index}\n${committer}${data('Work')}from :${index - 1}\n${change}`,
      );
    stream.push(
      `commit refs/heads/main\nmark :${index}\n${committer}${data(`Change ${index} (#${index})`)}${change}`,
    );
  }
  mkdirSync(join(root, 'repo'));
  git(['init', '-q', '-b', 'main']);
  git(['fast-import', '--quiet'], stream.join(''));
  git(['pack-refs', '--all']);
  git(['reset', '-q', '--hard']);
  return git(['for-each-ref', '--sort=committerdate', '--format=%(objectname)', 'refs/heads/item-*'])
    .trim()
    .split('\n');
}

function addNote(sha) {
  const id = `ITEM-${sha.slice(0, 8)}`;
  writeFileSync(
    join(root, `vault/Backlog/${id}.md`),
    `---\nid: ${id}\nstatus: done\nsource_commit: "${sha}"\n---\n`,
  );
}

/** The shell's `times` gives the CPU time of the audit together with that of its git processes. */
function audit() {
  const probe = join(root, 'probe.cjs');
  writeFileSync(probe, "process.on('exit', () => console.log(`\\n${process.resourceUsage().maxRSS}`));");
  const args = [process.execPath, '-r', probe, obsx, 'creation', 'freshness-audit', '--json', '--now', NOW];
  const output = execFileSync(
    'sh',
    ['-c', '"$@"; times', 'sh', ...args, '--vault', 'vault', '--repo', 'repo'],
    {
      cwd: root,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      env: { ...process.env, OBSX_NO_CACHE: '1' },
    },
  );
  const lines = output.trim().split('\n');
  const [kilobytes, , times] = lines.slice(-3);
  const seconds = [...times.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, m, s]) => sum + m * 60 + Number(s),
    0,
  );
  const { checked, fresh } = JSON.parse(lines.slice(0, -3).join('\n')).data;
  console.log(
    `${fresh.length} of ${checked} fresh: ${seconds.toFixed(1)} s of CPU, ${Math.round(kilobytes / 1024)} MB`,
  );
  return seconds;
}

try {
  const [old, ...recent] = makeRepo();
  mkdirSync(join(root, 'vault/Backlog'), { recursive: true });
  recent.forEach(addNote);
  const without = audit();
  addNote(old);
  console.log(`The old completion makes it ${(audit() / without).toFixed(1)} times as costly.`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
