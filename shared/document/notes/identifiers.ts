export const COMMIT_FORMS = '7 to 64 hex digits, or a commit URL';
export const PR_FORMS = "42, #42, PR #42, !42, owner/repo#42, or the PR's URL";

/** Reads a SHA or its prefix, in lower case. It gives null when the text does not name a commit. */
export function parseCommit(typed: string): string | null {
  if (/^[0-9a-f]{7,64}$/.test(typed)) return typed;
  const match = /^(?:https?:\/\/\S+\/commits?\/)?([0-9a-f]{7,64})(?:(?<=\/\w+)[/?#.]\S*)?$/i.exec(
    typed.slice(0, 500).trim(),
  );
  return match?.[1]?.toLowerCase() ?? null;
}

export function isSameCommit(a: string, b: string): boolean {
  return a.startsWith(b) || b.startsWith(a);
}

export interface PullRequest {
  readonly number: number;
  /** The repo's name without its owner, when the reference gives one. */
  readonly repo: string | null;
  /** What stands before that name, such as `acme` or `group/team`. */
  readonly owner: string | null;
}

const PR_PATTERNS = [
  /^(?:(?:PR|MR|pull request)[ -]?)?[#!]?(?<number>\d{1,9})$/i,
  /^(?<owner>[\w.-]+(?:\/[\w.-]+)*)\/(?<repo>[\w.-]+)[#!](?<number>\d{1,9})$/,
  /^https?:\/\/[^/\s]+(?:\/(?<owner>\S+?))??\/(?<repo>[^/\s]+)(?:\/-)?\/(?:pulls?|merge_requests|pull-?requests?)\/(?<number>\d{1,9})(?:[/?#]\S*)?$/i,
];

export function parsePullRequest(typed: string): PullRequest | null {
  for (const pattern of PR_PATTERNS) {
    const groups = pattern.exec(typed.slice(0, 500).trim())?.groups;
    if (groups && Number(groups.number) > 0)
      return { number: Number(groups.number), repo: groups.repo ?? null, owner: groups.owner ?? null };
  }
  return null;
}

/** Reads what `[[Note#Heading|shown]]` points at. It gives null for a text that is not such a link. */
export function parseLink(typed: string): { target: string; heading: string | null } | null {
  if (!typed.startsWith('[[') || !typed.endsWith(']]')) return null;
  const [target = '', ...headings] = (typed.slice(2, -2).split('|')[0] ?? '').split('#');
  return { target: target.trim(), heading: headings.at(-1)?.trim() || null };
}
