import { isAbsolute, join } from 'node:path';
import { getOrAdd, unique } from '../base/collections';
import { globBase, isGlob } from '../base/globs';
import { statOf } from '../base/paths';
import { parseEntry } from '../repo/code/entry';
import { FileIndex } from '../repo/code/file-index';
import { GitFailure, orFailure } from '../repo/git/git';
import { ChangeLog } from '../repo/git/change-log';
import { readRevision } from '../repo/git/revision';
import { failed, whichRepo } from '../repo/git/obstacle';
import type { Repo } from '../repo/git/repo';
import type { Repos } from '../repo/git/repos';
import type { Note } from '../document/notes/note';
import type { Placement } from './placement';

/** A note that names no repo, with the entries of its `sources` that any of the repos might hold. */
interface Unplaced {
  /** The repo that its commit, its project or a flag points to. It wins wherever it has a source. */
  readonly preferred: Repo | null;
  /** The file or folder to look for, by the entry as it was typed. */
  readonly paths: ReadonlyMap<string, string>;
}

const isOnDisk = ({ root }: Repo, path: string): boolean => statOf(join(root, path)) !== null;

/** Null for an entry that says by itself where it is, such as a wikilink or a path that starts with a repo's name. */
function pathToFind(repos: Repos, typed: string): string | null {
  const { target, isLink } = parseEntry(typed);
  const isLiteral = !isGlob(target) || repos.given.some((repo) => isOnDisk(repo, target));
  const path = isLiteral ? target : globBase(target);
  if (isLink || isAbsolute(path) || /^\.?$|(?:^|\/)\.\.(?:\/|$)|[\r\n\0]|:\/\//.test(path)) return null;
  const startsWithRepo = repos.given.some(({ name }) =>
    path.toLowerCase().startsWith(`${name.toLowerCase()}/`),
  );
  return startsWithRepo && !repos.given.some((repo) => isOnDisk(repo, path)) ? null : path;
}

function asUnplaced(repos: Repos, note: Note, { repo, sha, by }: Placement): Unplaced | null {
  const { fields } = note;
  if (note.stage !== 'open' || fields.repo !== null || (fields.commit !== null && sha === null)) return null;
  // Its project is missing or ambiguous, and another repo's file of the same name must not settle that.
  if (by === 'project' && !repo) return null;
  const { flagged, configured } = repos;
  const isChosen = by !== 'default' || (flagged.length > 0 ? flagged : configured).length === 1;
  const paths = fields.sources.flatMap((typed) => {
    const path = pathToFind(repos, typed);
    return path === null ? [] : [[typed, path] as const];
  });
  const preferred = isChosen ? repo : null;
  return paths.length > 0 ? { preferred, paths: new Map(paths) } : null;
}

/** A file that was deleted from one repo must not be taken for the file of the same name in another. */
async function readFormerFiles(
  repos: Repos,
  all: readonly Unplaced[],
): Promise<Map<Repo, FileIndex | GitFailure>> {
  const open = unique(
    all.flatMap(({ preferred, paths }) =>
      [...paths.values()].filter((path) => !preferred || !isOnDisk(preferred, path)),
    ),
  );
  const read = async (repo: Repo): Promise<FileIndex> => {
    const head = open.some((path) => !isOnDisk(repo, path)) ? (await repo.refs()).head : null;
    if (head === null) return new FileIndex([]);
    const revision = await readRevision(repo, { kind: 'commit', sha: head });
    return new FileIndex((await ChangeLog.load(repo, revision, { otherTips: [] })).paths);
  };
  return new Map(
    await Promise.all(repos.given.map(async (repo) => [repo, await orFailure(read(repo))] as const)),
  );
}

/**
 * With several repos, a note that names none is about the one that has its sources, or once had them. When that is
 * true of more than one, the note's repo is not known. The result is in the order of the notes.
 */
export async function placeBySources(
  repos: Repos,
  notes: readonly Note[],
  placements: readonly Placement[],
): Promise<readonly Placement[]> {
  if (repos.given.length < 2) return placements;
  const unplaced = placements.map((placement, index) => asUnplaced(repos, notes[index] as Note, placement));
  const former = await readFormerFiles(
    repos,
    unplaced.filter((one) => one !== null),
  );
  const byPath = new Map<string, Repo[]>();
  const reposWith = (path: string): Repo[] =>
    getOrAdd(byPath, path, () =>
      repos.given.filter((repo) => {
        const files = former.get(repo);
        return isOnDisk(repo, path) || files instanceof GitFailure || files?.has(path);
      }),
    );

  return placements.map((placement, index): Placement => {
    const { preferred = null, paths = new Map<string, string>() } = unplaced[index] ?? {};
    const holders = [...paths].map(([typed, path]) => {
      const found = reposWith(path);
      return { typed, found: preferred && found.includes(preferred) ? [preferred] : found };
    });
    const sourceRepos = new Map(
      holders.flatMap(({ typed, found }) => (found.length === 1 ? [[typed, found[0] as Repo] as const] : [])),
    );
    if (placement.by !== 'default') return { ...placement, sourceRepos };
    // A source that several repos have is in the one that all the note's other sources are in.
    const certain = unique(sourceRepos.values());
    const unclear = holders.find(
      ({ found }) => found.length > 1 && !(certain.length === 1 && found.includes(certain[0] as Repo)),
    );
    if (unclear) {
      const failure = unclear.found.map((repo) => former.get(repo)).find((one) => one instanceof GitFailure);
      return { ...placement, repo: null, obstacle: failure ? failed(failure) : whichRepo(unclear.found) };
    }
    const repo = certain.find((one) => one === (preferred ?? placement.repo)) ?? certain[0];
    return repo ? { ...placement, repo, by: 'sources', obstacle: null, sourceRepos } : placement;
  });
}
