import { Buffer } from 'buffer';

// The package works byte by byte where Node has native code, which would dwarf what a benchmark times.

const { from } = Buffer;
const { indexOf, toString } = Buffer.prototype;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder('utf-8', { ignoreBOM: true })];
const decoderOfPairs = new TextDecoder('utf-16le');
const isUtf8Name = (encoding = 'utf8') => encoding === 'utf8';

const bufferOf = (...args) => Reflect.construct(Uint8Array, args, Buffer);
const viewOf = (bytes, start, end) => {
  const [from, to] = [start ?? 0, end ?? bytes.length].map((at) =>
    Math.max(0, Math.min(bytes.length, at < 0 ? bytes.length + at : at)),
  );
  return [bytes.buffer, bytes.byteOffset + from, Math.max(0, to - from)];
};
const plainPart = (bytes, start, end) => new Uint8Array(...viewOf(bytes, start, end));

Buffer.prototype.subarray = function (start, end) {
  return bufferOf(...viewOf(this, start, end));
};

Buffer.from = (value, ...rest) => {
  if (typeof value === 'string' && isUtf8Name(rest[0])) return bufferOf(encoder.encode(value).buffer);
  if (value instanceof ArrayBuffer || value instanceof Uint8Array) return bufferOf(value, ...rest);
  return from(value, ...rest);
};

Buffer.concat = (pieces, length = pieces.reduce((sum, piece) => sum + piece.length, 0)) => {
  const whole = new Uint8Array(length);
  let at = 0;
  for (const piece of pieces) {
    whole.set(at + piece.length > length ? piece.subarray(0, length - at) : piece, at);
    at = Math.min(length, at + piece.length);
  }
  return bufferOf(whole.buffer);
};

Buffer.prototype.toString = function (encoding, start, end) {
  if (!isUtf8Name(encoding) && encoding !== 'latin1') return toString.call(this, encoding, start, end);
  const part = plainPart(this, start, end);
  const text = decoder.decode(part);
  // Only ASCII reads the same in both.
  const isRight = encoding !== 'latin1' || (text.length === part.length && !text.includes('\uFFFD'));
  return isRight ? text : decoderOfPairs.decode(new Uint16Array(part));
};

Buffer.prototype.indexOf = function (wanted, start = 0, encoding) {
  if (typeof wanted === 'number') return Uint8Array.prototype.indexOf.call(this, wanted, start);
  if (wanted.length === 0 || !(start >= 0) || encoding) return indexOf.call(this, wanted, start, encoding);
  const bytes = typeof wanted === 'string' ? encoder.encode(wanted) : wanted;
  const [all, last] = [plainPart(this), bytes.length - 1];
  const [first, final] = [bytes[0], bytes[last]];
  for (let at = start; at + last < all.length; at++) {
    const byte = all[at + last];
    if (byte !== final) {
      // Of two bytes, such as a blank line, the next place would have to start with this one.
      if (last === 1 && byte !== first) at++;
      continue;
    }
    let same = 0;
    while (same < last && all[at + same] === bytes[same]) same++;
    if (same === last) return at;
  }
  return -1;
};

// The package copies all of `other` for each comparison.
Buffer.prototype.compare = function (
  other,
  otherStart = 0,
  otherEnd = other.length,
  start = 0,
  end = this.length,
) {
  const length = Math.min(end - start, otherEnd - otherStart);
  const ours = new DataView(this.buffer, this.byteOffset + start);
  const theirs = new DataView(other.buffer, other.byteOffset + otherStart);
  let at = 0;
  while (at + 4 <= length && ours.getInt32(at) === theirs.getInt32(at)) at += 4;
  while (at < length && ours.getUint8(at) === theirs.getUint8(at)) at++;
  if (at < length) return Math.sign(ours.getUint8(at) - theirs.getUint8(at));
  return Math.sign(end - start - (otherEnd - otherStart));
};

export const isUtf8 = (bytes) => Buffer.from(bytes.toString()).equals(bytes);
export { Buffer };
