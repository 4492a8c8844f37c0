/** Where one tool keeps its Markdown, as its own manual says. Each pattern is tested on a path from the repo's root. */
export interface Convention {
  /** What the tool gives an agent as instructions, rules or skills. */
  readonly instructions?: RegExp;
  /** What the tool installs, and is the same in every project. */
  readonly vendored?: RegExp;
  readonly changelog?: RegExp;
  readonly frozenManual?: RegExp;
  /** Where an agent saves the plans and notes of one conversation. It does not come back to mark them as done. */
  readonly scratch?: RegExp;
  /** The files that list the pages of a site. */
  readonly navigation?: RegExp;
  /** The settings of a site that lists the pages in its folder by itself. */
  readonly listsPages?: RegExp;
}
