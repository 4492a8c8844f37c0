// Runs a script with the Windows build of Node under Wine, and lends it this machine's git.
// Usage: node .ci/wine/run.mjs NODE_EXE SCRIPT [FILE…]
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const toWindows = (path) => `Z:${resolve(path).replaceAll('/', '\\')}`;
const toUnix = (text) =>
  /^[a-z]:\\/i.test(text)
    ? join(
        process.env.WINEPREFIX,
        'dosdevices',
        text.slice(0, 2).toLowerCase(),
        text.slice(2).replaceAll('\\', '/'),
      )
    : text;

const scratch = fs.mkdtempSync(join(tmpdir(), 'obsx-wine-'));
const secret = randomUUID();

/** A connection brings the name of a file that describes the call, and then git's input. */
async function answer(socket) {
  socket.on('error', () => socket.destroy());
  let head;
  while (!(head = socket.read(72))) await once(socket, 'readable');
  if (head.toString('latin1', 0, 36) !== secret) return socket.destroy();
  const { args, cwd, env } = JSON.parse(fs.readFileSync(join(scratch, head.toString('latin1', 36))));
  const git = spawn('git', args.map(toUnix), {
    cwd: toUnix(cwd),
    env: { ...process.env, ...Object.fromEntries(env.map(([name, value]) => [name, toUnix(value)])) },
  });
  socket.pipe(git.stdin.on('error', () => undefined));
  const [stdout, stderr, [code]] = await Promise.all([
    buffer(git.stdout),
    buffer(git.stderr),
    once(git, 'close'),
  ]);
  socket.end(JSON.stringify({ stdout: stdout.toString('base64'), stderr: stderr.toString('base64'), code }));
}

const server = createServer({ allowHalfOpen: true }, answer);
await once(server.listen(0, '127.0.0.1'), 'listening');

// obsx has to find a git.exe on the PATH. lend-git.cjs steps in when exactly this one is started.
fs.writeFileSync(join(scratch, 'git.exe'), '');
// Node under Wine cannot write to a Unix pipe, so its output goes through a file.
const log = fs.openSync(join(scratch, 'log'), 'w');
const lendGit = fileURLToPath(new URL('lend-git.cjs', import.meta.url));
const wine = spawn('wine', process.argv.slice(2).map(toWindows), {
  stdio: ['ignore', log, log],
  env: {
    ...process.env,
    WINEPATH: toWindows(scratch),
    NODE_OPTIONS: `--require ${JSON.stringify(toWindows(lendGit))}`,
    LENT_GIT: JSON.stringify({ folder: toWindows(scratch), port: server.address().port, secret }),
  },
});
const [code] = await once(wine, 'close');
process.stdout.write(fs.readFileSync(join(scratch, 'log')));
fs.rmSync(scratch, { recursive: true });
process.exit(code ?? 1);
