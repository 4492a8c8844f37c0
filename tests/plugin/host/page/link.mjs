import { EventEmitter } from 'events';
import { Buffer } from './buffer.mjs';

/** The page's end of the bridge. Emits each message under its type. */
export const link = new EventEmitter();

const waiting = [];
const unsent = [];
const memory = new SharedArrayBuffer(128 * 1024 * 1024);
const worker = new Worker('sync-worker.js');
let socket;
let lastId = 0;

export const nextId = () => ++lastId;
export const send = (message) => socket.send(JSON.stringify(message));
export const toError = ({ message, code }) => Object.assign(new Error(message), { code });

function fromBase64(text) {
  const binary = atob(text);
  const bytes = Buffer.allocUnsafe(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** Resolves once the vault's files have been reported. */
export function connect() {
  socket = new WebSocket(new URL('socket', location.href.replace('http', 'ws')));
  socket.binaryType = 'arraybuffer';
  let bytes;
  socket.onmessage = ({ data }) => {
    if (typeof data !== 'string') return void (bytes = Buffer.from(data));
    const message = JSON.parse(data);
    link.emit(message.type, message, bytes);
  };
  worker.postMessage({ url: new URL('sync', socket.url).href, memory });
  return Promise.all([
    new Promise((resolve) => link.once('entries', resolve)),
    new Promise((resolve) => (worker.onmessage = resolve)),
  ]);
}

link.on('replies', ({ replies }) => {
  for (const reply of replies) waiting.shift()(reply);
});

function fromWire(value) {
  if (Array.isArray(value)) return value.map(fromWire);
  if (value?.bytes !== undefined) return fromBase64(value.bytes);
  if (!value?.kind) return value;
  const is = (kind) => () => value.kind === kind;
  return { ...value, isFile: is('file'), isDirectory: is('folder'), isSymbolicLink: is('link') };
}

function unwrap({ value, error }) {
  if (error) throw toError(error);
  return fromWire(value);
}

/** A page may not sleep, so it spins until the worker has the reply. A synchronous request takes ten times as long. */
export function fsSync(method, ...args) {
  const length = new Int32Array(memory, 0, 1);
  const start = performance.now();
  Atomics.store(length, 0, 0);
  const toWire = (arg) => (Buffer.isBuffer(arg) ? { bytes: arg.toString('base64') } : arg);
  worker.postMessage(JSON.stringify({ method, args: args.map(toWire) }));
  while (Atomics.load(length, 0) === 0);
  try {
    return unwrap(JSON.parse(new TextDecoder().decode(new Uint8Array(memory, 4, length[0]).slice())));
  } finally {
    performance.measure('file call', { start });
  }
}

/** Calls that are made together travel together: a message for each would dwarf what a benchmark times. */
export async function fsAsync(method, ...args) {
  if (unsent.push({ method, args }) === 1)
    queueMicrotask(() => send({ type: 'fs', calls: unsent.splice(0) }));
  return unwrap(await new Promise((resolve) => waiting.push(resolve)));
}
