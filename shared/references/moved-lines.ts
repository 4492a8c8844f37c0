import { contentKey } from '../base/cache';
import { getOrAdd, unique } from '../base/collections';
import { isDocumentPath } from '../document/genre/paths';
import type { LoggedChange, LoggedCommit } from '../repo/git/change-log';
import type { Repo } from '../repo/git/repo';
import { readContents } from '../repo/git/revision';
import { placesOf } from './mention-history';
import type { Citation } from './outcome';
import type { Surroundings } from './subject';

/** A reference, and the commit in which its file first had it. */
export interface Arrival {
  readonly citation: Citation;
  readonly commit: LoggedCommit;
}

/** Where that commit took the same line away, and how the reference was spelled there. */
export interface Departure {
  readonly change: LoggedChange;
  readonly spelling: string;
}

/** The plain words to either side of a reference, the nearest first. */
type Words = readonly [before: string, after: string];

/** A commit that changes more pages than this is not searched. */
const MAX_PAGES = 200;
const WORDS_AROUND = 5;
const REACH = 300;
/** The end of a sentence, a paragraph or a heading, or the start of an item, a row, a heading or a fence. */
const BOUNDARY = /[.!?]\s|\n[ \t>\r]*\n|\n[ \t>]*(?:[-*+|#]|\d+[.)]|```)|\n(?<=^#.*\r?\n)/m;
const PLAIN_WORD = /(?<!\S)[("*_]*(\p{L}+)[,;:.)"*_]*(?!\S)/gu;

function wordsAround(text: string, start: number, end: number): Words {
  const wordsOf = (part = ''): string[] => [...part.matchAll(PLAIN_WORD)].map(([, word]) => `${word} `);
  const before = text
    .slice(Math.max(0, start - REACH), start)
    .split(BOUNDARY)
    .at(-1);
  const [after] = text.slice(end, end + REACH).split(BOUNDARY);
  return [
    wordsOf(before).reverse().slice(0, WORDS_AROUND).join(''),
    wordsOf(after).slice(0, WORDS_AROUND).join(''),
  ];
}

/** A line that stood right below another one has more words around it than it has by itself. */
function areSameLine(ours: Words, theirs: Words): boolean {
  const agrees = (side: 0 | 1): boolean =>
    ours[side].startsWith(theirs[side]) || theirs[side].startsWith(ours[side]);
  const isShown = (ours[0] && theirs[0]) || (ours[1] && theirs[1]) || [...ours, ...theirs].join('') === '';
  return !!isShown && agrees(0) && agrees(1);
}

/** Without what only says where it starts, and with a slash before each of its parts. */
const partsOf = (path: string): string =>
  `/${path.replaceAll('\\', '/').replace(/^(?:\.{0,2}\/)+|\/$/g, '')}`;

/** What to look for: the reference, or the last part of a path, which any spelling of it has. */
function lineOf({ subject: { note }, reference: { kind, text, start, end } }: Citation): Line {
  const isPath = kind === 'path' || kind === 'link';
  const sought = isPath ? (partsOf(text).split('/').at(-1) ?? '') : text;
  return { sought, path: isPath ? partsOf(text) : null, words: wordsAround(note.text, start, end) };
}

interface Line {
  readonly sought: string;
  readonly path: string | null;
  readonly words: Words;
}

interface Place {
  readonly spelling: string;
  readonly parts: string;
  readonly words: Words;
}

/** Gives each spelling of a line's reference that a page has among the same words. The page is searched once for each. */
function spellingFinder(page: string): (line: Line) => string[] {
  const places = new Map<string, Place[]>();
  const answers = new Map<string, string[]>();
  const placesFor = ({ sought, path }: Line): Place[] =>
    getOrAdd(places, `${path === null} ${sought}`, () =>
      [...placesOf(page, sought, false)].map((at) => {
        let start = at;
        while (path !== null && at - start < REACH && /[\w.@/\\-]/.test(page.charAt(start - 1))) start--;
        const spelling = page.slice(start, at + sought.length);
        return { spelling, parts: partsOf(spelling), words: wordsAround(page, start, at + sought.length) };
      }),
    );
  return (line) =>
    getOrAdd(answers, JSON.stringify(line), () => {
      const { path, words } = line;
      const isSamePath = (parts: string): boolean =>
        path === null || path.endsWith(parts) || parts.endsWith(path);
      return placesFor(line).flatMap((one) =>
        isSamePath(one.parts) && areSameLine(words, one.words) ? one.spelling : [],
      );
    });
}

/** For each reference that came as its line was moved or respelt, where and how the line stood before. */
export async function findDepartures(
  repo: Repo,
  { cache }: Surroundings,
  arrivals: readonly Arrival[],
): Promise<Map<Arrival, Departure>> {
  const table = cache.table<[path: string, spelling: string] | null>('departures', repo.checkout.commonDir);
  const pagesBy = new Map<LoggedCommit, LoggedChange[]>();
  const pagesOf = (commit: LoggedCommit): LoggedChange[] =>
    getOrAdd(pagesBy, commit, () => {
      const pages = commit.changesWhere(isDocumentPath).filter(({ before }) => before.length > 0);
      return pages.length > MAX_PAGES ? [] : pages;
    });
  const searches = arrivals
    .filter(({ commit }) => pagesOf(commit).length > 0)
    .map((arrival) => {
      const line = lineOf(arrival.citation);
      const key = contentKey(arrival.commit.sha ?? '', JSON.stringify(line));
      return { arrival, line, key, known: table.get(key), spellings: new Map<string | null, string[]>() };
    });
  const searchesById = new Map<string, typeof searches>();
  for (const search of searches.filter(({ known }) => known === undefined))
    for (const { before, after } of pagesOf(search.arrival.commit))
      for (const id of [before[0], after]) if (id) getOrAdd(searchesById, id, () => []).push(search);
  const unread = await readContents(repo, searchesById.keys(), (id, bytes) => {
    const spellingsOf = spellingFinder(bytes.toString());
    for (const { line, spellings } of searchesById.get(id) ?? []) spellings.set(id, spellingsOf(line));
  });

  const departures = new Map<Arrival, Departure>();
  for (const { arrival, key, known, spellings } of searches) {
    const pages = pagesOf(arrival.commit);
    const lost = pages.flatMap(({ path, before: [id = ''], after }) => {
      const countIn = (version: string | null, spelling: string): number =>
        spellings.get(version)?.filter((one) => one === spelling).length ?? 0;
      const spelling = unique(spellings.get(id) ?? []).find((one) => countIn(id, one) > countIn(after, one));
      return spelling === undefined ? [] : [[path, spelling] as [string, string]];
    });
    const answer = known === undefined ? (lost[0] ?? null) : known;
    if (known === undefined && arrival.commit.sha !== null && unread.size === 0) table.set(key, answer);
    const change = pages.find(({ path }) => path === answer?.[0]);
    if (change && answer) departures.set(arrival, { change, spelling: answer[1] });
  }
  return departures;
}
