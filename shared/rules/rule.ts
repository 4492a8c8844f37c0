import type { Passage } from '../document/markdown/passage';
import type { Span } from '../document/markdown/span';
import type { Citation, Outcomes } from '../references/outcome';
import type { Reference } from '../references/reference';
import type { Present, RepoView } from '../references/repo-view';
import type { Surroundings } from '../references/subject';
import type { SignalId } from '../signals/table';

/** A reference as a rule finds it. Its offsets count from the start of the passage. */
export type Token = Span & Pick<Reference, 'target'> & Partial<Omit<Reference, 'text' | 'kind'>>;

/** What the references of some notes are held against. Without a repo, or when git fails, there is only the disk. */
export interface Scene {
  readonly surroundings: Surroundings;
  readonly view: RepoView | null;
  readonly present: Present | null;
}

/** What is left of a rule's work, to be done once every rule has had its turn. So rules can share one search of history. */
export type LaterStep = () => Promise<void>;

/** One kind of reference: how it is found in a text, and how it is held against a repo. */
export interface Rule {
  /** It must depend on nothing but the passage, since its answer is cached by the note's text and dialect. */
  readonly find?: (passage: Passage) => readonly Token[];
  /** For a kind that follows from another reference and its sentence. `before` is the sentence up to that reference. */
  readonly derive?: (
    from: Omit<Reference, 'text'>,
    sentence: () => { readonly whole: string; readonly before: string },
  ) => readonly Partial<Reference>[];
  /** The signals of wording that say nothing about this kind. */
  readonly disregards?: readonly SignalId[];
  /** It asks history about declarations. Such rules share one search, which runs beside the other rules. */
  readonly searchesDeclarations?: true;
  /** Records an outcome for each citation. One that is left without, as when git fails, is `unchecked`. */
  readonly resolve: (
    citations: readonly Citation[],
    scene: Scene,
    outcomes: Outcomes,
  ) => Promise<LaterStep | void> | null;
}
