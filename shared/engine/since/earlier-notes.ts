import { join, posix, relative } from 'node:path';
import { Workspace } from '../workspace';
import { tidyPath } from '../../base/globs';
import { readTree } from '../../repo/git/contents';
import type { Tree } from '../../repo/git/contents';
import type { Repo } from '../../repo/git/repo';
import { readRevision, readTexts, WORK_TREE } from '../../repo/git/revision';
import { fileStem } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { isDocumentPath } from '../../document/genre/paths';
import type { Vault } from '../../vault/vault';
import type { Start } from './start';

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

async function readDifference(vault: Vault, repo: Repo, before: Tree, after: Tree): Promise<Difference> {
  const inVault = (path: string): string => tidyPath(relative(vault.root, join(repo.root, path))).normalize();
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

export async function readEarlierNotes(present: Workspace, { repo, commit }: Start): Promise<EarlierNotes> {
  const [before, { files: after }] = await Promise.all([
    commit === null ? new Map<string, string>() : readTree(repo.git, commit),
    readRevision(repo, WORK_TREE),
  ]);
  const difference = await readDifference(present.vault, repo, before, after);
  const workspace = await Workspace.open({ ...present.host, vault: vaultBefore(present.vault, difference) });
  workspace.repos = present.repos;
  const { notes } = workspace;
  const removed = (
    await Promise.all(difference.removed.filter(isDocumentPath).map((path) => notes.note(path)))
  ).filter((note) => note !== null);
  return {
    workspace,
    changedPaths: new Set([...after.keys()].filter((path) => before.get(path) !== after.get(path))),
    versionOf: async (note) => (await notes.note(note.path)) ?? findMoved(note, removed),
  };
}
