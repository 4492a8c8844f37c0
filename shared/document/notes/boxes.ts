import { parseMarkdown } from '../markdown/parse';
import type { Heading, ListItem } from '../markdown/parse';
import { contains } from '../markdown/span';
import { obsidianComments } from './comments';
import type { Note } from './note';

export interface Boxes {
  readonly ticked: number;
  readonly total: number;
}

/** A paragraph that serves as a heading, such as `**Acceptance criteria:**`. */
const ACCEPTANCE_LABEL = /^[\W_]{0,8}acceptance(?: criteria)?[\W_]{0,8}$/i;

function isAcceptanceSection(heading: Heading | null): boolean {
  return (
    !!heading && (/(?<![a-z])acceptance(?![a-z])/i.test(heading.text) || isAcceptanceSection(heading.parent))
  );
}

/**
 * The acceptance criteria of a note, as a reader sees them. In a note that has no "Acceptance" heading or label,
 * every box is one.
 */
export function acceptanceCriteria({ text, bodyStart }: Pick<Note, 'text' | 'bodyStart'>): ListItem[] {
  const markdown = parseMarkdown(text, bodyStart);
  const comments = obsidianComments(markdown);
  const items = markdown.items.filter((item) => !comments.some((comment) => contains(comment, item.start)));
  const isAcceptance = ({ section, parent, lead }: ListItem): boolean =>
    isAcceptanceSection(section) ||
    (parent ? isAcceptance(parent) : !!lead && ACCEPTANCE_LABEL.test(text.slice(lead.start, lead.end)));

  const criteria = items.filter((item) => isAcceptance(item) && (item.box ?? !item.parent));
  const hasCriteria = criteria.length > 0 || markdown.headings.some(isAcceptanceSection);
  return hasCriteria ? criteria : items.filter(({ box }) => box);
}

/** Counts the acceptance criteria of a note. A criterion without a box is one that nobody has ticked. */
export function acceptanceBoxes(note: Pick<Note, 'text' | 'bodyStart'>): Boxes {
  const counted = acceptanceCriteria(note);
  return { ticked: counted.filter(({ box }) => box?.isTicked).length, total: counted.length };
}
