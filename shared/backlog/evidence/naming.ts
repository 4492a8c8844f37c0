import { getOrAdd } from '../../base/collections';
import type { Commit } from '../../repo/git/history';
import { subjectOf } from '../../repo/git/messages';
import type { NamePlace } from '../state/tie';
import { IdMatcher, isClosing } from './id-matcher';
import { isPartOf, otherSpellings, prefixOf } from './item-ids';

/** The items that one commit message names. */
export interface NamedItems {
  /** By id, in lower case. */
  readonly places: ReadonlyMap<string, NamePlace>;
  readonly hasIdInSubject: boolean;
}

/** Words that point at an item without doing it. */
const IN_PASSING =
  /\b(?:see(?: also)?|cf\.?|related(?: to)?|relates to|follow[- ]?ups?(?: in| to| for| as)?|todo|fixme|(?:blocked by|blocks|unblocks?)|depends on|prepare for|(?:deferred|left) (?:to|for)|tracked (?:in|as|by))[:( ]+$/;
const BEST_FIRST: readonly NamePlace[] = ['subject', 'closing', 'body'];

export function bestPlace(places: readonly (NamePlace | undefined)[]): NamePlace | null {
  return BEST_FIRST.find((place) => places.includes(place)) ?? null;
}

/** Finds the items that commit messages name. Each message is read once, however many items there are. */
export class ItemNaming {
  private readonly idsBySpelling = new Map<string, string[]>();
  private readonly prefixes = new Set<string | null>();
  private readonly matcher: IdMatcher;
  private readonly byCommit = new Map<Commit, NamedItems>();

  /** The ids are in lower case. */
  constructor(ids: Iterable<string>) {
    const known = new Set(ids);
    for (const id of known) {
      this.prefixes.add(prefixOf(id));
      this.idsBySpelling.set(id, [id]);
      for (const spelling of otherSpellings(id))
        if (!known.has(spelling)) getOrAdd(this.idsBySpelling, spelling, () => []).push(id);
    }
    this.matcher = new IdMatcher(this.idsBySpelling.keys());
  }

  namedBy(commit: Commit): NamedItems {
    return getOrAdd(this.byCommit, commit, () => this.read(commit.message));
  }

  private read(message: string): NamedItems {
    const mentions = this.matcher.find(message).filter(({ lead }) => !IN_PASSING.test(lead));
    const inSubject = [
      ...mentions.flatMap(({ id, isInSubject }) => (isInSubject ? id : [])),
      ...this.idsLikeKnown(message),
    ];
    const places = new Map<string, NamePlace>();
    for (const { id: spelling, lead, isInSubject } of mentions) {
      const place = isInSubject ? 'subject' : isClosing(lead) ? 'closing' : 'body';
      // The body of one item's commit speaks of other items without doing them, unless they are its parts.
      if (place === 'body' && inSubject.length > 0 && !inSubject.some((id) => isPartOf(spelling, id)))
        continue;
      for (const id of this.idsBySpelling.get(spelling) ?? [])
        places.set(id, bestPlace([place, places.get(id)]) ?? place);
    }
    return { places, hasIdInSubject: inSubject.length > 0 };
  }

  /** The ids in the subject that start as known ones do, such as `task-9` when only `task-1` was given. */
  private idsLikeKnown(message: string): string[] {
    const subject = subjectOf(message).slice(0, 500).toLowerCase();
    return [...subject.matchAll(/(?<![\p{L}-])(\p{L}[\p{L}-]*)-\d+(?:\.\d+)*/gu)]
      .filter(
        ({ 1: prefix = '', index }) => this.prefixes.has(prefix) && !IN_PASSING.test(subject.slice(0, index)),
      )
      .map(([id]) => id);
  }
}
