import { judgeNotes } from '../../audit/judge';
import type { Assessment } from '../../audit/assessment';
import type { Workspace } from '../../audit/workspace';
import type { Change } from '../../vault/vault';
import { findNotes } from '../common/find-note';
import { changeOf, editedText, whyNotEditable } from '../common/note-change';
import { sourceError, sourcesPatch } from '../common/pinning';

export interface Hashed {
  readonly pinned: { readonly id: string; readonly path: string; readonly sources: string[] }[];
  readonly warnings: string[];
}

/** Without `force`, a source is pinned as it was at the baseline, so that backfilling hides no drift. */
function newPins(
  { note, facts: { drift } }: Assessment,
  force: boolean,
  warn: (message: string) => void,
): Map<string, string> {
  const pins = new Map<string, string>();
  for (const { typed, hasHistory, isPinned, oldHash, newHash, status } of drift?.sources ?? []) {
    if (isPinned && !force) continue;
    const hasNoHistory = status === 'unchecked' && !hasHistory;
    const hash = force || hasNoHistory ? newHash : oldHash;
    if (hash === null)
      warn(`${typed} was not pinned: ${force ? 'it is gone' : 'git cannot say what it was'}`);
    else if (hash !== note.fields.pins.get(typed)) pins.set(typed, hash);
  }
  return pins;
}

export async function planHashSources(
  workspace: Workspace,
  { ids = [], force = false }: { readonly ids?: readonly string[]; readonly force?: boolean },
  now: Date,
): Promise<{ data: Hashed; plan: Change[] }> {
  const named = ids.length > 0 ? await findNotes(workspace, ids) : undefined;
  const data: Hashed = { pinned: [], warnings: [] };
  const plan: Change[] = [];
  for (const assessment of (await judgeNotes(workspace, now, named)).assessments) {
    const { note, facts, finding } = assessment;
    const warn = (message: string): void => void data.warnings.push(`${note.id}: ${message}`);
    if (
      !named &&
      (note.stage !== 'open' || finding.state === 'deprecated' || note.fields.sources.length === 0)
    )
      continue;
    for (const { fault } of facts.drift?.badEntries ?? []) {
      if (named) throw sourceError(note, fault);
      warn(fault);
    }
    const obstacle =
      whyNotEditable(assessment) ?? (facts.drift?.sources.length ? null : facts.drift?.obstacle?.message);
    if (obstacle) warn(obstacle);
    const pins = obstacle ? new Map<string, string>() : newPins(assessment, force, warn);
    if (pins.size === 0) continue;
    plan.push(...changeOf(note, editedText(assessment, sourcesPatch(note, { pins }))));
    data.pinned.push({ id: note.id, path: note.path, sources: [...pins.keys()] });
  }
  return { data, plan };
}
