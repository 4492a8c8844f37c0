import type { Kind, BrokenCode } from '../base/kinds';
import type { SignalId } from '../signals/table';
import { isAgentFile } from '../document/genre/paths';

export type BrokenStatus = 'gone' | 'moved' | 'changed' | 'missing' | 'refuted';

/** Git proves what is `certain`. Only a reader can say whether what is `likely` matters. */
export type Confidence = 'certain' | 'likely';

/** One wrong place in a text. Every command, hook and editor reports this, and its keys are those of the JSON. */
export interface Diagnostic {
  /** The file that holds it. Its line and column start at 1. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly kind: Kind;
  readonly text: string;
  readonly status: BrokenStatus;
  readonly confidence: Confidence;
  /** The ids of the signals that lowered its confidence. */
  readonly signals: readonly SignalId[];
  /** Says what is wrong and not where, so it outlasts an edit, a move, a rebase and a squash. */
  readonly fingerprint: string;
  /** For `moved`: the text to put in the place of `text`. */
  readonly successor?: string;
  /** What it may have become, where history leaves a doubt. Nothing writes a guess unasked. */
  readonly guess?: string;
  /** The guess would not hold if it were simply put in the place of `text`, so nothing may write it. */
  readonly by_hand?: true;
  /** The commit that broke it. Null for uncommitted changes, and for `missing`. */
  readonly removed_by: string | null;
  /** That commit's subject and time. */
  readonly removed_in?: { readonly subject: string; readonly date: string };
  readonly code: BrokenCode;
  /** The path in the repo that it meant, or of the file that had the name, the script or the heading. */
  readonly target: string;
  /** Where that path is now, for `moved`. */
  readonly moved_to?: string;
  /** For the anchor of a numbered heading that has moved: what the heading says now. */
  readonly heading?: string;
  readonly message: string;
  /** For a `statement`: its whole block and that block's last line, the reader's reason, and the diff of its evidence. */
  readonly block?: string;
  readonly end_line?: number;
  readonly why?: string;
  readonly diff?: string;
  /** The absolute path of its file. */
  readonly file: string;
  /** The text of its line, which is cut off where it is very long. */
  readonly line_text: string;
  /** Someone has recorded, with `acknowledge`, that they know of it. */
  readonly acknowledged?: true;
}

export function isCertain({ confidence }: Pick<Diagnostic, 'confidence'>): boolean {
  return confidence === 'certain';
}

/** `failOn` is the lowest confidence that fails a check. */
export function failsCheck(diagnostic: Diagnostic, failOn: Confidence): boolean {
  return failOn === 'likely' || isCertain(diagnostic);
}

/** A block that a reader found false, or whose evidence has changed. Only another reading settles it. */
export function isStatement({ kind }: Pick<Diagnostic, 'kind'>): boolean {
  return kind === 'statement';
}

/** Verifying settles a `likely` reference, but not what a reader found, which takes evidence. */
export function barsVerifying(diagnostic: Diagnostic): boolean {
  return isCertain(diagnostic) || isStatement(diagnostic);
}

/** Whether a plain `repair` mends it. */
export function isRepairable(diagnostic: Diagnostic): boolean {
  return isCertain(diagnostic) && diagnostic.successor !== undefined;
}

/** What is certain comes first. Within each tier agents' files do, since agents act on those before anything else. */
export function worstFirst(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const rankOf = (one: Diagnostic): number => Number(!isCertain(one)) * 2 + Number(!isAgentFile(one.path));
  return diagnostics
    .map((one) => ({ one, rank: rankOf(one) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ one }) => one);
}

/** What became of one reference, whether or not it is reported. */
export interface Explained extends Pick<
  Diagnostic,
  'path' | 'line' | 'column' | 'kind' | 'text' | 'signals'
> {
  readonly result: 'holds' | Confidence | 'hidden' | 'unchecked';
  /** What is wrong with it, where history shows that. */
  readonly message?: string;
}
