// Loaded into every Node under Wine. Where the stand-in git.exe would start, this file starts as a
// program instead, and passes the call to run.mjs, which runs the real git outside Wine.
const childProcess = require('node:child_process');
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const { connect } = require('node:net');
const { join } = require('node:path');
const { json } = require('node:stream/consumers');

const { folder, port, secret } = JSON.parse(process.env.LENT_GIT);

async function forward(id) {
  const socket = connect({ host: '127.0.0.1', port, allowHalfOpen: true });
  socket.write(secret + id);
  process.stdin.pipe(socket);
  const { stdout, stderr, code } = await json(socket);
  process.stderr.write(stderr, 'base64');
  process.stdout.write(stdout, 'base64', () => process.exit(code));
}

for (const name of ['spawn', 'spawnSync']) {
  const start = childProcess[name];
  childProcess[name] = (program, ...rest) => {
    if (program !== join(folder, 'git.exe')) return start(program, ...rest);
    const [args, options] = rest;
    const id = randomUUID();
    const env = Object.entries(options.env).filter(([key]) => /^(?:GIT_|LC_ALL)/.test(key));
    fs.writeFileSync(join(folder, id), JSON.stringify({ args, cwd: options.cwd, env }));
    return start(process.execPath, [__filename, id], options);
  };
}

if (process.argv[1] === __filename) forward(process.argv[2]);
