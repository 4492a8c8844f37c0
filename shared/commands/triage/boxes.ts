import { findOutsideCode } from '../../notes/markdown';
import type { Note } from '../../notes/note';

export interface Boxes {
  readonly ticked: number;
  readonly total: number;
}

const HEADING_OR_ITEM = /^(?:#{1,6}[ \t].*|[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]+\S.*)/;
const BOX = /^[ \t>]*\S+[ \t]+\[(.?)\](?!\()/;

function* linesOf({ text, bodyStart }: Note): Generator<string> {
  let match = findOutsideCode(text, bodyStart, HEADING_OR_ITEM);
  for (; match; match = findOutsideCode(text, match.index + match[0].length, HEADING_OR_ITEM)) yield match[0];
}

/** The boxes under an "Acceptance" heading; in a note without one, all of its boxes. */
export function acceptanceBoxes(note: Note): Boxes {
  const [accepted, all]: [boolean[], boolean[]] = [[], []];
  let hasSection = false;
  let sectionLevel: number | null = null;
  for (const line of linesOf(note)) {
    const level = /^#+/.exec(line)?.[0].length;
    if (level !== undefined) {
      if (sectionLevel === null || level <= sectionLevel)
        sectionLevel = /\bacceptance\b/i.test(line) ? level : null;
      hasSection ||= sectionLevel !== null;
      continue;
    }
    const mark = BOX.exec(line)?.[1]?.toLowerCase();
    if (mark !== undefined) all.push(mark === 'x');
    // A criterion without a box is one that nobody has ticked.
    if (sectionLevel !== null && (mark !== undefined || /^\S/.test(line))) accepted.push(mark === 'x');
  }
  const boxes = hasSection ? accepted : all;
  return { ticked: boxes.filter(Boolean).length, total: boxes.length };
}
