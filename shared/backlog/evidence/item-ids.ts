import { unique } from '../../base/collections';
import { fileStem, property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';

/** Only a usual word or a key in capitals starts an id in a file name, as `oauth-2-login.md` has none. */
const USUAL_ID_IN_NAME =
  /^(?:(?:task|epic|story|issue|bug|item|ticket|feat|feature)-)+\d+(?:\.\d+)*(?![^\s_-])/i;
const KEY_IN_NAME = /^[A-Z]{2,10}-\d+(?:\.\d+)*(?![^\s_-])/;
const NUMBERED = /^(\p{L}[\p{L}-]*)-(\d+(?:\.\d+)*)$/u;

/** What commit messages call an item, in lower case: its `id`, the id that starts its file name, or else its path. */
export function itemId({ id, fields, path }: Note): string {
  const name = fileStem(path);
  const inName =
    fields.id === null ? (USUAL_ID_IN_NAME.exec(name) ?? KEY_IN_NAME.exec(name))?.[0] : undefined;
  return (inName ?? id).toLowerCase();
}

/** The ids of the items that one is a part of. For `task-7.2.1` they are `task-7.2` and `task-7`. */
export function parentIds(note: Note): string[] {
  const [, prefix, number = ''] = NUMBERED.exec(itemId(note)) ?? [];
  const parts = number.split('.');
  const byNumber = parts.slice(1).map((_part, index) => `${prefix}-${parts.slice(0, index + 1).join('.')}`);
  const declared = property(note, 'parent_task_id') ?? property(note, 'parent');
  return unique([...byNumber, ...(declared ? [declared.toLowerCase()] : [])]);
}

/** Whether one id's number goes on from another's, as that of `task-7.2` does from that of `epic-7`. */
export function isPartOf(id: string, parent: string): boolean {
  const [own, parents] = [id, parent].map((one) => /\d[\d.]*$/.exec(one)?.[0]);
  return !!parents && !!own?.startsWith(`${parents}.`);
}

/** `task` for `task-7`; null for an id that does not end in a number. */
export function prefixOf(id: string): string | null {
  return NUMBERED.exec(id)?.[1] ?? null;
}

/**
 * The other ways in which people write an id: `task 42` and `task-42` for `task-042`, and `epic-3.1` or
 * `task 3.1` for `task-epic-3.1`. A space stands for the hyphen only after a word that means an item,
 * since "go back 2 steps" does not name `back-2`.
 */
export function otherSpellings(id: string): string[] {
  const [, prefix, typed] = NUMBERED.exec(id) ?? [];
  if (prefix === undefined || typed === undefined) return [];
  const numbers = unique([typed, typed.replace(/(?<!\d)0+(?=\d)/g, '')]);
  const words = prefix.split('-');
  const isItemWord = (word: string): boolean => USUAL_ID_IN_NAME.test(`${word}-1`);
  const prefixes =
    typed.includes('.') && words.every(isItemWord) ? [prefix, words.join(' '), ...words] : [prefix];
  const spellings = prefixes.flatMap((start) =>
    numbers.flatMap((number) => [
      `${start}-${number}`,
      ...(words.every(isItemWord) ? [`${start} ${number}`] : []),
    ]),
  );
  return unique(spellings).filter((spelling) => spelling !== id);
}
