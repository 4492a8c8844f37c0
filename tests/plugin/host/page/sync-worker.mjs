// Passes the page's synchronous calls to the bridge, and leaves each reply, after its length, in shared memory.
self.onmessage = ({ data: { url, memory } }) => {
  const socket = Object.assign(new WebSocket(url), { binaryType: 'arraybuffer' });
  socket.onopen = () => self.postMessage('ready');
  socket.onmessage = ({ data }) => {
    new Uint8Array(memory, 4).set(new Uint8Array(data));
    Atomics.store(new Int32Array(memory, 0, 1), 0, data.byteLength);
  };
  self.onmessage = ({ data }) => socket.send(data);
};
