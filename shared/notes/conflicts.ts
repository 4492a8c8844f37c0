import { lineAt } from '../base/text';
import { findOutsideCode } from './markdown';

/** The line of an unresolved merge. Markers in fenced code are a note about merges, not a merge. */
export function mergeMarkerLine(text: string): number | null {
  if (!text.includes('<<<<<<<')) return null;
  const opening = findOutsideCode(text, 0, /^<{7}(?: |$)/);
  return opening && /^>{7}(?: |$)/m.test(text.slice(opening.index)) ? lineAt(text, opening.index) : null;
}

// Syncthing; Obsidian Sync, Dropbox and Nextcloud.
const COPY_SUFFIX = /(?:\.sync-conflict-\d{8}-\d{6}(?:-\w+)?| \([^()/]*conflicted copy[^/]*\))(?=\.md$)/i;

/** For a copy that a sync tool made in a conflict, the path of its original. */
export function syncConflictOriginal(path: string): string | null {
  return /conflict/i.test(path) && COPY_SUFFIX.test(path) ? path.replace(COPY_SUFFIX, '') : null;
}
