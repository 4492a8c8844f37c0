import type { Tie } from './tie';

/** A commit that may have done an item's work. It is for a person or an agent to judge, and closes nothing. */
export interface Suggestion {
  readonly source_commit: string;
  readonly source_repo: string;
  readonly subject: string;
  /** What speaks for it, in words that follow "it": "names the item". */
  readonly why: string;
  readonly tie: Tie;
  /** Enough speaks for it to call the item "probably done". */
  readonly probable: boolean;
}
