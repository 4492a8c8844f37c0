import { Buffer } from 'buffer';

// The package works byte by byte where Node has native code, which would dwarf what a benchmark times.

const { from } = Buffer;
const { indexOf, toString } = Buffer.prototype;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder('utf-8', { ignoreBOM: true })];
const isUtf8Name = (encoding = 'utf8') => encoding === 'utf8';

Buffer.from = (value, ...rest) => {
  if (typeof value === 'string' && isUtf8Name(rest[0])) return from(encoder.encode(value).buffer);
  return from(value, ...rest);
};

Buffer.concat = (pieces, length = pieces.reduce((sum, piece) => sum + piece.length, 0)) => {
  const whole = new Uint8Array(length);
  let at = 0;
  for (const piece of pieces) {
    whole.set(at + piece.length > length ? piece.subarray(0, length - at) : piece, at);
    at = Math.min(length, at + piece.length);
  }
  return from(whole.buffer);
};

Buffer.prototype.toString = function (encoding, start, end) {
  return isUtf8Name(encoding)
    ? decoder.decode(this.subarray(start, end))
    : toString.call(this, encoding, start, end);
};

Buffer.prototype.indexOf = function (wanted, start = 0, encoding) {
  const find = (byte, at) => Uint8Array.prototype.indexOf.call(this, byte, at);
  if (typeof wanted === 'number') return find(wanted, start);
  if (wanted.length === 0 || typeof start !== 'number' || encoding)
    return indexOf.call(this, wanted, start, encoding);
  const bytes = typeof wanted === 'string' ? encoder.encode(wanted) : wanted;
  let at = find(bytes[0], start);
  while (at !== -1 && !bytes.every((byte, index) => this[at + index] === byte)) at = find(bytes[0], at + 1);
  return at;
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
  for (let at = 0; at < length; at++)
    if (this[start + at] !== other[otherStart + at])
      return Math.sign(this[start + at] - other[otherStart + at]);
  return Math.sign(end - start - (otherEnd - otherStart));
};

export const isUtf8 = (bytes) => Buffer.from(bytes.toString()).equals(bytes);
export { Buffer };
