// Lends a page the file system and processes that Electron would give it. It listens on loopback, under a path that
// only the page knows. The page sends over sockets. Only synchronous calls are answered there, and all else in one
// endless response: Playwright is sent a copy of what a socket carries, which for git's output costs more than the audit.
import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { brotliDecompressSync } from 'node:zlib';
import { WebSocketServer } from 'ws';
import { pack, PIPE_BYTES, unpack } from './page/wire.mjs';
import { watchFolder } from './watch.mjs';

/** Only such a page gets shared memory. */
const ISOLATED = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

const kindOf = (entry) =>
  entry.isSymbolicLink() ? 'link' : entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : 'other';

const CALLS = { ...fs, spawnSync, brotliDecompressSync };

function toWire(value) {
  if (Buffer.isBuffer(value)) return new Uint8Array(value.buffer, value.byteOffset, value.length);
  if (value instanceof fs.Stats) return { ...value, kind: kindOf(value) };
  if (value instanceof fs.Dirent) return { name: value.name, kind: kindOf(value) };
  return Array.isArray(value) ? value.map(toWire) : value;
}

function callNode({ method, args }) {
  try {
    return { value: toWire(CALLS[method](...args)) };
  } catch (error) {
    return { error: { message: error.message, code: error.code } };
  }
}

function startProcess({ id, command, args, options }, send) {
  const child = spawn(command, args, options);
  for (const stream of ['stdout', 'stderr']) {
    const output = child[stream];
    let untaken = 0;
    output.on('data', (chunk) => {
      send({ type: 'output', id, stream, bytes: toWire(chunk) });
      if ((untaken += chunk.length) >= PIPE_BYTES) output.pause();
    });
    output.on('taken', (length) => (untaken -= length) < PIPE_BYTES && output.resume());
  }
  child.stdin.on('error', () => {});
  child.on('error', ({ message, code }) => send({ type: 'failed', id, error: { message, code } }));
  child.on('close', (code, signal) => send({ type: 'closed', id, code, signal }));
  return child;
}

const [{ vault, files }] = await once(process, 'message');
const base = `/${randomUUID()}/`;
const running = new Map();
let messages;
const send = (message) => messages.write(pack(message));

const server = createServer((request, response) => {
  if (request.url === `${base}messages`) {
    messages = response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'cache-control': 'no-store',
    });
    return response.on(
      'close',
      watchFolder(vault, (entries) => send({ type: 'entries', entries })),
    );
  }
  const file = request.url.startsWith(base) ? files[request.url.slice(base.length)] : undefined;
  if (!file) return response.writeHead(404).end();
  return response
    .writeHead(200, { 'content-type': `${file.type}; charset=utf-8`, ...ISOLATED })
    .end(file.text);
});

const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => req.url.startsWith(base) });
sockets.on('connection', (socket, { url }) => {
  if (url.endsWith('/sync'))
    return socket.on('message', (frame) => socket.send(pack(callNode(unpack(frame, Buffer.from)))));
  const handlers = {
    fs: ({ calls }) => send({ type: 'replies', replies: calls.map(callNode) }),
    spawn: (call) => {
      process.send({ type: 'started', args: call.args });
      const child = startProcess(call, send);
      running.set(call.id, child);
      child.on('close', () => {
        running.delete(call.id);
        process.send({ type: 'ended' }, () => {});
      });
    },
    taken: ({ id, stream, length }) => running.get(id)?.[stream].emit('taken', length),
    write: ({ id, text }) => running.get(id)?.stdin.write(text),
    end: ({ id }) => running.get(id)?.stdin.end(),
    kill: ({ id, signal }) => running.get(id)?.kill(signal),
  };
  socket.on('message', (frame) => {
    const message = unpack(frame, Buffer.from);
    handlers[message.type](message);
  });
});

process.on('disconnect', () => {
  for (const child of running.values()) child.kill();
  process.exit();
});

await once(server.listen(0, '127.0.0.1'), 'listening');
process.send({ url: `http://127.0.0.1:${server.address().port}${base}index.html` });
