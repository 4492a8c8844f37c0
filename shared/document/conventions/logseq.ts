/** Logseq links to a block as `[x](((uuid)))` and to a page as `[x]([[page]])`. Neither names a file. */
export function isLogseqTarget(typed: string): boolean {
  return /^(?:\(\(.*\)\)$|\[\[)/.test(typed);
}
