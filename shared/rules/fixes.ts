import type { Obstacle } from '../git/obstacle';
import type { Note } from '../notes/note';
import type { Reason, State } from './finding';

/** Spells a writing command about one note, such as `verify` with `--upstream`. */
export type Command = (verb: string, note: Note, flags?: string) => string;

function conflictFix(note: Note, reason: Reason, command: Command): string {
  switch (reason.code) {
    case 'merge_markers':
      return 'Resolve the merge, and remove its marker lines.';
    case 'sync_conflict':
      return 'Move what you need from the copy into the original, and delete the copy.';
    case 'duplicate_id':
      return 'Give one of the notes another id, or archive it.';
    case 'conflicts_with':
      return 'Decide which note holds; supersede or archive the other, or remove conflicts_with.';
    default:
      return command('verify', note);
  }
}

function doubtFix(note: Note, reason: Reason, command: Command): string {
  if (reason.code === 'bad_field') return `Correct ${reason.field} in the note's frontmatter.`;
  if (reason.code === 'evidence_unmerged') return 'Merge its branch, or run git fetch if that has been done.';
  return command('backlog update', note, '--source-commit SHA');
}

/** How to clear a note's warning: a command where one can, else a sentence. */
export function fixFor(
  note: Note,
  state: State,
  reasons: readonly Reason[],
  obstacles: readonly Obstacle[],
  command: Command,
): string | null {
  const [first] = reasons;
  if (!first || state === 'fresh' || state === 'deprecated') return null;
  switch (state) {
    case 'invalid':
      return note.damage?.line
        ? 'Correct the frontmatter at that line.'
        : 'Make the file a readable Markdown note again.';
    case 'conflicting':
      return conflictFix(note, first, command);
    case 'stale':
      // Its commit is its evidence, which verify never moves.
      if (note.stage === 'done' && reasons.some(({ code }) => code === 'head_moved'))
        return 'A done note stays stale in strict mode once the code moves: archive it, or audit without strict.';
      return command(
        'verify',
        note,
        reasons.some(({ code }) => code === 'upstream_stale') ? '--upstream' : '',
      );
    case 'unproven':
    case 'unknown':
      if (first.code === 'no_evidence' || first.code === 'evidence_refuted')
        return command('find-evidence', note);
      return obstacles[0]?.hint ?? doubtFix(note, first, command);
  }
}
