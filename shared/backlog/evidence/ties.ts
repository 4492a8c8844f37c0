import { unique } from '../../base/collections';
import { mapPaced } from '../../base/pace';
import { hasLanded, withMergedCommits } from '../../repo/git/containment';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Commit, History } from '../../repo/git/history';
import { subjectOf } from '../../repo/git/messages';
import type { Obstacle } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';
import { DAY } from '../../document/notes/dates';
import { property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { isWeakerThan, predatesItem, saysFiling, TIES, tieOf } from '../state/tie';
import type { Tie } from '../state/tie';
import { branchRecordOf } from './branch-record';
import { readChangedNames } from './changed-names';
import { Connections, isSweeping } from './connections';
import { repoOfNotes } from './context';
import type { VaultContext } from './context';
import { itemDates } from './item-dates';
import { itemId } from './item-ids';
import { BECAUSE_KEY } from './keys';
import { ItemNaming } from './naming';
import { readNoteHistories } from './note-history';

/** A commit that is given as the evidence for an item. */
export interface OfferedCommit {
  readonly note: Note;
  /** The commit as it landed, or as it stands on its branch. */
  readonly commit: Commit;
  /** The commit as it was before a rebase or a squash, where the repo still has that. */
  readonly original?: Commit;
  /** After a squash or a rebase: whether the completion came into the default branch in this commit, or beside it. */
  readonly arrival?: 'in' | 'beside' | null;
}

export interface CommitTie {
  readonly tie: Tie;
  /** It neither names the item nor is attested, and is more than a day older than the item. */
  readonly predatesItem: boolean;
  readonly isForOtherItems: boolean;
  /** Why it is not known whether the commit turned the note done. */
  readonly obstacle: Obstacle | null;
}

const NAMED: CommitTie = { tie: 'names_id', predatesItem: false, isForOtherItems: false, obstacle: null };

const strongest = (ties: readonly Tie[]): Tie => TIES.find((tie) => ties.includes(tie)) ?? 'none';

/** Work that came into the default branch with the item's completion turned it done there, however it was merged. */
function withArrival(tie: Tie, arrival: OfferedCommit['arrival'], isForOtherItems: boolean): Tie {
  const turnedDone =
    arrival === 'in'
      ? tie !== 'names_id'
      : arrival === 'beside' && isWeakerThan(tie, 'title') && !isForOtherItems;
  return turnedDone ? 'turned_done' : tie;
}

/** The offers whose commit changes a line with a name that the note quotes. This needs patches, so it is asked last. */
async function thoseChangingNames(
  repo: Repo,
  offers: readonly OfferedCommit[],
  connections: Connections,
): Promise<Set<OfferedCommit>> {
  const names = new Map(offers.map((offer) => [offer, connections.namedCode(offer.note).names()]));
  const namesOf = (offer: OfferedCommit): readonly string[] => names.get(offer) ?? [];
  const quoting = offers.filter(
    (offer) => namesOf(offer).length > 0 && !isSweeping(connections.filesOf(offer.commit).code.length, 0),
  );
  const commits = unique(quoting.map(({ commit }) => commit));
  const changed = await orFailure(readChangedNames(repo, commits, new Set(quoting.flatMap(namesOf))));
  // A partial clone lacks the lines. The other ties still hold there.
  if (changed instanceof GitFailure) return new Set();
  return new Set(
    quoting.filter((offer) => namesOf(offer).some((name) => changed.get(offer.commit.sha)?.has(name))),
  );
}

/** For commits whose subject does not settle it. The notes are followed back only as far as the oldest of these. */
async function readByHistory(
  context: VaultContext,
  repo: Repo,
  history: History,
  offers: readonly OfferedCommit[],
): Promise<Map<OfferedCommit, CommitTie>> {
  // A merge stands for the commits of its branch, and a squash for the commit that was given.
  const partsOf = new Map(
    offers.map((offer) => [
      offer,
      [...withMergedCommits(history, offer.commit), offer.original ?? []].flat(),
    ]),
  );
  const commits = unique([...partsOf.values()].flat());
  const notes = unique(offers.map(({ note }) => note));
  const since = commits.reduce((oldest, { time }) => Math.min(oldest, time), Infinity) - DAY;
  const histories = await readNoteHistories(context, repoOfNotes(context, repo), notes, { since });
  const connections = await Connections.read(context, repo, notes, commits, histories);

  const isAttested = ({ note }: OfferedCommit): boolean => property(note, BECAUSE_KEY) !== null;
  const isLanded = (commit: Commit): boolean => hasLanded(history, commit);
  // After a plain merge of the branch on which the item was closed, the work stands beside the completion.
  const wasMerged = ({ note, commit }: OfferedCommit): boolean =>
    !!branchRecordOf(note)?.branch && isLanded(commit) && histories.of(note).claims.some(isLanded);
  const tied = await mapPaced(
    offers,
    'Weighing commits',
    context.pace,
    (offer): { offer: OfferedCommit; tie: Tie; isForOtherItems: boolean } => {
      const parts = (partsOf.get(offer) ?? []).map((part) => connections.between(offer.note, part));
      const tie = strongest(parts.map((connection) => tieOf(connection, isAttested(offer))));
      const isForOtherItems = !!parts[0]?.isForOtherItems;
      const arrival = offer.arrival ?? (wasMerged(offer) ? 'beside' : null);
      return { offer, tie: withArrival(tie, arrival, isForOtherItems), isForOtherItems };
    },
  );
  const weak = tied.filter(({ tie }) => isWeakerThan(tie, 'touches_named')).map(({ offer }) => offer);
  const changingNames = await thoseChangingNames(repo, weak, connections);
  return new Map(
    tied.map(({ offer, tie, isForOtherItems }) => [
      offer,
      {
        tie: changingNames.has(offer) ? 'touches_named' : tie,
        predatesItem:
          tie !== 'names_id' &&
          offer.arrival !== 'in' &&
          !isAttested(offer) &&
          predatesItem(offer.commit.time, itemDates(offer.note, histories.of(offer.note))),
        isForOtherItems,
        obstacle: histories.of(offer.note).changedBy.has(offer.commit.sha) ? histories.obstacle : null,
      },
    ]),
  );
}

/** Ties each commit to its item, in a fixed handful of git processes; in none, when the subjects name the items. */
export async function readTies(
  context: VaultContext,
  repo: Repo,
  history: History,
  offers: readonly OfferedCommit[],
): Promise<Map<OfferedCommit, CommitTie>> {
  const naming = new ItemNaming(offers.map(({ note }) => itemId(note)));
  const isPlainlyNamed = ({ note, commit }: OfferedCommit): boolean =>
    naming.namedBy(commit).places.get(itemId(note)) === 'subject' && !saysFiling(subjectOf(commit.message));
  const areNamed = await mapPaced(offers, 'Weighing commits', context.pace, isPlainlyNamed);
  const others = offers.filter((_offer, index) => !areNamed[index]);
  const ties = others.length > 0 ? await readByHistory(context, repo, history, others) : null;
  return new Map(offers.map((offer) => [offer, ties?.get(offer) ?? NAMED]));
}
