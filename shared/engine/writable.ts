import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { readBytes } from '../base/disk';
import { pathWithin, realPath, statOf } from '../base/paths';
import type { Note } from '../document/notes/note';
import type { Change } from '../vault/vault';
import { GuardError } from '../base/errors';
import { MAX_NOTE_BYTES, NOTE_TOO_LARGE } from '../vault/vault';
import type { Workspace } from './workspace';

/**
 * Says why writing a note's file would be refused, or gives null. A refusal stops a whole plan, so a command that
 * edits many notes asks first, and passes over those.
 */
export function whyNotWritable({ vault, repos }: Workspace, { path, text }: Note): string | null {
  const file = realPath(join(vault.root, path));
  const roots = [vault, ...repos.known, repos.holder, repos.current].flatMap((one) => one?.root ?? []);
  if (roots.every((root) => pathWithin(realPath(root), file) === null))
    return `${path} leads outside the repo and the vault`;
  const stat = statOf(file);
  if (!stat) return `${path} is not on disk`;
  if ((stat.mode & 0o222) === 0) return `${path} is read-only`;
  return text.includes('\uFFFD') && !isUtf8(readBytes(file))
    ? `${path} is not UTF-8, so an edit would damage it`
    : null;
}

/** The change that gives a note a new text. There is none when the text is the same. */
export function changeOf(note: Note, after: string): Change[] {
  if (after === note.text) return [];
  if (Buffer.byteLength(after) > MAX_NOTE_BYTES)
    throw new GuardError(
      'NoteNotEditable',
      `${note.path} cannot be edited: after it ${NOTE_TOO_LARGE}`,
      'Split the note.',
    );
  return [{ path: note.path, before: note.text, after }];
}
