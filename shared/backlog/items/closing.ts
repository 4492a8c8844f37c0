import type { Workspace } from '../../engine/workspace';
import { GuardError } from '../../base/errors';
import { planBranchRecord } from '../evidence/branch-record';
import { BECAUSE_KEY, BRANCH_KEY, PATCH_ID_KEY } from '../evidence/keys';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Patch } from '../../document/notes/edit';
import type { Note } from '../../document/notes/note';
import {
  becauseFor,
  claimsDone,
  mayBeOtherWork,
  newlyCompletes,
  passGate,
  refusalHint,
} from '../writing/completion';
import type { Offer, Ruling } from '../writing/completion';

export interface Closing {
  readonly patch: Patch;
  readonly warnings: readonly string[];
}

/** Removes those of some keys that the note has. */
function without(note: Note, keys: readonly string[]): Patch {
  return Object.fromEntries(keys.filter((key) => note.properties.has(key)).map((key) => [key, null]));
}

/** The record is the gate's own only with its patch id. People also keep a `source_branch` by hand. */
function withoutBranchRecord(note: Note): Patch {
  return note.properties.has(PATCH_ID_KEY) ? without(note, [BRANCH_KEY, PATCH_ID_KEY]) : {};
}

/** Stores the commit as it landed. For one that a squash or a rebase may yet replace, it records how to find it. */
async function planCommitKeys({ note, facts }: Ruling, isCommitGiven: boolean): Promise<Closing> {
  const { repo, sha } = facts.placement;
  const trace = facts.proof.commit;
  const stored = isCommitGiven && trace?.kind === 'landed' ? trace.sha : sha;
  const isRecordable = trace?.kind === 'unmerged' || trace?.kind === 'landed' || trace?.kind === 'unchecked';
  const replaced =
    isCommitGiven && stored !== null ? { ...withoutBranchRecord(note), source_commit: stored } : {};
  if (!repo || stored === null || !isRecordable) return { patch: replaced, warnings: [] };
  const record = await orFailure(planBranchRecord(repo, stored));
  if (!(record instanceof GitFailure)) return { patch: { ...replaced, ...record }, warnings: [] };
  const warning = `the commit's patch id was not recorded, so a squash or a rebase may lose it: ${record.message}`;
  return { patch: replaced, warnings: [warning] };
}

/**
 * Puts an edit that completes an item to the gate, and gives what must be written with it. It throws the
 * gate's refusal. `edited` is the note with all of the edit but `because`.
 */
export async function planClosing(
  workspace: Workspace,
  note: Note,
  edited: Note,
  offer: Offer,
): Promise<Closing> {
  if (!claimsDone(workspace, edited)) {
    if (offer.because?.trim()) {
      const hint = 'Give it together with --status done and the commit or PR.';
      throw new GuardError('UsageError', '--because is for an item that is being closed', hint);
    }
    const isReopened = claimsDone(workspace, note) && edited.stage === 'open';
    return {
      patch: isReopened ? { ...without(note, [BECAUSE_KEY]), ...withoutBranchRecord(note) } : {},
      warnings: [],
    };
  }
  const isAsked = [offer.status, offer.source_commit, offer.because].some((value) => value !== undefined);
  if (!isAsked && !newlyCompletes(workspace, note, edited)) return { patch: {}, warnings: [] };

  const because = becauseFor(note, edited.fields.commit, edited.fields.pr, offer.because);
  const properties = new Map([...edited.properties, [BECAUSE_KEY, because]]);
  const isCommitGiven = !!offer.source_commit;
  const ruling = await passGate(workspace, { ...edited, properties }, isCommitGiven);
  const commitKeys = await planCommitKeys(ruling, isCommitGiven);
  const warnings = [...ruling.warnings, ...commitKeys.warnings];
  if (mayBeOtherWork(ruling.verdict)) warnings[0] += `. ${await refusalHint(workspace, ruling)}`;
  if (edited.fields.authority === 'stale_needs_review')
    warnings.push('it is still labelled stale_needs_review; obsx verify clears that');
  const attestation = because === null ? without(note, [BECAUSE_KEY]) : { [BECAUSE_KEY]: because };
  return { patch: { ...commitKeys.patch, ...attestation }, warnings };
}
