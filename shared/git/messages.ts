export function subjectOf(message: string): string {
  const end = message.indexOf('\n');
  return (end === -1 ? message : message.slice(0, end)).trim();
}

const PR_IN_SUBJECT = [
  /^Merge pull request #?(\d+) (?:from|in) /, // GitHub, Bitbucket Data Center, Azure DevOps
  /^Merged PR (\d+):/, // Azure DevOps
  /^Pull request #(\d+):/, // Bitbucket Data Center
  /^Merged in \S+ \(pull request #(\d+)\)/, // Bitbucket Cloud
  /^Merge pull request '.*' \([#!](\d+)\) from /, // Gitea
  /\([#!](\d+)\)(?: \[[\w ]{1,20}\])?$/, // a squash on GitHub or Gitea
];

const PR_IN_BODY = [
  /^See merge request \S*!(\d+)[ \t\r]*$/m, // GitLab
  /^Reviewed-on: \S+\/pulls\/(\d+)[ \t\r]*$/m, // Gitea
];

function firstNumber(patterns: readonly RegExp[], text: string): number | null {
  for (const pattern of patterns) {
    const digits = pattern.exec(text)?.[1];
    if (digits) return Number(digits);
  }
  return null;
}

/** The PR whose merge or squash a commit is, by the messages that hosts write. A mere mention is not one. */
export function mergedPullRequest(message: string): number | null {
  return firstNumber(PR_IN_BODY, message) ?? firstNumber(PR_IN_SUBJECT, subjectOf(message).slice(0, 2000));
}

/** What a commit says that it undoes. */
export interface Reverted {
  readonly commits: readonly string[];
  readonly pullRequests: readonly number[];
  readonly subject: string | null;
}

export function revertedBy(message: string): Reverted | null {
  if (!/revert/i.test(message)) return null;
  const all = (pattern: RegExp): string[] => [...message.matchAll(pattern)].map((match) => match[1] ?? '');
  const commits = all(/This reverts commits?:?((?:[\s,*-]+(?:and\s+)?[0-9a-f]{7,64}\b)+)/g).flatMap(
    (list) => list.match(/\b[0-9a-f]{7,}/g) ?? [],
  );
  const pullRequests = all(/^(?:Reverts [\w./-]*#|This reverts merge request [\w./-]*!)(\d+)\b/gm).map(
    Number,
  );
  const subject = /^Revert "(.*)"(?: \(#\d+\))?$/.exec(subjectOf(message).slice(0, 2000))?.[1] ?? null;
  return commits.length > 0 || pullRequests.length > 0 || subject ? { commits, pullRequests, subject } : null;
}
