import { lineAt } from '../../base/text';
import { parseMarkdown } from '../markdown/parse';

/** The offset of each `<<<<<<<` line that has a `>>>>>>>` line somewhere below it. */
function openingMarkers(text: string): number[] {
  if (!text.includes('<<<<<<<')) return [];
  const lastClosing = [...text.matchAll(/^>{7}(?: |$)/gm)].at(-1)?.index ?? -1;
  const openings = [...text.matchAll(/(?<=^\uFEFF?)<{7}(?: |$)/gm)].map(({ index }) => index);
  return openings.filter((offset) => offset < lastClosing);
}

/** The line of the first merge marker, in code or not. Only git can tell whether one in code is real. */
export function firstMarkerLine(text: string): number | null {
  const [first] = openingMarkers(text);
  return first === undefined ? null : lineAt(text, first);
}

/** The line of an unresolved merge. Markers in fenced code are taken for a note about merges. */
export function mergeMarkerLine(text: string): number | null {
  const openings = openingMarkers(text);
  if (openings.length === 0) return null;
  const code = parseMarkdown(text).blocks.filter(({ kind }) => kind === 'code');
  let next = 0;
  for (const offset of openings) {
    while ((code[next]?.end ?? Infinity) <= offset) next++;
    if (offset < (code[next]?.start ?? Infinity)) return lineAt(text, offset);
  }
  return null;
}

/** The first form is Syncthing's. The second is that of Obsidian Sync, Dropbox and Nextcloud. */
const COPY_SUFFIX = /(?:\.sync-conflict-\d{8}-\d{6}(?:-\w+)?| \([^()/]*conflicted copy[^/]*\))(?=\.md$)/i;

/** For a copy that a sync tool made in a conflict, the path of its original. For any other path, null. */
export function syncConflictOriginal(path: string): string | null {
  return COPY_SUFFIX.test(path) ? path.replace(COPY_SUFFIX, '') : null;
}
