import type { LikelyCommit } from './likely';

/** What ties a commit to an item. */
export const HOW: Readonly<Record<LikelyCommit['how'], string>> = {
  names_id: 'names it',
  turned_done: 'turned it done',
  both: 'names it and turned it done',
  changes_named_path: 'changes a file that it names',
  recent: 'merely recent',
};
