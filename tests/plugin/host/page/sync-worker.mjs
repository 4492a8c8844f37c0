// Passes the page's synchronous calls to the bridge. Each call, and then its reply, lies in shared memory.
const [CALL, REPLY] = [0, 1];

self.onmessage = ({ data: { url, memory } }) => {
  const [lengths, bytes] = [new Int32Array(memory, 0, 2), new Uint8Array(memory, 8)];
  const socket = Object.assign(new WebSocket(url), { binaryType: 'arraybuffer' });
  const passNextCall = () => {
    while (Atomics.load(lengths, CALL) === 0) Atomics.wait(lengths, CALL, 0);
    socket.send(bytes.slice(0, Atomics.exchange(lengths, CALL, 0)));
  };
  socket.onopen = () => {
    self.postMessage('ready');
    passNextCall();
  };
  socket.onmessage = ({ data }) => {
    bytes.set(new Uint8Array(data));
    Atomics.store(lengths, REPLY, data.byteLength);
    Atomics.notify(lengths, REPLY);
    passNextCall();
  };
};
