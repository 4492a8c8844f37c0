import type { Git } from './git';

export interface Refs {
  /** Null in a repo without commits. */
  readonly head: string | null;
  readonly branch: string | null;
  /** The tips of the default branch, remote and local: what is in their history has landed. */
  readonly landed: readonly string[];
  readonly defaultBranch: string;
}

const ORIGIN = 'refs/remotes/origin/';
const LOCAL = 'refs/heads/';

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

export async function readRefs(git: Git): Promise<Refs> {
  const format = '--format=%(objectname) %(refname) %(symref) %(HEAD)';
  const remote = ['HEAD', 'main', 'master'].map((name) => ORIGIN + name);
  const lines = (await git.text(['for-each-ref', format, LOCAL, ...remote])).split('\n');
  const refs = lines.map((line) => {
    const [sha = '', name = '', target = '', mark] = line.split(' ');
    return { sha, name, target, isCurrent: mark === '*' };
  });
  const current = refs.find((ref) => ref.isCurrent);
  const head = current?.sha ?? (await resolveCommits(git, ['HEAD'])).get('HEAD') ?? null;
  const branch = current?.name.slice(LOCAL.length) ?? null;
  const originHead = refs.find((ref) => ref.name === `${ORIGIN}HEAD`)?.target.slice(ORIGIN.length);

  for (const name of [...(originHead ? [originHead] : []), 'main', 'master']) {
    const tips = refs.filter((ref) => [LOCAL + name, ORIGIN + name].includes(ref.target || ref.name));
    if (tips.length > 0)
      return { head, branch, landed: [...new Set(tips.map(({ sha }) => sha))], defaultBranch: name };
  }
  return { head, branch, landed: head ? [head] : [], defaultBranch: branch ?? 'HEAD' };
}

/** The newest commit that a commit and HEAD have in common. */
export async function mergeBase(git: Git, sha: string): Promise<string | null> {
  return (await git.text(['merge-base', sha, 'HEAD'], { mayFindNothing: true })).trim() || null;
}

export async function localBranches(git: Git): Promise<string[]> {
  return (await git.text(['for-each-ref', '--format=%(refname:strip=2)', LOCAL])).split('\n').slice(0, -1);
}
