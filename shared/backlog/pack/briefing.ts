import type { Workspace } from '../../engine/workspace';
import type { Change } from '../../vault/vault';
import { findNote } from '../../engine/notes/find';
import { planEnd } from '../sessions/end';
import type { Ended, EndInput } from '../sessions/end';
import type { SessionOutcome } from '../sessions/open-session';
import { planStart } from '../sessions/start';
import type { Started } from '../sessions/start';
import { renderPack } from './pack';
import { packInputs } from './pack-inputs';
import { checkPack, planPack, planSavedPacks } from './saved-pack';
import type { SavedPack } from './saved-pack';
import type { PackInputs } from './pack-inputs';
import type { Note } from '../../document/notes/note';

export interface Pack extends Pick<SavedPack, 'path' | 'inputs_hash'> {
  /** Only for `--check`, which gives no Markdown. */
  readonly state?: SavedPack['state'];
  readonly markdown?: string;
  /** The lines that the budget cut. */
  readonly omitted?: number;
}

/** The saved pack is about the repo that is worked in, and the pack for an item is about that item's repo. */
async function inputsFor(
  workspace: Workspace,
  inputs: PackInputs,
  item: Note | null,
  now: Date,
): Promise<PackInputs> {
  return item && inputs.report.repos.length > 1 ? packInputs(workspace, now, { item }) : inputs;
}

export async function contextPack(
  workspace: Workspace,
  {
    backlog_id: id,
    budget,
    check,
  }: { readonly backlog_id?: string; readonly budget?: number; readonly check?: boolean },
  now: Date,
): Promise<{ data: Pack; plan?: Change[] }> {
  const inputs = await packInputs(workspace, now);
  if (check) return { data: await checkPack(workspace, inputs) };
  const item = id === undefined ? null : await findNote(workspace, id);
  const { text, omitted } = await renderPack(
    workspace,
    await inputsFor(workspace, inputs, item, now),
    { item, budget },
    now,
  );
  const { saved, plan } = await planPack(workspace, inputs, now, budget);
  return { data: { markdown: text, omitted, path: saved.path, inputs_hash: saved.inputs_hash }, plan };
}

export async function startWithPack(
  workspace: Workspace,
  input: { readonly branch?: string; readonly backlog_id?: string },
  now: Date,
): Promise<{ data: Started & { context_pack: string }; plan: Change[] }> {
  const { data, item, plan } = await planStart(workspace, input, now);
  const inputs = await packInputs(workspace, now);
  const { text } = await renderPack(workspace, await inputsFor(workspace, inputs, item, now), { item }, now);
  return {
    data: { ...data, context_pack: text },
    plan: [...(await planPack(workspace, inputs, now)).plan, ...plan],
  };
}

export async function endWithPacks(
  workspace: Workspace,
  input: EndInput,
  now: Date,
): Promise<SessionOutcome<Ended>> {
  const { ended, ...outcome } = await planEnd(workspace, input, now);
  return ended
    ? { ...outcome, plan: [...(await planSavedPacks(workspace, ended, now)), ...outcome.plan] }
    : outcome;
}
