// Lists the mentions, in a repository's live documents, of things that it once had and no longer has.
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesAt, namesAt, namesEver, pathsOf, pathsUpTo } from './history.mjs';
import { isLive, mentionsIn } from './mentions.mjs';

/** A file's mentions of one thing are one entry, with all of their lines. */
export function findRemoved(repo) {
  const mentions = filesAt(repo, 'HEAD')
    .filter((path) => isLive(path, '') && lstatSync(join(repo, path), { throwIfNoEntry: false })?.isFile())
    .flatMap((path) => {
      const text = readFileSync(join(repo, path), 'utf8');
      return (isLive(path, text) ? text.split('\n') : []).flatMap((lineText, index) =>
        mentionsIn(lineText).map((mention) => ({ ...mention, path, line: index + 1 })),
      );
    });
  const words = [...new Set(mentions.filter(({ kind }) => kind === 'name').map(({ key }) => key))];
  const [paths, names] = [pathsOf(filesAt(repo, 'HEAD')), namesAt(repo, 'HEAD', words)];
  const absentWords = words.filter((word) => !names.has(word));
  const [everPaths, everNames] = [pathsUpTo(repo, 'HEAD'), namesEver(repo, absentWords)];
  const entries = new Map();
  for (const mention of mentions) {
    const { kind, key, path, line } = mention;
    if (kind === 'path' ? paths.has(key) || !everPaths.has(key) : !everNames.has(key)) continue;
    if (!entries.has(`${path} ${key}`)) entries.set(`${path} ${key}`, { ...mention, lines: [] });
    entries.get(`${path} ${key}`).lines.push(line);
  }
  return [...entries.values()];
}
