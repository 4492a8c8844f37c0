import { judgeNotes } from '../audit/judge';
import type { Assessment } from '../audit/assessment';
import { repoOfSource } from '../../engine/placement';
import type { Workspace } from '../../engine/workspace';
import { Locator } from '../../repo/code/locate';
import { isBad } from '../../repo/code/source-check';
import type { SourceResult } from '../../references/drift';
import type { Change } from '../../vault/vault';
import { findNotes } from '../../engine/notes/find';
import { editedText, whyNotEditable } from '../writing/note-change';
import { sourceError, sourcesPatch } from '../writing/pinning';
import { OldFolders } from './old-folders';
import { changeOf } from '../../engine/writable';

export interface Hashed {
  readonly pinned: { readonly id: string; readonly path: string; readonly sources: string[] }[];
  readonly warnings: string[];
}

/** Without `force`, a source is pinned as it was at the baseline, so that adding the pin does not hide a change. */
async function newPins(
  { note, facts: { drift, placement } }: Assessment,
  { force, locator, oldFolders }: { force: boolean; locator: Locator; oldFolders: OldFolders },
  warn: (message: string) => void,
): Promise<Map<string, string>> {
  const hashAtBaseline = async ({
    typed,
    oldHash,
    status,
    baseline,
  }: SourceResult): Promise<string | null> => {
    if (oldHash !== null || !baseline || status === 'unchecked') return oldHash;
    const source = await locator.locate(typed, repoOfSource(placement, typed), note.path);
    return source && !isBad(source) ? oldFolders.hashAt(note, source, baseline.sha) : null;
  };
  const pins = new Map<string, string>();
  for (const result of drift?.sources ?? []) {
    const { typed, hasHistory, isPinned, newHash, status } = result;
    if (isPinned && !force) continue;
    const hasNoHistory = status === 'unchecked' && !hasHistory;
    const hash = force || hasNoHistory ? newHash : await hashAtBaseline(result);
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
  const pinning = { force, locator: new Locator(workspace), oldFolders: new OldFolders() };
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
    const pins = obstacle ? new Map<string, string>() : await newPins(assessment, pinning, warn);
    if (pins.size === 0) continue;
    plan.push(...changeOf(note, editedText(assessment, sourcesPatch(note, { pins }))));
    data.pinned.push({ id: note.id, path: note.path, sources: [...pins.keys()] });
  }
  return { data, plan };
}
