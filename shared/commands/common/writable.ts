import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../base/paths';
import type { Note } from '../../notes/note';
import type { Vault } from '../../vault/vault';

/**
 * Says why writing a note's file would be refused, or gives null. A refusal stops a whole plan, so a command that
 * edits many notes asks first, and passes over those.
 */
export function whyNotWritable({ root }: Vault, { path, text }: Note): string | null {
  const file = join(root, path);
  const stat = statOf(file);
  if (!stat) return null;
  if ((stat.mode & 0o222) === 0) return `${path} is read-only`;
  return text.includes('\uFFFD') && !isUtf8(readFileSync(file))
    ? `${path} is not UTF-8, so an edit would damage it`
    : null;
}
