import type { Steps } from '../../../base/pace';

export interface SymbolSpan {
  /** Lines count from 1, and the span includes both ends. */
  readonly startLine: number;
  readonly endLine: number;
  /** The symbol without its layout and comments: the text that a pin hashes. */
  readonly canonical: string;
}

/** The symbols of one file. */
export interface Outline {
  /** The qualified names, such as `Cart.total`, in the order of the file. */
  readonly names: readonly string[];
  /** Finds a symbol by its qualified name, or by the end of that. Gives null when the file has no such symbol. */
  find(name: string): SymbolSpan | null;
}

/** Reads the symbols of a file. The text must have LF line ends and no BOM. */
export interface Outliner {
  (text: string): Outline;
  /** The same, for a language whose files take long to parse. */
  readonly inSteps?: (text: string) => Steps<Outline>;
}
