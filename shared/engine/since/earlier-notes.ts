import { join, posix, relative } from 'node:path';
import { Workspace } from '../workspace';
import { tidyPath } from '../../base/globs';
import { once } from '../../base/once';
import { readTree } from '../../repo/git/contents';
import type { Tree } from '../../repo/git/contents';
import type { Repo } from '../../repo/git/repo';
import { readTexts, WORK_TREE } from '../../repo/git/revision';
import { fileStem } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { isDocumentPath } from '../../document/genre/paths';
import type { Vault } from '../../vault/vault';
import type { Start } from './start';
import { pathWithin } from '../../base/paths';

/** The notes as they were before a change. The settings and the repos are those of today. */
export interface EarlierNotes {
  readonly workspace: Workspace;
  /** The files that the change adds or edits, from the repo's root. */
  readonly changedPaths: ReadonlySet<string>;
  /** What a note was then, followed through a move. Null for one that the change adds. */
  versionOf(note: Note): Promise<Note | null>;
}

/** How the files of a vault differed at a commit. The paths are the vault's, and may climb out of it. */
interface Difference {
  readonly added: ReadonlySet<string>;
  readonly removed: readonly string[];
  /** The earlier text of each Markdown file that was edited or removed. */
  readonly texts: ReadonlyMap<string, string>;
}

function pathInVault(vault: Vault, repo: Repo, path: string): string {
  return tidyPath(relative(vault.root, join(repo.root, path))).normalize();
}

async function readDifference(vault: Vault, repo: Repo, before: Tree, after: Tree): Promise<Difference> {
  const inVault = (path: string): string => pathInVault(vault, repo, path);
  const edited = [...before].filter(([path, id]) => after.get(path) !== id && isDocumentPath(path));
  const blobs = await readTexts(
    repo,
    edited.map(([, id]) => id),
  );
  return {
    added: new Set([...after.keys()].filter((path) => !before.has(path)).map(inVault)),
    removed: [...before.keys()].filter((path) => !after.has(path)).map(inVault),
    // A text that a partial clone lacks counts as empty, so that all the warnings of its note are reported.
    texts: new Map(edited.map(([path, id]) => [inVault(path), blobs.get(id) ?? ''])),
  };
}

function vaultBefore(vault: Vault, { added, removed, texts }: Difference): Vault {
  const refuse = (): Promise<never> => Promise.reject(new Error('an earlier state cannot be written'));
  const wasAbsent = (path: string): boolean => added.has(path.normalize());
  return {
    root: vault.root,
    configDir: vault.configDir,
    async list(enter) {
      const isListed = (path: string): boolean => {
        const folder = posix.dirname(path);
        return folder === '.' || (folder !== '..' && enter(folder) && isListed(folder));
      };
      return [...(await vault.list(enter)).filter((path) => !wasAbsent(path)), ...removed.filter(isListed)];
    },
    targetOf: (path) => vault.targetOf?.(path),
    read: async (path) => (wasAbsent(path) ? null : (texts.get(path.normalize()) ?? vault.read(path))),
    modified: (path) => vault.modified(path),
    write: refuse,
    exclusive: refuse,
  };
}

/** The ways to know a moved note again, the surest first. They also serve for a move that is not committed. */
const MARKS: readonly ((note: Note) => string | null)[] = [
  ({ fields }) => fields.id,
  ({ text }) => text.replaceAll('\r\n', '\n'),
  ({ title }) => title,
  ({ path }) => fileStem(path),
];

function findMoved(note: Note, removed: readonly Note[]): Note | null {
  const { id } = note.fields;
  const candidates = removed.filter(({ fields }) => id === null || fields.id === null || fields.id === id);
  for (const markOf of MARKS) {
    const mark = markOf(note);
    const found = mark !== null && candidates.find((other) => markOf(other) === mark);
    if (found) return found;
  }
  return null;
}

/** The notes as a commit or the index has them, with the files that are on disk. The settings and repos are today's. */
export async function workspaceAt(
  present: Workspace,
  repo: Repo,
  tree: Tree,
): Promise<{ workspace: Workspace; onDisk: Tree }> {
  const { files: onDisk } = await present.readRevision(repo, WORK_TREE);
  const vault = vaultBefore(present.vault, await readDifference(present.vault, repo, tree, onDisk));
  const workspace = await Workspace.open({ ...present.host, vault, cache: present.cache });
  workspace.repos = present.repos;
  return { workspace, onDisk };
}

/** `staged` is the index, where that is the end of the change. Otherwise the work tree is. */
export async function readEarlierNotes(
  present: Workspace,
  { repo, commit }: Start,
  staged: Tree | null = null,
): Promise<EarlierNotes> {
  const before = commit === null ? new Map<string, string>() : await readTree(repo.git, commit);
  const { workspace, onDisk } = await workspaceAt(present, repo, before);
  const after = staged ?? onDisk;
  const { notes, vault } = workspace;
  const changed = [...before.keys()].filter(
    (path) => before.get(path) !== after.get(path) && isDocumentPath(path),
  );
  const read = async (paths: readonly string[]): Promise<Note[]> =>
    (await Promise.all(paths.map((path) => notes.note(pathInVault(vault, repo, path))))).filter(
      (note) => note !== null,
    );
  const removed = await read(changed.filter((path) => !after.has(path)));
  // A text that moves may leave a pointer or a symlink in its place.
  const edited = once(() => read(changed.filter((path) => after.has(path))));
  const isAdded = (note: Note): boolean => {
    const path = pathWithin(repo.root, join(vault.root, note.path)) ?? '';
    return after.has(path) && !before.has(path);
  };
  return {
    workspace,
    changedPaths: new Set([...after.keys()].filter((path) => before.get(path) !== after.get(path))),
    versionOf: async (note) =>
      (isAdded(note) ? null : await notes.note(note.path)) ??
      findMoved(note, removed) ??
      (await edited()).find(({ text }) => text === note.text) ??
      null,
  };
}
