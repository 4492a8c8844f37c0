// How a message travels between the page and the bridge: its whole length, the length of its JSON, the JSON, and
// then the bytes that it holds, as they are.

/** How much of a process's output may be on its way, or waiting in the page. */
export const PIPE_BYTES = 2 * 1024 * 1024;

const HEADER_BYTES = 8;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const numberAt = (bytes, at) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(at);

export function joinBytes(pieces) {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

/** Bytes must be in a plain `Uint8Array`, as JSON would spell out a `Buffer`. */
export function pack(message) {
  const attached = [];
  const json = encoder.encode(
    JSON.stringify(message, (_key, value) => {
      if (!(value instanceof Uint8Array)) return value;
      attached.push(value);
      return { attachedBytes: value.length };
    }),
  );
  const frame = joinBytes([new Uint8Array(HEADER_BYTES), json, ...attached]);
  const header = new DataView(frame.buffer);
  header.setUint32(0, frame.length);
  header.setUint32(4, json.length);
  return frame;
}

export function unpack(frame, toBuffer) {
  let at = HEADER_BYTES + numberAt(frame, 4);
  const json = decoder.decode(frame.subarray(HEADER_BYTES, at));
  if (at === frame.length && !json.includes('attachedBytes')) return JSON.parse(json);
  return JSON.parse(json, (_key, value) => {
    const length = value?.attachedBytes;
    if (length === undefined) return value;
    at += length;
    return toBuffer(frame.buffer, frame.byteOffset + at - length, length);
  });
}

/** The frames of a stream, however it was cut into chunks. Only a frame that was cut is copied. */
export async function* framesOf(stream) {
  let [pieces, length, needed] = [[], 0, HEADER_BYTES];
  for await (let rest of stream) {
    while (rest.length > 0) {
      if (length === 0 && rest.length >= HEADER_BYTES) needed = numberAt(rest, 0);
      const piece = rest.subarray(0, needed - length);
      pieces.push(piece);
      [rest, length] = [rest.subarray(piece.length), length + piece.length];
      if (length < needed) break;
      const frame = pieces.length === 1 ? piece : joinBytes(pieces);
      // What was cut may have been the header.
      if (length < (needed = numberAt(frame, 0))) continue;
      [pieces, length, needed] = [[], 0, HEADER_BYTES];
      yield frame;
    }
  }
}
