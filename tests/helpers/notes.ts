import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'yaml';
import { daysAgo, note } from './repo';

/** Files for `Folder.write`: `Backlog/<id>.md` for each id, ready and a day old unless its fields say otherwise. */
export const items = (byId) =>
  Object.fromEntries(
    Object.entries(byId).map(([id, { body, ...fields }]) => [
      `Backlog/${id}.md`,
      note({ id, status: 'ready', last_verified_at: daysAgo(1), ...fields }, body),
    ]),
  );

/** A note's frontmatter, as another YAML parser reads it. */
export const frontmatter = (folder, path) => parse(folder.read(path).split(/^---\r?$/m)[1]);

/** `state reason reason` by id. */
export const verdicts = (findings) =>
  Object.fromEntries(
    Object.entries(findings).map(([id, { state, codes }]) => [id, [state, ...codes.toSorted()].join(' ')]),
  );

/** Every file and folder with its mtime and bytes, `.git` included. */
export function snapshot({ path }) {
  return readdirSync(path, { recursive: true })
    .sort()
    .map((name) => {
      const stat = statSync(join(path, name));
      return [name, stat.mtimeMs, stat.isFile() && readFileSync(join(path, name), 'latin1')];
    });
}

const AWKWARD = [
  ...'\n\r\t "\'\\#:-[]{}&*!|>%@`,\0\u0085\u2028\ufeff',
  '---',
  '## ',
  '$&',
  'null',
  'yes',
  '1e3',
  'a',
  '[[a]]',
];

/** Any text that is not blank, often with what YAML, Markdown or a replacement pattern would obey. */
export const anyText = fc
  .oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...AWKWARD) }))
  .filter((text) => text.trim() !== '');
