import { unique } from '../../base/collections';
import { RawDiffReader } from './diffs';
import type { FileChange } from './diffs';
import type { Repo } from './repo';

/** These flags keep the user's settings from changing the output of `git log`, or from starting other programs. */
const PLAIN_LOG = [
  '--no-show-signature',
  '--no-color',
  '--no-follow',
  '--no-ext-diff',
  '--no-textconv',
  '--no-notes',
];

export interface LastChange {
  readonly sha: string;
  readonly time: number;
}

async function searchHistory(repo: Repo, paths: readonly string[]): Promise<Map<string, LastChange>> {
  const found = new Map<string, LastChange>();
  const tree = await repo.headTree();
  /** From the path at this point of history to the path today. */
  const pending = new Map<string, string>();
  for (const path of paths) {
    // On macOS, git lists a name with its accents composed, however the disk has it.
    const tracked = [path, path.normalize('NFC'), path.normalize('NFD')].find((one) => tree.has(one));
    if (tracked !== undefined) pending.set(tracked, path);
  }
  if (pending.size === 0) return found;

  let commit: LastChange = { sha: '', time: 0 };
  const onCommit = (line: string): void => {
    const [sha = '', ...seconds] = line.trim().split(' ');
    commit = { sha, time: Math.min(...seconds.map(Number)) * 1000 };
  };
  const onChange = ({ path, before, after, movedFrom }: FileChange): void => {
    const today = pending.get(path);
    if (today === undefined || (before === after && movedFrom === null)) return;
    pending.delete(path);
    if (movedFrom === null) found.set(today, commit);
    else pending.set(movedFrom, today);
  };
  const reader = new RawDiffReader(onCommit, onChange);
  const scope = unique(
    [...pending.keys()].map((path) => (path.includes('/') ? `:(literal)${path.split('/')[0]}` : '.')),
  );
  const args = [
    'log',
    '--format=%H %at %ct',
    '--raw',
    '--root',
    '--no-abbrev',
    '-M100%',
    '-z',
    ...PLAIN_LOG,
    'HEAD',
    '--',
    ...scope,
  ];
  await repo.git.stream(args, undefined, (fields) => {
    reader.read(fields);
    return pending.size === 0;
  });
  return found;
}

/**
 * The last commit that changed each of the tracked paths. A plain move is no change, and the earlier
 * of author and commit time counts, so that neither `git mv` nor a rebase makes a file young again.
 */
export async function lastChanges(repo: Repo, paths: readonly string[]): Promise<Map<string, LastChange>> {
  const { head } = await repo.refs();
  return new Map(
    await repo.remember('dates', [head ?? '', ...paths], async () => [...(await searchHistory(repo, paths))]),
  );
}

/** The files that any commit of HEAD's history has had at these paths, or in these folders. */
export async function readPathsEverAt(repo: Repo, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0 || (await repo.refs()).head === null) return [];
  const args = [
    'log',
    '--format=',
    '--name-only',
    '--root',
    '--full-history',
    '--no-renames',
    '-z',
    ...PLAIN_LOG,
  ];
  const input = ['HEAD', '--', ...paths.map((path) => `:(literal)${path}`)];
  return unique((await repo.git.text([...args, '--stdin'], { input })).split('\0').filter(Boolean));
}
