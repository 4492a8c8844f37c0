import { unique } from '../../base/collections';
import { oneLine, someOf } from '../../base/text';
import type { Obstacle } from '../../repo/git/obstacle';
import type { Note } from '../../document/notes/note';
import { TIME_KEYS } from '../../document/notes/vocabulary';
import type { Reason, State } from './finding';
import type { Diagnostic } from '../../references/diagnostic';
import { isCertain, isStatement } from '../../references/diagnostic';
import { lacksItsRepo } from '../../repo/git/obstacle';
import { shellQuote } from '../../base/shell';

/** How to clear a warning: an operation to run on the note, or a sentence for a person. Each surface words it. */
export type Fix =
  | {
      readonly operation: 'verify' | 'repair' | 'find-evidence' | 'backlog update';
      /** The operation's input besides the note. A text in capitals, such as `SHA`, is for the user to fill in. */
      readonly input: Readonly<Record<string, string | true>>;
    }
  | { readonly manual: string };

/** What a fix is chosen from. */
export interface Diagnosis {
  readonly state: State;
  readonly reasons: readonly Reason[];
  readonly broken: readonly Diagnostic[];
  readonly obstacles: readonly Obstacle[];
  /** The repo that has the note's commit, where that is not the note's own. */
  readonly foundIn?: string;
}

/** `verify` writes these keys anew, so a bad value in one of them does not stand in its way. */
const REWRITTEN_BY_VERIFY: readonly string[] = [
  ...TIME_KEYS,
  'authority_level',
  'source_commit',
  'source_hashes',
];

const CONFLICT_FIXES: Partial<Record<Reason['code'], string>> = {
  merge_markers: 'Resolve the merge, and remove its marker lines.',
  sync_conflict: 'Move what you need from the copy into the original, and delete the copy.',
  duplicate_id: 'Give one of the notes another id, or archive it.',
  conflicts_with: 'Decide which note holds; supersede or archive the other, or remove conflicts_with.',
};

const TIE_FIX: Fix = {
  manual: 'Close it again with the commit that did the work, or say how this commit did it with --because.',
};

/** The ways out when an item's commit is one of another repo. */
export function otherRepoHint(name: string): string {
  return `If the work was done in ${name}, set the item's source_repo with --source-repo ${shellQuote(name)}; if not, give a commit of its own repo.`;
}

const correctField = (field: string): Fix => ({ manual: `Correct ${field} in the note's frontmatter.` });

/** A sentence that names the lines which only a person can mend. */
export function editLines(broken: readonly Diagnostic[]): string {
  const lines = unique(broken.map(({ line }) => String(line)));
  const texts = someOf(unique(broken.map(({ text }) => oneLine(text, 80))));
  return `Edit ${lines.length === 1 ? 'line' : 'lines'} ${someOf(lines, 6)} (${texts}), or keep a mention that is meant.`;
}

/** A sentence that leads to the review of a note's false and reopened blocks. */
function reviewLines({ path }: Note, statements: readonly Diagnostic[]): string {
  const lines = statements.map(({ line }) => String(line));
  const which = `${lines.length === 1 ? 'line' : 'lines'} ${someOf(lines, 6)}`;
  return `Read ${which} against the code again. Run obsx review ${shellQuote(path)} to record what holds.`;
}

/** Verifying is offered only where it would succeed. */
function renewalFix({ reasons, broken: all, obstacles }: Diagnosis): Fix {
  const noRepo = obstacles.find(lacksItsRepo);
  if (noRepo) return { manual: noRepo.hint };
  // Whoever verifies a note has read it, which settles what is only likely.
  const broken = all.filter(isCertain);
  const unrepairable = broken.filter(({ successor }) => successor === undefined);
  if (unrepairable.length > 0) return { manual: editLines(unrepairable) };
  const brokenCodes = new Set<string>(broken.map(({ code }) => code));
  const others = reasons.filter(({ code }) => !brokenCodes.has(code));
  if (others.length === 0 && broken.length > 0) return { operation: 'repair', input: {} };
  for (const reason of others)
    if (reason.code === 'bad_field' && !REWRITTEN_BY_VERIFY.includes(reason.field))
      return correctField(reason.field);
  const hasStaleUpstream = others.some(({ code }) => code === 'upstream_stale');
  return {
    operation: 'verify',
    input: { ...(broken.length > 0 && { repair: true }), ...(hasStaleUpstream && { upstream: true }) },
  };
}

function doubtFix(reason: Reason, { obstacles, foundIn }: Diagnosis): Fix {
  if (reason.code === 'evidence_refuted' && foundIn !== undefined) return { manual: otherRepoHint(foundIn) };
  if (reason.code === 'no_evidence' || reason.code === 'evidence_refuted')
    return { operation: 'find-evidence', input: {} };
  if (obstacles[0]) return { manual: obstacles[0].hint };
  if (reason.code === 'bad_field') return correctField(reason.field);
  if (reason.code === 'evidence_untied') return TIE_FIX;
  if (reason.code === 'evidence_unmerged')
    return { manual: 'Merge its branch, or run git fetch if that has been done.' };
  return { operation: 'backlog update', input: { source_commit: 'SHA' } };
}

/** Null for a note that has no warning to clear. */
export function fixFor(note: Note, diagnosis: Diagnosis): Fix | null {
  const { state, reasons } = diagnosis;
  const [first] = reasons;
  if (!first || state === 'deprecated') return null;
  switch (state) {
    case 'fresh':
      return first.code === 'evidence_untied' ? TIE_FIX : null;
    case 'invalid':
      return {
        manual: note.damage?.line
          ? 'Correct the frontmatter at that line.'
          : 'Make the file a readable Markdown note again.',
      };
    case 'conflicting': {
      const manual = CONFLICT_FIXES[first.code];
      return manual === undefined ? renewalFix(diagnosis) : { manual };
    }
    case 'stale':
      // Its commit is its evidence, which verify never moves.
      if (note.stage === 'done' && reasons.some(({ code }) => code === 'head_moved'))
        return {
          manual:
            'A done note stays stale in strict mode once the code moves: archive it, or audit without strict.',
        };
      return diagnosis.broken.some(isStatement)
        ? { manual: reviewLines(note, diagnosis.broken.filter(isStatement)) }
        : renewalFix(diagnosis);
    case 'unproven':
    case 'unknown':
      return doubtFix(first, diagnosis);
  }
}
