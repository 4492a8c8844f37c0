import { posix } from 'node:path';
import { unique } from '../../base/collections';
import { RawDiffReader } from './diffs';
import type { FileChange } from './diffs';
import type { Repo } from './repo';
import { finishPaced } from '../../base/pace';
import type { Steps } from '../../base/pace';
import { isMarkdown } from '../../base/paths';
import { readTexts } from './revision';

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

/** What has been found out at one HEAD. */
interface Dates {
  readonly head: string | null;
  readonly asked: readonly string[];
  readonly changes: readonly [string, LastChange][];
}

/** Tells whether two versions of a file say the same, so that the commit between them is no change. */
export type SayTheSame = (before: string, after: string) => Steps<boolean>;

/** A commit's change to a file, with the versions that the file may have had before it, by their paths. */
interface Step extends LastChange {
  readonly path: string;
  readonly after: string;
  readonly earlier: ReadonlyMap<string, string>;
}

/** Of the notes that a commit removes, no more than this many are compared with one that it adds. */
const MAX_REMOVED = 20;

const keyOf = (sha: string, path: string): string => `${sha} ${path}`;

/** The newest step of each tracked path. For a step that is passed over, `pathsBefore` has the file's path before it. */
async function findSteps(
  repo: Repo,
  paths: readonly string[],
  pathsBefore: ReadonlyMap<string, string>,
): Promise<Map<string, Step>> {
  const found = new Map<string, Step>();
  /** From the path at this point of history to the path today. */
  const pending = new Map(paths.map((path) => [path, path]));
  const folderOf = (path: string): string => (path.includes('/') ? `:(literal)${path.split('/')[0]}` : '.');
  const scope = unique([...paths, ...pathsBefore.values()].map(folderOf));
  let commit: LastChange = { sha: '', time: 0 };
  let removed = new Map<string, string>();
  let isOver = false;
  const onCommit = (line: string): void => {
    const [sha = '', ...seconds] = line.trim().split(' ');
    commit = { sha, time: Math.min(...seconds.map(Number)) * 1000 };
    removed = new Map();
    isOver = pending.size === 0;
  };
  const onChange = ({ path, before, after, movedFrom }: FileChange): void => {
    if (before && !after && isMarkdown(path)) removed.set(path, before);
    const today = pending.get(path);
    if (today === undefined || !after || (before === after && movedFrom === null)) return;
    pending.delete(path);
    // A file that came from outside the folders that are searched is followed by the next search.
    const isNear = movedFrom !== null && scope.includes(folderOf(movedFrom));
    const pathBefore = isNear ? movedFrom : pathsBefore.get(keyOf(commit.sha, path));
    const earlier = before ? new Map([[movedFrom ?? path, before]]) : removed;
    if (pathBefore === undefined) found.set(today, { ...commit, path, after, earlier });
    else pending.set(pathBefore, today);
  };
  const reader = new RawDiffReader(onCommit, onChange);
  const format = ['--format=%H %at %ct', '--raw', '--root', '--no-abbrev', '-M100%', '-z'];
  await repo.git.stream(
    ['log', ...format, ...PLAIN_LOG, '--full-diff', 'HEAD', '--', ...scope],
    undefined,
    (fields) => {
      reader.read(fields);
      return isOver;
    },
  );
  return found;
}

/** Of many notes that went as one came, only one with the same name is taken for it. */
function versionsBefore({ path, earlier }: Step): [path: string, id: string][] {
  const isNamesake = ([other]: [string, string]): boolean => posix.basename(other) === posix.basename(path);
  return earlier.size <= MAX_REMOVED ? [...earlier] : [...earlier].filter(isNamesake).slice(0, MAX_REMOVED);
}

/** For each step that says what a version before it said, the path of that version. */
async function findUnchanged(
  repo: Repo,
  steps: readonly Step[],
  loadTest: () => Promise<SayTheSame>,
): Promise<Map<Step, string>> {
  const table = repo.cache.table<boolean>('same-words', repo.checkout.commonDir);
  const unknown = steps
    .flatMap((step) => versionsBefore(step).map(([, id]) => [id, step.after] as const))
    .filter((pair) => !table.has(pair.join()));
  const texts = await readTexts(repo, unknown.flat());
  const compare = async (pair: readonly string[]): Promise<boolean> => {
    const [old, next] = pair.map((id) => texts.get(id));
    if (old === undefined || next === undefined) return false;
    const comparing = (await loadTest())(old, next);
    return table.set(pair.join(), await finishPaced(comparing, () => repo.pace('Dating notes', 0, 0)));
  };
  const unchanged = new Map<Step, string>();
  for (const step of steps) {
    for (const [path, id] of versionsBefore(step)) {
      const pair = [id, step.after];
      if (!unchanged.has(step) && (table.get(pair.join()) ?? (await compare(pair))))
        unchanged.set(step, path);
    }
  }
  return unchanged;
}

async function searchHistory(
  repo: Repo,
  paths: readonly string[],
  loadTest: () => Promise<SayTheSame>,
): Promise<[string, LastChange][]> {
  const tree = await repo.headTree();
  // On macOS, git lists a name with its accents composed, however the disk has it.
  const trackedAs = (path: string): string =>
    [path, path.normalize('NFC'), path.normalize('NFD')].find((one) => tree.has(one)) ?? '';
  const found = new Map<string, LastChange>();
  const pathsBefore = new Map<string, string>();
  for (let open = paths.map(trackedAs).filter(Boolean); open.length > 0;) {
    const steps = [...(await findSteps(repo, open, pathsBefore))];
    const unchanged = await findUnchanged(
      repo,
      steps.map(([, step]) => step),
      loadTest,
    );
    open = [];
    for (const [today, step] of steps) {
      const { sha, time, path } = step;
      found.set(today, { sha, time });
      const pathBefore = unchanged.get(step);
      if (pathBefore === undefined) continue;
      pathsBefore.set(keyOf(sha, path), pathBefore);
      open.push(today);
    }
  }
  return paths.flatMap((path) => {
    const change = found.get(trackedAs(path));
    return change ? [[path, change] as [string, LastChange]] : [];
  });
}

/**
 * The last commit that changed what each of the tracked paths says. A move is no change, and the earlier of author
 * and commit time counts, so that neither `git mv` nor a rebase makes a file young again.
 */
export async function lastChanges(
  repo: Repo,
  paths: readonly string[],
  loadTest: () => Promise<SayTheSame>,
): Promise<Map<string, LastChange>> {
  const { head } = await repo.refs();
  // A program that stays open asks again for each edited note, which the answer for all of them covers.
  const { changes } = await repo.remember<Dates>('dates', [head ?? '', ...paths], async (earlier) => {
    const known = earlier?.head === head ? earlier : { asked: [], changes: [] };
    const asked = new Set(known.asked);
    const others = paths.filter((path) => !asked.has(path));
    const found = await searchHistory(repo, others, loadTest);
    return { head, asked: [...asked, ...others], changes: [...known.changes, ...found] };
  });
  const wanted = new Set(paths);
  return new Map(changes.filter(([path]) => wanted.has(path)));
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
