// The frontmatter keys that the gate writes beside `source_commit`.

/** What `--because` said. */
export const BECAUSE_KEY = 'closed_because';
/** The branch that the commit was on when the item was closed. */
export const BRANCH_KEY = 'source_branch';
/** What the commit changes, by which it is known again after a rebase or a squash. */
export const PATCH_ID_KEY = 'source_patch_id';
