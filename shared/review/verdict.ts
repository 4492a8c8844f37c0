export const VERDICTS = ['holds', 'false', 'no_claim', 'cannot_tell'] as const;
export type VerdictWord = (typeof VERDICTS)[number];

/** A quote, by all that is needed to find it again. Its text is never stored. */
export interface QuoteEvidence {
  readonly path: string;
  /** The line on which it first stood in the blob. */
  readonly line: number;
  /** The number of its characters, without white space, and their hash. */
  readonly length: number;
  readonly hash: string;
  /** How often it stood in the file. */
  readonly count: number;
  readonly blob: string;
}

export interface GlobEvidence {
  readonly glob: string;
  /** What matched. A folder ends in a slash. */
  readonly paths: readonly string[];
}

/** The matches of a search in one file, as a hash of each line. */
export interface FileMatches {
  readonly path: string;
  readonly blob: string;
  readonly lines: readonly string[];
}

export interface SearchEvidence {
  readonly grep: string;
  readonly in: string;
  readonly files: readonly FileMatches[];
  /** The blobs in its range that the clone lacked, and that so had no part in the verdict. */
  readonly unread?: readonly string[];
}

export type Evidence = QuoteEvidence | GlobEvidence | SearchEvidence;

/** Evidence as a reader gives it. */
export type GivenEvidence =
  | { readonly path: string; readonly quote: string }
  | { readonly glob: string }
  | { readonly grep: string; readonly in: string };

/** What tells a block from others with the same words. Each pair is its index among them, and their number. */
export interface Twin {
  readonly heading: string;
  readonly order: readonly [number, number];
  readonly inText: readonly [number, number];
}

/** One block that a verdict is about. Every text stands as a hash. */
export interface JudgedBlock {
  /** Names this judging of the block, so that a later one can say that it saw it. */
  readonly id: string;
  readonly words: string;
  readonly twin: Twin;
  readonly neighbours: readonly [string, string];
  /** For knowing it again after an edit: a sample of its words, and how like it the likest other block was. */
  readonly sample?: string;
  readonly rival?: number;
  /** Another file had the same words, so finding them there proves no move. */
  readonly isCommon?: boolean;
  /** The fingerprints of the `likely` references that the verdict settles. */
  readonly settled?: readonly string[];
  readonly replaces?: readonly string[];
}

/** One line of the store. */
export interface StoredVerdict {
  readonly version: 1;
  /** The reviewed file, from the folder that holds the store. */
  readonly path: string;
  readonly verdict: VerdictWord;
  readonly why?: string;
  readonly at: string;
  /** The name of the evidence's repo, unless that is the repo which holds the store. */
  readonly repo?: string;
  /** The file of rows that it came from. Globs and searches pass over it, as it has their patterns and soon goes. */
  readonly input?: string;
  /** The note was labelled `stale_needs_review` when it was read. */
  readonly sawLabel?: boolean;
  readonly evidence: readonly Evidence[];
  readonly blocks: readonly JudgedBlock[];
}

/** A verdict on one block. */
export interface Judgement {
  readonly block: JudgedBlock;
  readonly stored: StoredVerdict;
  /** It stands between conflict markers, so nobody has said that it is meant. */
  readonly isDisputed: boolean;
}

export function needsEvidence(verdict: VerdictWord): boolean {
  return verdict === 'holds' || verdict === 'false';
}
