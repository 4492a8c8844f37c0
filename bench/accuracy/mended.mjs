// Mines a repository's history for the references that its maintainers went on to mend.
import { posix } from 'node:path';
import { documentEdits, filesAt, git, namesAt, namesEver, pathsOf, pathsUpTo } from './history.mjs';
import { isLive, mentionsIn } from './mentions.mjs';

/** The ends of the text to either side of a mention, by which its place is known again in the mended line. */
const placeOf = (line, { index, text }) =>
  `${line.slice(0, index).replace(/\s+/g, '').slice(-6)}\0${line
    .slice(index + text.length)
    .replace(/\s+/g, '')
    .slice(0, 6)}`;

/** A link names one path exactly, from the folder of its document. */
const mentionsOf = (path, line) =>
  mentionsIn(line).map((one) =>
    line.endsWith('](', one.index) && !one.text.startsWith('/')
      ? { ...one, exact: posix.join('/', posix.dirname(path), one.text).replace(/\/$/, '') }
      : one,
  );

function isMostlyTheSame(before, after) {
  const [old, next] = [before, after].map((line) => new Set(line.match(/[\p{L}\d]+/gu)));
  return [...old].filter((word) => next.has(word)).length * 2 > Math.max(old.size, next.size);
}

/** The mentions that a hunk swapped for another, at the same place of a line that is mostly the same. */
function swapsIn({ commit, parent, path, removed, added }) {
  if (removed.length === 0 || added.length === 0 || !isLive(path, '')) return [];
  const before = removed.flatMap(({ line, text }) =>
    mentionsOf(path, text).map((one) => ({ ...one, line, lineText: text })),
  );
  const after = added.flatMap((text) => mentionsOf(path, text).map((one) => ({ ...one, lineText: text })));
  const onlyIn = (some, others) => some.filter(({ text }) => !others.some((other) => other.text === text));
  const fresh = onlyIn(after, before).map((one) => ({ ...one, place: placeOf(one.lineText, one) }));
  return onlyIn(before, after).flatMap((old) => {
    const place = placeOf(old.lineText, old);
    const fits = fresh.filter(
      (one) => one.kind === old.kind && one.place === place && isMostlyTheSame(old.lineText, one.lineText),
    );
    return fits.length === 1 ? { ...old, commit, parent, path, next: fits[0] } : [];
  });
}

const namesOf = (some) => [...new Set(some.filter(({ kind }) => kind === 'name').map(({ key }) => key))];

function existenceAt(repo, commit, mentions) {
  const paths = mentions.some(({ kind }) => kind === 'path') && pathsOf(filesAt(repo, commit));
  const names = namesAt(repo, commit, namesOf(mentions));
  return ({ kind, key, exact }) => (kind === 'path' ? paths.has(exact ?? key) : names.has(key));
}

/**
 * The swaps, in live documents, of something that had existed and is gone for something that is there. A swap
 * `isLate` when the document was already wrong before its commit. One commit's swaps of one text count once.
 */
export function findMended(repo) {
  const everPaths = pathsUpTo(repo, 'HEAD');
  const byCommit = new Map();
  for (const swap of documentEdits(repo).flatMap(swapsIn))
    if (swap.kind === 'name' || everPaths.has(swap.exact ?? swap.key))
      byCommit.set(swap.commit, [...(byCommit.get(swap.commit) ?? []), swap]);
  const cases = [...byCommit].flatMap(([commit, swaps]) => {
    const { parent } = swaps[0];
    const exists = existenceAt(repo, commit, [...swaps, ...swaps.map(({ next }) => next)]);
    const mended = swaps.filter(
      (swap) =>
        !exists(swap) && exists(swap.next) && isLive(swap.path, git(repo, 'show', `${parent}:${swap.path}`)),
    );
    const existed = existenceAt(repo, parent, mended);
    return [...new Map(mended.map((one) => [one.key, { ...one, isLate: !existed(one) }])).values()];
  });
  const everNames = namesEver(repo, namesOf(cases.filter(({ isLate }) => isLate)));
  return cases.filter(({ kind, key, isLate }) => kind === 'path' || !isLate || everNames.has(key));
}
