import { EventEmitter } from 'events';
import { Buffer } from './buffer.mjs';
import { framesOf, pack, unpack } from './wire.mjs';

/** The page's end of the bridge. Emits each message under its type. */
export const link = new EventEmitter();

// V8 lets only a worker sleep, unless it is told otherwise.
window.eval('%SetAllowAtomicsWait(true)');

/** Where the shared memory has the length of a synchronous call, and of its reply. */
const [CALL, REPLY] = [0, 1];
const waiting = [];
const unsent = [];
const memory = new SharedArrayBuffer(128 * 1024 * 1024);
const worker = new Worker('sync-worker.js');
let socket;
let lastId = 0;

export const nextId = () => ++lastId;
export const send = (message) => socket.send(pack(message));
export const toError = ({ message, code }) => Object.assign(new Error(message), { code });

async function receive() {
  const { body } = await fetch('messages');
  for await (const frame of framesOf(body)) {
    const message = unpack(frame, Buffer.from);
    link.emit(message.type, message);
  }
}

/** Resolves once the vault's files have been reported. */
export function connect() {
  socket = new WebSocket(new URL('socket', location.href.replace('http', 'ws')));
  worker.postMessage({ url: new URL('sync', socket.url).href, memory });
  void receive();
  return Promise.all([
    new Promise((resolve) => link.once('entries', resolve)),
    new Promise((resolve) => (socket.onopen = resolve)),
    new Promise((resolve) => (worker.onmessage = resolve)),
  ]);
}

link.on('replies', ({ replies }) => {
  for (const reply of replies) waiting.shift()(reply);
});

const toWire = (arg) => (Buffer.isBuffer(arg) ? new Uint8Array(arg.buffer, arg.byteOffset, arg.length) : arg);

function fromWire(value) {
  if (Array.isArray(value)) return value.map(fromWire);
  if (!value?.kind) return value;
  const is = (kind) => () => value.kind === kind;
  return { ...value, isFile: is('file'), isDirectory: is('folder'), isSymbolicLink: is('link') };
}

function unwrap({ value, error }) {
  if (error) throw toError(error);
  return fromWire(value);
}

/** Sleeps until the worker has the reply, as in a call to the system. A synchronous request takes ten times as long. */
export function fsSync(method, ...args) {
  const start = performance.now();
  const frame = pack({ method, args: args.map(toWire) });
  const [lengths, bytes] = [new Int32Array(memory, 0, 2), new Uint8Array(memory, 8)];
  bytes.set(frame);
  Atomics.store(lengths, REPLY, 0);
  Atomics.store(lengths, CALL, frame.length);
  Atomics.notify(lengths, CALL);
  while (Atomics.load(lengths, REPLY) === 0) Atomics.wait(lengths, REPLY, 0);
  try {
    return unwrap(unpack(bytes.slice(0, lengths[REPLY]), Buffer.from));
  } finally {
    performance.measure('file call', { start });
    // A trace has it by now, and thousands of them would lengthen each collection of garbage.
    performance.clearMeasures();
  }
}

/** Calls that are made together travel together: a message for each would dwarf what a benchmark times. */
export async function fsAsync(method, ...args) {
  if (unsent.push({ method, args }) === 1)
    queueMicrotask(() => send({ type: 'fs', calls: unsent.splice(0) }));
  return unwrap(await new Promise((resolve) => waiting.push(resolve)));
}
