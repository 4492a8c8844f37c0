export interface SymbolSpan {
  /** From 1, inclusive. */
  readonly startLine: number;
  readonly endLine: number;
  /** The symbol without its layout and comments: the text that a pin hashes. */
  readonly canonical: string;
}

/** The symbols of one file. */
export interface Outline {
  /** Qualified, such as `Cart.total`, in file order. */
  readonly names: readonly string[];
  /** By its qualified name or the end of one; null when the file has no such symbol. */
  find(name: string): SymbolSpan | null;
}

/** Takes text with LF line ends and no BOM. */
export type Outliner = (text: string) => Outline;
