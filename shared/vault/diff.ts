import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

/** Beyond this many changed lines the search for the shortest diff would be quadratic. */
export const MAX_EDITS = 2000;

/** Writes a unified diff. Null, before or after, stands for a file that does not exist. */
export function unifiedDiff(path: string, before: string | null, after: string | null): string {
  const patch = (from: string, to: string): string | undefined =>
    createTwoFilesPatch(
      before === null ? '/dev/null' : `a/${path}`,
      after === null ? '/dev/null' : `b/${path}`,
      from,
      to,
      undefined,
      undefined,
      { context: 2, headerOptions: FILE_HEADERS_ONLY, maxEditLength: MAX_EDITS },
    );
  return (
    patch(before ?? '', after ?? '') ?? `--- a/${path}\n+++ b/${path}\n(over ${MAX_EDITS} lines differ)\n`
  );
}
