import { unique } from '../../base/collections';
import { GitFailure, orFailure } from './git';
import type { Git } from './git';

export interface Refs {
  /** Null in a repo without commits. */
  readonly head: string | null;
  readonly branch: string | null;
  /** The tips of the default branch, local and then remote. What is in their history has landed. */
  readonly landed: readonly string[];
  /** The remote one of those tips; null when the default branch is only local. */
  readonly pushed: string | null;
  readonly defaultBranch: string;
}

const REMOTES = 'refs/remotes/';
const ORIGIN = `${REMOTES}origin/`;
const LOCAL = 'refs/heads/';
const MAIN_HEAD = 'main-worktree/HEAD';
/** A branch of one of these names is the default one, unless the remote names another. */
const USUAL_NAMES = ['main', 'master', 'trunk'];
/** These are the default branch only where nothing else tells which it is. */
const OTHER_NAMES = ['mainline', 'default', 'develop', 'development', 'dev'];

/** The full SHA for each revision that names a commit. One process, however many there are. */
export async function resolveCommits(git: Git, revisions: readonly string[]): Promise<Map<string, string>> {
  const asked = revisions.filter((revision) => !/[\n\r\0]/.test(revision));
  if (asked.length === 0) return new Map();
  const input = asked.map((revision) => (revision.startsWith(':/') ? revision : `${revision}^{commit}`));
  const lines = (await git.text(['cat-file', '--batch-check', '--buffer'], { input })).split('\n');
  const found = new Map<string, string>();
  asked.forEach((revision, index) => {
    const sha = /^([0-9a-f]+) commit \d+$/.exec(lines[index] ?? '')?.[1];
    if (sha) found.set(revision, sha);
  });
  return found;
}

interface Ref {
  readonly sha: string;
  readonly name: string;
  /** The ref that a symbolic one points at; else empty. */
  readonly target: string;
  readonly isCurrent: boolean;
}

async function listRefs(git: Git): Promise<Ref[]> {
  const format = '--format=%(objectname) %(refname) %(symref) %(HEAD)';
  const remote = ['HEAD', ...USUAL_NAMES, ...OTHER_NAMES].map((name) => `${REMOTES}*/${name}`);
  const lines = (await git.text(['for-each-ref', format, LOCAL, ...remote])).split('\n').slice(0, -1);
  return lines.map((line) => {
    const [sha = '', name = '', target = '', mark] = line.split(' ');
    return { sha, name, target, isCurrent: mark === '*' };
  });
}

/** The folder of `origin`'s branches, or of another remote's in a repo that has no `origin`. */
function remoteFolder(refs: readonly Ref[]): string {
  const folders = refs.flatMap(({ name }) => /^refs\/remotes\/[^/]+\//.exec(name) ?? []);
  return folders.includes(ORIGIN) ? ORIGIN : (folders[0] ?? ORIGIN);
}

/** The branch that the repo's main work tree was on first: the one that it first left, or else the one that it is on. */
async function readFirstBranch(git: Git): Promise<string | undefined> {
  const [log, current] = await Promise.all([
    orFailure(git.text(['log', '--walk-reflogs', '--no-show-signature', '--format=%gs', MAIN_HEAD, '--'])),
    git.text(['symbolic-ref', '--quiet', MAIN_HEAD], { mayFindNothing: true }),
  ]);
  const switches = log instanceof GitFailure ? [] : [...log.matchAll(/^checkout: moving from (\S+) to /gm)];
  return switches.at(-1)?.[1] ?? current.trim().slice(LOCAL.length);
}

export async function readRefs(git: Git): Promise<Refs> {
  const refs = await listRefs(git);
  const current = refs.find((ref) => ref.isCurrent);
  const head = current?.sha ?? (await resolveCommits(git, ['HEAD'])).get('HEAD') ?? null;
  const branch = current?.name.slice(LOCAL.length) ?? null;
  const remote = remoteFolder(refs);
  const tipOf = (name: string): string | null =>
    refs.find((ref) => (ref.target || ref.name) === name)?.sha ?? null;
  const exists = (name: string | undefined): boolean =>
    name !== undefined && (tipOf(LOCAL + name) ?? tipOf(remote + name)) !== null;

  const remoteHead = refs.find(({ name }) => name === `${remote}HEAD`)?.target.slice(remote.length);
  const hasOtherBranches = head !== null && refs.some((ref) => ref !== current);
  const name =
    [remoteHead, ...USUAL_NAMES].find(exists) ??
    (hasOtherBranches ? [await readFirstBranch(git), ...OTHER_NAMES].find(exists) : undefined);
  if (name === undefined)
    return { head, branch, landed: head ? [head] : [], pushed: null, defaultBranch: branch ?? 'HEAD' };
  const pushed = tipOf(remote + name);
  const landed = unique([tipOf(LOCAL + name), pushed]).filter((sha) => sha !== null);
  return { head, branch, landed, pushed, defaultBranch: name };
}

/** The newest commit that a commit and HEAD have in common. */
export async function mergeBase(git: Git, sha: string): Promise<string | null> {
  return (await git.text(['merge-base', sha, 'HEAD'], { mayFindNothing: true })).trim() || null;
}

export async function localBranches(git: Git): Promise<string[]> {
  return (await git.text(['for-each-ref', '--format=%(refname:strip=2)', LOCAL])).split('\n').slice(0, -1);
}

/** The name of a local or remote branch that holds a commit; null when none does. */
export async function readBranchHolding(git: Git, sha: string): Promise<string | null> {
  const args = ['for-each-ref', '--count=1', '--format=%(refname:strip=2)', `--contains=${sha}`];
  return (await git.text([...args, LOCAL, REMOTES])).trim() || null;
}
