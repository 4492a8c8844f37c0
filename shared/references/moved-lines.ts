import { contentKey } from '../base/cache';
import { getOrAdd, groupBy, unique } from '../base/collections';
import { isDocumentPath } from '../document/genre/paths';
import { differingPieces } from '../repo/code/pieces';
import type { LoggedChange, LoggedCommit } from '../repo/git/change-log';
import { readChanges } from '../repo/git/read-changes';
import type { Repo } from '../repo/git/repo';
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

/** Gives each spelling of a line's reference that some text has among the same words. It is searched once for each. */
function spellingFinder(text: string): (line: Line) => string[] {
  const places = new Map<string, Place[]>();
  const placesFor = ({ sought, path }: Line): Place[] =>
    getOrAdd(places, `${path === null} ${sought}`, () =>
      [...placesOf(text, sought, false)].map((at) => {
        let start = at;
        while (path !== null && at - start < REACH && /[\w.@/\\-]/.test(text.charAt(start - 1))) start--;
        const spelling = text.slice(start, at + sought.length);
        return { spelling, parts: partsOf(spelling), words: wordsAround(text, start, at + sought.length) };
      }),
    );
  return (line) => {
    const { path, words } = line;
    const isSamePath = (parts: string): boolean =>
      path === null || path.endsWith(parts) || parts.endsWith(path);
    return placesFor(line).flatMap((one) =>
      isSamePath(one.parts) && areSameLine(words, one.words) ? one.spelling : [],
    );
  };
}

/** Gives the spelling of a line that a change took away from its page. Only the paragraphs that differ are searched. */
function lossFinder(before: Buffer, after: Buffer): (line: Line) => string | undefined {
  const { lost, gained } = differingPieces(before, after);
  const [inLost, inGained] = [spellingFinder(lost.join('\n\n')), spellingFinder(gained.join('\n\n'))];
  return (line) => {
    const went = inLost(line);
    const countIn = (all: readonly string[], spelling: string): number =>
      all.filter((one) => one === spelling).length;
    return unique(went).find((one) => countIn(went, one) > countIn(inGained(line), one));
  };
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
      return { arrival, line, key, known: table.get(key) };
    });
  const open = new Map(searches.flatMap((one) => (one.known === undefined ? [[one.key, one] as const] : [])));
  const byCommit = groupBy(open.values(), ({ arrival }) => arrival.commit);
  const spellings = new Map<string, Map<string, string>>();
  const changes = [...byCommit.keys()].sort((a, b) => a.index - b.index).flatMap(pagesOf);
  const unread = await readChanges(repo, changes, ({ commit, path }, [before, after]) => {
    const lossOf = lossFinder(before as Buffer, after as Buffer);
    for (const { line, key } of byCommit.get(commit) ?? []) {
      const spelling = lossOf(line);
      if (spelling !== undefined)
        getOrAdd(spellings, key, () => new Map<string, string>()).set(path, spelling);
    }
  });

  const departures = new Map<Arrival, Departure>();
  for (const { arrival, key, known } of searches) {
    const pages = pagesOf(arrival.commit);
    const lost = pages.flatMap(({ path }): [string, string][] => {
      const spelling = spellings.get(key)?.get(path);
      return spelling === undefined ? [] : [[path, spelling]];
    });
    const answer = known === undefined ? (lost[0] ?? null) : known;
    if (known === undefined && arrival.commit.sha !== null && unread.size === 0) table.set(key, answer);
    const change = pages.find(({ path }) => path === answer?.[0]);
    if (change && answer) departures.set(arrival, { change, spelling: answer[1] });
  }
  return departures;
}
