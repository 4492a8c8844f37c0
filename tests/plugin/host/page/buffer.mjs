import { Buffer } from 'buffer';

// The package works byte by byte where Node has native code, which would dwarf what a benchmark times.

const { from } = Buffer;
const { indexOf, lastIndexOf, toString } = Buffer.prototype;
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
  if (typeof value === 'string' && rest[0] === 'latin1') {
    const bytes = bufferOf(value.length);
    for (let at = 0; at < value.length; at++) bytes[at] = value.charCodeAt(at);
    return bytes;
  }
  if (value instanceof ArrayBuffer || value instanceof Uint8Array) return bufferOf(value, ...rest);
  return from(value, ...rest);
};

Buffer.byteLength = (value, encoding) =>
  (typeof value === 'string' ? Buffer.from(value, encoding) : value).byteLength;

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
  if (encoding === 'hex' && Uint8Array.prototype.toHex) return plainPart(this, start, end).toHex();
  if (!isUtf8Name(encoding) && encoding !== 'latin1') return toString.call(this, encoding, start, end);
  const part = plainPart(this, start, end);
  const text = decoder.decode(part);
  // Only ASCII reads the same in both.
  const isRight = encoding !== 'latin1' || (text.length === part.length && !text.includes('\uFFFD'));
  return isRight ? text : decoderOfPairs.decode(new Uint16Array(part));
};

const skips = new Uint8Array(256);

/** Horspool's search, as Node has it: the byte under the end of the wanted ones says how far to go on. */
Buffer.prototype.indexOf = function (wanted, start = 0, encoding) {
  if (typeof wanted === 'number') return Uint8Array.prototype.indexOf.call(this, wanted, start);
  if (wanted.length === 0 || !(start >= 0) || encoding) return indexOf.call(this, wanted, start, encoding);
  const bytes = typeof wanted === 'string' ? encoder.encode(wanted) : plainPart(wanted);
  const [all, last] = [plainPart(this), bytes.length - 1];
  const longest = Math.min(bytes.length, 255);
  skips.fill(longest);
  for (let skip = longest - 1; skip > 0; skip--) skips[bytes[last - skip]] = skip;
  const final = bytes[last];
  for (let at = start, end = all.length - last; at < end; at += skips[all[at + last]]) {
    if (all[at + last] !== final) continue;
    let same = 0;
    while (same < last && all[at + same] === bytes[same]) same++;
    if (same === last) return at;
  }
  return -1;
};

Buffer.prototype.lastIndexOf = function (wanted, start = this.length, encoding) {
  if (wanted.length === 0 || !(start >= 0) || encoding)
    return lastIndexOf.call(this, wanted, start, encoding);
  const bytes = typeof wanted === 'number' ? [wanted] : Buffer.from(wanted);
  const all = plainPart(this);
  for (let at = Math.min(start, all.length - bytes.length); at >= 0; at--) {
    let same = 0;
    while (same < bytes.length && all[at + same] === bytes[same]) same++;
    if (same === bytes.length) return at;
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
