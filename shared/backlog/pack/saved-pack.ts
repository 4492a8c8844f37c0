import { sha256 } from '../../base/sha256';
import { plainText } from '../../base/text';
import type { Workspace } from '../../engine/workspace';
import type { Mapping } from '../../repo/git/repos';
import { newNoteText } from '../../document/notes/edit';
import { property } from '../../document/notes/note';
import type { Session } from '../../document/notes/session';
import type { Change } from '../../vault/vault';
import { wasIdle } from '../sessions/outcome';
import { renderPack } from './pack';
import { inputsHash, packInputs } from './pack-inputs';
import type { PackInputs } from './pack-inputs';

export interface SavedPack {
  readonly state: 'fresh' | 'stale' | 'missing' | 'built_in_only';
  readonly path: string;
  /** What the saved pack's `inputs_hash` is, or should be. */
  readonly inputs_hash: string;
}

function pathOf(only: readonly Mapping[]): string {
  const name = only.map((repo) => repo.name.replace(/[^\p{L}\p{N}_.-]+|^\.+/gu, '-')).join('+');
  return `context/packs/${name.slice(0, 120) || 'all'}.md`;
}

/** A pack that was cut off, edited or merged no longer has the hash of its own text. */
function textHash(markdown: string): string {
  return sha256(plainText(markdown).trim());
}

async function readPack(
  { vault, notes, pace }: Workspace,
  inputs: PackInputs,
): Promise<{ saved: SavedPack; text: string | null }> {
  const [path, hash] = [pathOf(inputs.only), await inputsHash(inputs, pace)];
  const text = await vault.read(path).catch(() => '');
  const note = text === null ? null : notes.parse(path, text);
  const isFresh =
    note &&
    property(note, 'inputs_hash') === hash &&
    property(note, 'text_hash') === textHash(note.text.slice(note.bodyStart));
  const state =
    inputs.report.checked === 0 ? 'built_in_only' : isFresh ? 'fresh' : note ? 'stale' : 'missing';
  return { saved: { state, path, inputs_hash: hash }, text };
}

export async function checkPack(workspace: Workspace, inputs: PackInputs): Promise<SavedPack> {
  return (await readPack(workspace, inputs)).saved;
}

/** Saves the pack unless the saved one is fresh. It outlives a session, so it has no chosen item. */
export async function planPack(
  workspace: Workspace,
  inputs: PackInputs,
  now: Date,
  budget?: number,
): Promise<{ saved: SavedPack; plan: Change[] }> {
  const { saved, text: before } = await readPack(workspace, inputs);
  if (saved.state === 'fresh' || saved.state === 'built_in_only') return { saved, plan: [] };
  const { text } = await renderPack(workspace, inputs, { budget }, now);
  const after = newNoteText(
    { type: 'context-pack', inputs_hash: saved.inputs_hash, text_hash: textHash(text) },
    text,
  );
  return { saved, plan: [{ path: saved.path, before, after }] };
}

/**
 * Renews the saved packs that tell of a session which has just ended, so that none goes on offering the work that
 * it finished. It saves no pack that was not there.
 */
export async function planSavedPacks(workspace: Workspace, ended: Session, now: Date): Promise<Change[]> {
  if (wasIdle(ended)) return [];
  const repos = ended.repos.map((name) => workspace.repos.workedIn(name));
  const choices = new Map([[], repos, ...repos.map((repo) => [repo])].map((only) => [pathOf(only), only]));
  const changes: Change[] = [];
  for (const [path, only] of choices) {
    if ((await workspace.vault.modified(path)) === null) continue;
    changes.push(...(await planPack(workspace, await packInputs(workspace, now, { only, ended }), now)).plan);
  }
  return changes;
}
