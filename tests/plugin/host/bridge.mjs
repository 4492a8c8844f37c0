import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';
import { watchFolder } from './watch.mjs';

/** Only such a page gets shared memory. */
const ISOLATED = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

const kindOf = (entry) =>
  entry.isSymbolicLink() ? 'link' : entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : 'other';

function toWire(value) {
  if (Buffer.isBuffer(value)) return { bytes: value.toString('base64') };
  if (value instanceof fs.Stats) return { ...value, kind: kindOf(value) };
  if (value instanceof fs.Dirent) return { name: value.name, kind: kindOf(value) };
  return Array.isArray(value) ? value.map(toWire) : value;
}

function callFs({ method, args }) {
  try {
    if (method === 'spawnSync') return { value: spawnSync(...args) };
    const given = args.map((arg) => (arg?.bytes === undefined ? arg : Buffer.from(arg.bytes, 'base64')));
    return { value: toWire(fs[method](...given)) };
  } catch (error) {
    return { error: { message: error.message, code: error.code } };
  }
}

function startProcess({ id, command, args, options }, send) {
  const child = spawn(command, args, options);
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (chunk) => send({ type: 'output', id, stream }, chunk));
  }
  child.stdin.on('error', () => {});
  child.on('error', ({ message, code }) => send({ type: 'failed', id, error: { message, code } }));
  child.on('close', (code, signal) => send({ type: 'closed', id, code, signal }));
  return child;
}

/**
 * Lends a page the file system and processes that Electron would give it: synchronous calls over
 * one socket, the rest over another. It listens on loopback, under a path that only the page knows.
 */
export async function startBridge(vault, files) {
  const base = `/${randomUUID()}/`;
  const running = new Map();
  const started = [];

  const server = createServer((request, response) => {
    const file = request.url.startsWith(base) ? files[request.url.slice(base.length)] : undefined;
    if (!file) return response.writeHead(404).end();
    return response
      .writeHead(200, { 'content-type': `${file.type}; charset=utf-8`, ...ISOLATED })
      .end(file.text);
  });

  const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => req.url.startsWith(base) });
  sockets.on('connection', (socket, { url }) => {
    if (url.endsWith('/sync'))
      return socket.on('message', (data) =>
        socket.send(Buffer.from(JSON.stringify(callFs(JSON.parse(data))))),
      );
    // Bytes travel in a frame of their own, just before their message.
    const send = (message, bytes) => {
      if (bytes) socket.send(bytes);
      socket.send(JSON.stringify(message));
    };
    const handlers = {
      fs: ({ calls }) => send({ type: 'replies', replies: calls.map(callFs) }),
      spawn: (call) => {
        started.push(call.args);
        const child = startProcess(call, send);
        running.set(call.id, child);
        child.on('close', () => running.delete(call.id));
      },
      write: ({ id, text }) => running.get(id)?.stdin.write(text),
      end: ({ id }) => running.get(id)?.stdin.end(),
      kill: ({ id, signal }) => running.get(id)?.kill(signal),
    };
    socket.on('message', (data) => {
      const message = JSON.parse(data);
      handlers[message.type](message);
    });
    const stopWatching = watchFolder(vault, (entries) => send({ type: 'entries', entries }));
    socket.on('close', stopWatching);
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${base}index.html`,
    processCount: () => running.size,
    /** The arguments of each process that was started since the last call. */
    takeProcesses: () => started.splice(0),
    close() {
      for (const child of running.values()) child.kill();
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      server.close();
    },
  };
}
