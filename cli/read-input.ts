import { createReadStream } from 'node:fs';
import { getOrAdd } from '../shared/base/collections';
import { GuardError, messageOf } from '../shared/base/errors';
import { resolveUserPath } from '../shared/base/paths';
import { oneLine } from '../shared/base/text';
import type { Io } from './io';

const MAX_BYTES = 20 * 1024 * 1024;

async function readAll(io: Io, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of name === '-' ? io.stdin : createReadStream(resolveUserPath(io.cwd, name))) {
      const bytes = Buffer.from(chunk as Buffer | string);
      if ((length += bytes.length) > MAX_BYTES) throw new Error('it is over the limit of 20 MiB');
      chunks.push(bytes);
    }
  } catch (error) {
    throw new GuardError(
      'UsageError',
      `${name === '-' ? 'standard input' : oneLine(name)} cannot be read: ${messageOf(error).split(',')[0]}`,
      'Give a file of at most 20 MiB, or - for standard input.',
    );
  }
  const bytes = Buffer.concat(chunks);
  // Windows PowerShell writes files in UTF-16, and marks them so.
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
}

/** Reads the files that flags name, with `-` for standard input. Each is read once, as a plan may be made twice. */
export function inputReader(io: Io): (name: string) => Promise<string> {
  const texts = new Map<string, Promise<string>>();
  return (name) => getOrAdd(texts, name, () => readAll(io, name));
}
