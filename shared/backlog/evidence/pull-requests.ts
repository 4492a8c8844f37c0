import { posix } from 'node:path';
import { submodulesOf } from '../../repo/git/checkout';
import type { Repo } from '../../repo/git/repo';
import { parsePullRequest } from '../../document/notes/identifiers';
import type { Note } from '../../document/notes/note';

/** Folders that Azure DevOps and Bitbucket put between a repo and its owner in some of their addresses. */
const NOT_OWNERS = ['_git', 'repos'];

function ownerName(owner: string | null): string | undefined {
  return owner
    ?.toLowerCase()
    .split('/')
    .findLast((folder) => !NOT_OWNERS.includes(folder));
}

/** The number of a note's PR, unless that PR is another repo's: `other/lib#42` is not this repo's #42. */
export function ownPullRequest(repo: Repo, { fields }: Note): number | null {
  const pr = parsePullRequest(fields.pr ?? '');
  if (!pr || pr.repo === null) return pr?.number ?? null;
  const name = pr.repo.toLowerCase();
  const hosted = repo.remotes().filter(({ host }) => host !== null);
  // A repo without a host does not know its own address. It does know that it is none of its submodules.
  const isOwn =
    hosted.length === 0
      ? !submodulesOf(repo.checkout).some((folder) => posix.basename(folder.trim()).toLowerCase() === name)
      : hosted.some(
          (remote) => remote.name.toLowerCase() === name && ownerName(remote.owner) === ownerName(pr.owner),
        );
  return isOwn ? pr.number : null;
}
