import { lightFormat } from 'date-fns/lightFormat';
import { unique } from '../../base/collections';
import { shellQuote } from '../../base/shell';
import { plural, shortSha } from '../../base/text';
import { createdDate } from '../evidence/item-dates';
import { suggestionLine } from '../evidence/wording';
import { GitFailure, orFailure } from '../../repo/git/git';
import { listCommits } from '../../repo/git/history';
import type { Commit } from '../../repo/git/history';
import { subjectOf } from '../../repo/git/messages';
import { acceptanceCriteria } from '../../document/notes/boxes';
import type { Note } from '../../document/notes/note';
import type { Assessment } from '../audit/assessment';
import { fixedGroup, listGroup } from './budget';
import type { Group } from './budget';
import { noteLine } from './open-items';
import { inert, MAX_ID_LENGTH, quotableLines, factLine, statusTag } from './pack-lines';
import type { SignsOfDone } from '../evidence/signs-of-done';
import { whyProbablyDone } from './probably-done';

const MAX_COMMITS = 6;

/** The paths that an item names, also those that are gone. A folder counts only where it names no file. */
function pathsNamedBy({ facts: { drift } }: Assessment): string[] {
  if (!drift) return [];
  const files = [
    ...drift.named.files,
    ...drift.sources.filter(({ isInVault }) => !isInVault).map(({ path }) => path),
    ...drift.changedNames.map(({ path }) => path),
    ...drift.broken
      .filter(({ status }) => status !== 'missing')
      .flatMap(({ target, moved_to: movedTo }) => [target, movedTo ?? target]),
  ];
  return unique(files.length > 0 ? files : drift.named.folders).filter((path) =>
    /^(?!\.\.\/|\/)[^\n]+$/.test(path),
  );
}

/** The commits to what an item names that it has not seen, newest first. It is null when the item names no code. */
async function readLaterCommits(item: Assessment): Promise<Commit[] | GitFailure | null> {
  const { placement, drift } = item.facts;
  const { repo } = placement;
  const [paths, baseline] = [pathsNamedBy(item), drift?.baseline];
  if (!repo || !baseline || paths.length === 0) return null;
  // Any edit moves the baseline of a note that names no commit, so the day on which it was created says more.
  const { commit, baselineCommit } = item.note.fields;
  const created = commit === null && baselineCommit === null ? createdDate(item.note) : null;
  const range = ['HEAD', ...(created === null && baseline.sha ? [`^${baseline.sha}`] : [])];
  const flags = ['--no-merges', ...(created === null ? [] : [`--max-age=${Math.floor(created / 1000)}`])];
  return orFailure(
    listCommits(repo.git, [...range, '--', ...paths.map((path) => `:(literal)${path}`)], flags),
  );
}

function commitGroups(commits: readonly Commit[] | GitFailure | null): Group[] {
  if (commits === null) return [];
  if (commits instanceof GitFailure)
    return [fixedGroup('', `The commits to what it names are not known: ${inert(commits.message, 200)}.`)];
  if (commits.length === 0)
    return [fixedGroup('', 'No commit has changed what it names since it was written.')];
  const line = ({ sha, time, message }: Commit): string =>
    `- ${shortSha(sha)} ${lightFormat(time, 'yyyy-MM-dd')} "${inert(subjectOf(message), 100)}"`;
  return listGroup(
    ['', `${plural(commits.length, 'commit')} to what it names since it was written:`],
    commits,
    MAX_COMMITS,
    line,
    'git log',
  );
}

function doneGroups({ suggestions, obstacle }: SignsOfDone, reason: string | null): Group[] {
  if (reason !== null) return [fixedGroup('', `**It is probably done:** ${reason}.`)];
  if (obstacle !== null)
    return [fixedGroup('', `Whether it is done already could not be checked: ${inert(obstacle, 200)}.`)];
  const lead = ['', 'Commits that may have done some of it:'];
  return listGroup(
    lead,
    suggestions,
    suggestions.length,
    (one) => `- ${inert(suggestionLine(one), 260)}`,
    'obsx triage',
  );
}

/** The criteria stand apart from the rest of the text, so that a long description cannot crowd them out. */
function textGroups(note: Note): Group[] {
  const criteria = acceptanceCriteria(note).filter(
    ({ parent }, _index, all) => !parent || !all.includes(parent),
  );
  const [starts, ends] = [
    [note.bodyStart, ...criteria.map(({ end }) => end)],
    [...criteria.map(({ start }) => start), note.text.length],
  ];
  const quote = (start: number, end?: number): string[] =>
    quotableLines(note.text.slice(start, end), note.title);
  const rest = starts
    .flatMap((start, index) => quote(start, ends[index]))
    .filter((line) => !/^\W*(?:acceptance criteria|description)\W*$/i.test(line));
  const group = (lead: string, lines: readonly string[]): Group[] =>
    listGroup(
      ['', lead],
      lines,
      Infinity,
      (line) => `> "${line}"`,
      `obsx backlog show ${shellQuote(inert(note.id, MAX_ID_LENGTH))}`,
    );
  return [
    ...group('Its text:', rest),
    ...group(
      'Its criteria:',
      criteria.flatMap(({ start, end }) => quote(start, end)),
    ),
  ];
}

/** All that an agent needs in order to begin an item. Its broken lines are among the warnings. */
export async function chosenItemGroups(
  item: Assessment,
  signs: SignsOfDone | undefined,
  related: readonly Assessment[],
): Promise<Group[]> {
  const { note } = item;
  return [
    fixedGroup(
      '',
      '## Chosen item',
      '',
      noteLine(item),
      ...(note.id === note.path ? [] : [`  It is in ${inert(note.path, 240)}.`]),
    ),
    ...(signs ? doneGroups(signs, await whyProbablyDone(note, signs)) : []),
    ...commitGroups(await readLaterCommits(item)),
    ...textGroups(note),
    ...listGroup(
      ['', 'The notes that it rests on:'],
      related,
      Infinity,
      (one) =>
        factLine(
          one,
          `${statusTag(one.note)}${one.note.id === one.note.path ? '' : `, in ${inert(one.note.path, 240)}`}`,
        ),
      'obsx audit --all',
    ),
  ];
}
