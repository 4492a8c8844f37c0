import { relative, resolve } from 'node:path';
import { GuardError } from '../../base/errors';
import { tidyPath } from '../../base/globs';
import { pathWithin, realPath, statOf, isMarkdown } from '../../base/paths';
import { didYouMean } from '../../base/suggest';
import { oneLine, someOf } from '../../base/text';
import { readNoteGraph } from './graph';
import type { NoteGraph } from './graph';
import type { Workspace } from '../workspace';
import { NoteIndex } from '../../document/notes/lookup';
import type { Note } from '../../document/notes/note';
import { WHOLE_VAULT } from '../../vault/listing';

async function byPath({ vault, host, notes }: Workspace, name: string): Promise<Note | null> {
  if (!isMarkdown(name)) return null;
  const typed = [vault.root, host.cwd ?? vault.root].map((base) => resolve(base, tidyPath(name)));
  for (const spell of [(absolute: string): string => absolute, realPath])
    for (const absolute of typed) {
      const path = pathWithin(vault.root, spell(absolute));
      const note = path === null ? null : await notes.note(path);
      if (note) return note;
    }
  return null;
}

/** Reads a design document as a note. If it lies outside the vault, its `path` starts with `../`. */
export async function documentAt(
  { vault, host, notes, repos }: Workspace,
  name: string,
): Promise<Note | null> {
  const bases = [host.cwd, vault.root, repos.main?.root].filter((base) => typeof base === 'string');
  const file = bases.map((base) => realPath(resolve(base, name))).find((path) => statOf(path)?.isFile());
  if (file === undefined) return null;
  const isInRepo = repos.known.some(({ root }) => pathWithin(root, file) !== null);
  const isAllowed = host.mayLeaveVault || isInRepo || pathWithin(vault.root, file) !== null;
  return isAllowed ? notes.note(tidyPath(relative(vault.root, file))) : null;
}

async function byName(
  workspace: Workspace,
  { index, relations }: NoteGraph,
  name: string,
): Promise<readonly Note[]> {
  let named = index.resolveExactly(name, '');
  if (named.length === 0) {
    const wholeVault = new NoteIndex(await workspace.notes.all(WHOLE_VAULT));
    const tries = [
      wholeVault.resolveExactly(name, ''),
      index.withLooseId(name),
      wholeVault.withLooseId(name),
    ];
    named = tries.find((notes) => notes.length > 0) ?? [];
  }
  const live = named.filter((note) => relations.isLive(note));
  if (named.length > 0) return live.length > 0 ? live : named;
  const broken = index.notes.filter(
    ({ damage, text }) => damage && text.toLowerCase().includes(`id: ${name.toLowerCase()}`),
  );
  if (broken.length === 1) return broken;
  throw new GuardError(
    'NoteNotFound',
    `no note has the id or path "${oneLine(name, 120)}"`,
    `See obsx backlog list.${didYouMean(
      name,
      index.notes.map(({ id }) => id),
    )}`,
  );
}

/** The notes that ids or paths name. An id that several live notes share gives them all. */
export async function findNotes(workspace: Workspace, names: readonly string[]): Promise<Note[]> {
  const found = new Set<Note>();
  let graph: NoteGraph | undefined;
  for (const name of names) {
    const note = await byPath(workspace, name);
    const named = note ? [note] : await byName(workspace, (graph ??= await readNoteGraph(workspace)), name);
    for (const one of named) found.add(one);
    await workspace.pace('Finding notes', found.size, names.length);
  }
  return [...found];
}

/** The one note that an id or a path names. */
export async function findNote(workspace: Workspace, name: string): Promise<Note> {
  const notes = await findNotes(workspace, [name]);
  const [note] = notes;
  if (note && notes.length === 1) return note;
  const paths = someOf(notes.map(({ path }) => path));
  throw new GuardError(
    'UsageError',
    `the id ${oneLine(name, 120)} is a duplicate: ${paths}`,
    'Name the note by its path.',
  );
}
