import { getOrAdd, groupBy } from '../../base/collections';
import type { Commit, History } from '../../git/history';
import { mergedPullRequest, subjectOf } from '../../git/messages';
import type { Note } from '../../notes/note';
import { IdMatcher, isClosing } from './id-matcher';
import type { Life } from './lives';

/** What ties a commit to a note, before its files are looked at. */
export interface Clue {
  readonly commit: Commit;
  readonly named: 'subject' | 'body' | null;
  readonly turnedDone: boolean;
  /** Its subject names other items, and not this one. */
  readonly isForOthers: boolean;
}

/** Words that point at an item without doing it. */
const IN_PASSING =
  /\b(?:see(?: also)?|cf\.?|related(?: to)?|relates to|follow[- ]?ups?(?: in| to| for| as)?|todo|fixme|(?:blocked by|blocks|unblocks?)|depends on|prepare for|(?:deferred|left) (?:to|for)|tracked (?:in|as|by))[:( ]+$/;

/** A revert undoes work, and a merge of the default branch into another brings in other people's. */
export function mayHoldWork({ refs, line }: History, commit: Commit): boolean {
  const { message, parents } = commit;
  const subject = subjectOf(message);
  if (/^revert\b/i.test(subject)) return false;
  if (parents.length < 2 || mergedPullRequest(message) !== null) return true;
  const merged = /^merge (?:remote-tracking )?(?:branch )?'?([^\s']+)/i.exec(subject)?.[1];
  if (merged === undefined) return line.includes(commit);
  return merged.replace(/^(?:origin|upstream)\//, '') !== refs.defaultBranch;
}

/** Reads each commit message once, for all the notes. */
export class Clues {
  private readonly naming = new Map<string, Map<Commit, 'subject' | 'body'>>();
  private readonly withIdInSubject = new Set<Commit>();
  private readonly holders: Map<string, Note[]>;

  /** `everyNote` has all that hold an id or once did, so that one item's commits are not taken for another's. */
  constructor(
    private readonly history: History,
    lives: Iterable<Life>,
    everyNote: readonly Note[],
  ) {
    this.holders = groupBy(everyNote, ({ fields }) => fields.id?.toLowerCase() ?? null);
    const matcher = new IdMatcher([...this.holders.keys(), ...[...lives].flatMap(({ ids }) => [...ids])]);
    for (const commit of history.commits.values()) {
      for (const { id, lead, isInSubject } of matcher.find(commit.message)) {
        if (IN_PASSING.test(lead)) continue;
        if (isInSubject) this.withIdInSubject.add(commit);
        else if (this.withIdInSubject.has(commit) && !isClosing(lead)) continue;
        const commits = getOrAdd(this.naming, id, () => new Map<Commit, 'subject' | 'body'>());
        if (!commits.has(commit)) commits.set(commit, isInSubject ? 'subject' : 'body');
      }
    }
  }

  about(note: Note, life: Life): Clue[] {
    const named = new Map<Commit, 'subject' | 'body'>();
    for (const id of life.ids) {
      const isShared = this.isShared(id, note, life);
      for (const [commit, place] of this.naming.get(id) ?? []) {
        if (named.get(commit) !== 'subject' && (!isShared || life.changedBy.has(commit)))
          named.set(commit, place);
      }
    }
    return [...new Set([...named.keys(), ...life.closings])]
      .filter((commit) => this.history.commits.has(commit.sha) && mayHoldWork(this.history, commit))
      .map((commit) => ({
        commit,
        named: named.get(commit) ?? null,
        // A first commit brings in whatever there was.
        turnedDone: life.closings.has(commit) && commit.parents.length > 0,
        isForOthers: !named.has(commit) && this.withIdInSubject.has(commit),
      }));
  }

  private isShared(id: string, note: Note, life: Life): boolean {
    return !!this.holders.get(id)?.some((other) => other !== note && !life.titles.has(other.title));
  }
}
