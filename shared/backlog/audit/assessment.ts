import type { Note } from '../../document/notes/note';
import type { Assessed } from '../state/state';
import type { GatheredFacts } from './facts';

/** A note with what was found out about it, and what the rules made of that. */
export interface Assessment extends Assessed {
  readonly note: Note;
  readonly facts: GatheredFacts;
}
