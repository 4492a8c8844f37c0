/** The patterns below read no more of a subject than this. */
const MAX_SUBJECT_LENGTH = 2000;

export function subjectOf(message: string): string {
  const end = message.indexOf('\n');
  return (end === -1 ? message : message.slice(0, end)).trim();
}

/** Marks for other tools at the end of a subject, such as `[skip ci]`. */
const TRAILING_TAGS = /(?: \[[\w -]{1,20}\])+$/;
const TRAILING_NUMBERS_AND_TAGS = /(?: \([#!]\d+\)| \[[\w -]{1,20}\])+$/;
/** The start of a conventional commit, such as `fix(auth)!: `. */
const TYPE_PREFIX = /^[a-z]{2,12}(?:\([^)]*\))?!?: +/i;

/** A subject without what a host or a tool adds at its end: `Add login (#7) [skip ci]` gives `Add login`. */
export function titleOf(message: string): string {
  return subjectOf(message).slice(0, MAX_SUBJECT_LENGTH).replace(TRAILING_NUMBERS_AND_TAGS, '');
}

export function withoutTypePrefix(title: string): string {
  return title.replace(TYPE_PREFIX, '');
}

/** Whether a message has another's subject as a whole line, as a rebased commit or the list in a squash does. */
export function repeatsSubject(message: string, original: string): boolean {
  const title = titleOf(original);
  return message.split('\n').some((line) => titleOf(line.replace(/^\s*[*-] /, '')) === title);
}

const PR_IN_SUBJECT = [
  /^Merge pull request #?(\d+) (?:from|in) /, // GitHub, Bitbucket Data Center, Azure DevOps
  /^Merged PR (\d+):/, // Azure DevOps
  /^Pull request #(\d+):/, // Bitbucket Data Center
  /^Merged in \S+ \(pull request #(\d+)\)/, // Bitbucket Cloud
  /^Merge pull request '.*' \([#!](\d+)\) from /, // Gitea
  /\([#!](\d+)\)$/, // a squash on GitHub or Gitea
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
  const subject = subjectOf(message).slice(0, MAX_SUBJECT_LENGTH).replace(TRAILING_TAGS, '');
  return firstNumber(PR_IN_BODY, message) ?? firstNumber(PR_IN_SUBJECT, subject);
}

/** What a commit says that it undoes. */
export interface Reverted {
  readonly commits: readonly string[];
  readonly pullRequests: readonly number[];
  /** The subject of the undone commit, as the revert quotes it. */
  readonly subject: string | null;
}

/** "This reverts" anywhere, or "Revert", "Reverts", "Reverted" or "revert:" at the start of a line. */
const REVERT_VERB = String.raw`(?:\bThis reverts|^Revert(?:s|ed)?(?:\([^)\n]{0,40}\))?:?)`;
const SHA_LIST = String.raw`((?:[\s,&*-]{1,12}(?:and )?(?:commit )?[0-9a-f]{7,64}\b){1,200})`;
const PR_LIST = String.raw`((?:[ ,&]{1,3}(?:and )?(?:PRs? |MRs? |(?:pull|merge) requests? )?[\w./-]{0,100}[#!]\d{1,9}\b){1,50})`;
const NOT_IN_PART = String.raw`(?![^\n]{0,200}\b(?:partial(?:ly)?|partly|in part)\b)`;
const REVERTED_COMMITS = new RegExp(`${REVERT_VERB}${NOT_IN_PART}(?: commits?:?)?${SHA_LIST}`, 'gim');
const REVERTED_PULL_REQUESTS = new RegExp(`${REVERT_VERB}${NOT_IN_PART}${PR_LIST}`, 'gim');
/** Under a subject that starts with `revert:`, conventional commits list what they undo in this footer. */
const REFS_FOOTER = new RegExp(`^Refs:${SHA_LIST}`, 'gim');
const MAX_UNQUOTED_TITLE_LENGTH = 300;

/** The subject that a revert repeats: `Revert "title"`, `ERP-9: Revert "title"`, `revert: title` or `Revert title`. */
function revertedSubject(message: string): string | null {
  const title = titleOf(message);
  const quoted = /^(?:\S+: |\[[^\]]*\] )?revert(?:\([^)]*\))?:? ["'“`](.+)["'”`]$/i.exec(title)?.[1];
  const unquoted = /^revert(?:\([^)]*\))?!?:? (.+)$/i.exec(title)?.[1];
  return (
    quoted?.replace(TRAILING_TAGS, '') ??
    (unquoted && unquoted.length <= MAX_UNQUOTED_TITLE_LENGTH ? unquoted : null)
  );
}

/** Null for a message that does not say that it undoes anything. */
export function revertedBy(message: string): Reverted | null {
  if (!/revert/i.test(message)) return null;
  const listed = (list: RegExp, item: RegExp): string[] =>
    [...message.matchAll(list)].flatMap(([, items = '']) => items.toLowerCase().match(item) ?? []);
  const subject = revertedSubject(message);
  const lists = subject === null ? [REVERTED_COMMITS] : [REVERTED_COMMITS, REFS_FOOTER];
  const commits = lists.flatMap((list) => listed(list, /\b[0-9a-f]{7,}/g));
  const pullRequests = listed(REVERTED_PULL_REQUESTS, /(?<=[#!])\d+/g).map(Number);
  return commits.length > 0 || pullRequests.length > 0 || subject ? { commits, pullRequests, subject } : null;
}
