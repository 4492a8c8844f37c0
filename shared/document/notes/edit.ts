import { GuardError } from '../../base/errors';
import { lineEndOf } from '../../base/text';
import { editBlock } from './edit-block';
import { editFlow } from './edit-flow';
import { findBlock, Unreadable } from './frontmatter';
import { listOf } from './properties';
import type { ReadProperties } from './properties';
import { readFrontmatter } from './read-frontmatter';
import type { Value } from './yaml-writer';

/** New values by the name of their field. Null removes the key, and undefined leaves it alone. */
export type Patch = Readonly<Record<string, Value | null | undefined>>;

function holds(current: unknown, value: Value | null): boolean {
  if (value === null) return current === undefined || current === null;
  if (typeof value !== 'object') return (current ?? '') === String(value);
  return JSON.stringify(listOf(current)) === JSON.stringify(listOf(value));
}

function splice(text: string, edits: readonly [string, Value | null][]): string {
  const eol = lineEndOf(text);
  const block = findBlock(text);
  const yaml = edits.reduce(
    (current, [field, value]) =>
      current.trimStart().startsWith('{')
        ? editFlow(current, field, value)
        : editBlock(current, field, value, eol),
    block ? text.slice(block.start, block.end) : '',
  );
  if (block) return text.slice(0, block.start) + yaml + text.slice(block.end);
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  return `${bom}---${eol}${yaml}---${eol}${text.slice(bom.length)}`;
}

/** Reads the result back, as YAML has corners (anchors, keys given twice) that a splice cannot see. */
function spliceChecked(text: string, patch: Patch): string {
  const before = readFrontmatter(text);
  const edits = Object.entries(patch).filter(
    (edit): edit is [string, Value | null] =>
      edit[1] !== undefined && !holds(before.properties.get(edit[0]), edit[1]),
  );
  if (edits.length === 0) return text;
  const edited = splice(text, edits);
  const after = readFrontmatter(edited);
  const isEdited = (field: string): boolean => edits.some(([key]) => key === field);
  const others = ({ properties }: ReadProperties): string =>
    [...properties.keys()].filter((field) => !isEdited(field)).join('\n');
  const isSound =
    edits.every(([field, value]) => holds(after.properties.get(field), value)) &&
    others(after) === others(before) &&
    after.warnings.length <= before.warnings.length &&
    !after.warnings.some(({ field }) => isEdited(field));
  if (!isSound)
    throw new Unreadable(`setting ${edits.map(([key]) => key).join(', ')} would disturb other keys`, null);
  return edited;
}

/** Changes the lines of the keys in a patch, and no other byte. For a patch that may hold a status, use `editNote`. */
export function editFrontmatter(path: string, text: string, patch: Patch): string {
  try {
    return spliceChecked(text, patch);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    throw new GuardError(
      'NoteNotEditable',
      `${path} cannot be edited safely: ${error.message}`,
      'Make its frontmatter plain "key: value" lines, each key once, and run the command again.',
    );
  }
}

export function newNoteText(patch: Patch, body: string): string {
  return `${editFrontmatter('the new note', '', patch)}\n${body}`;
}
