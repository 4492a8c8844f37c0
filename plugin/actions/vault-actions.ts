import { countByState } from '../../shared/backlog/state/finding';
import { summaryLine } from '../../shared/backlog/state/wording';
import { operations } from '../../shared/commands';
import { PreviewDialog } from '../dialogs/preview';
import type { BulkWrite } from '../dialogs/preview';
import { SettingsDialog } from '../dialogs/settings';
import { SetupDialog } from '../dialogs/setup';
import type { Guard } from '../engine/guard';
import { newlyBroken } from '../engine/urgency';
import type { Action } from '../ui/elements';
import { notify } from '../ui/notices';
import { acknowledgeAll, unacknowledge } from './acknowledge';
import { action } from './action';
import { findEvidence, triage, verifyUnchanged } from './bulk-writes';
import { newItem } from './new-item';
import { previewRepairs } from './repairs';
import { checkpointSession, endSession, startSession } from './sessions';
import { isRepairable } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';

async function audit(guard: Guard): Promise<void> {
  await guard.refreshAll();
  if (guard.failure) throw guard.failure;
  if (guard.report) notify(summaryLine(countByState(guard.report), guard.report.stale));
}

async function copyPack(guard: Guard): Promise<void> {
  const { markdown = '' } = await guard.ask(operations.contextPack, {});
  await activeWindow.navigator.clipboard.writeText(markdown);
  notify('The context pack is copied');
}

async function savePack(guard: Guard): Promise<void> {
  const { path, changes, undo } = await guard.write(operations.contextPack, {});
  if (changes?.length) notify(`The context pack is saved in ${path}`, { undo });
  else
    notify(
      guard.report?.checked === 0
        ? 'There are no notes to make a context pack from'
        : `${path} is up to date`,
    );
}

function wrongLines({ overview }: Guard): Diagnostic[] {
  return overview?.groups.wrong.flatMap((finding) => newlyBroken(finding, 'wrong')) ?? [];
}

function repairAll(guard: Guard): BulkWrite {
  return previewRepairs('Repair all', wrongLines(guard));
}

const preview =
  (bulk: (guard: Guard) => BulkWrite) =>
  (guard: Guard): void =>
    new PreviewDialog(guard, bulk(guard)).open();

/** What can be done to the vault as a whole, by the id of its command: the label, the icon and the work. */
const VAULT_ACTIONS = {
  audit: ['Audit now', 'refresh-cw', audit],
  'new-item': ['New item', 'plus', newItem],
  'repair-all': ['Repair all', 'wrench', preview(repairAll)],
  'acknowledge-all': ['Acknowledge all warnings', 'bell-off', acknowledgeAll],
  unacknowledge: ['Bring back acknowledged warnings', 'bell', unacknowledge],
  'set-up': ['Propose settings', 'wand-sparkles', (guard) => new SetupDialog(guard).open()],
  'verify-unchanged': ['Verify unchanged notes', 'check-check', preview(verifyUnchanged)],
  'find-evidence': ['Find evidence', 'file-search', preview(findEvidence)],
  triage: ['Triage idle items', 'list-checks', preview(triage)],
  'copy-pack': ['Copy context pack', 'clipboard-copy', copyPack],
  'save-pack': ['Save context pack', 'save', savePack],
  'start-session': ['Start session', 'play', startSession],
  checkpoint: ['Checkpoint session', 'flag', checkpointSession],
  'end-session': ['End session', 'square', endSession],
  settings: ['Open settings', 'settings', (guard) => new SettingsDialog(guard).open()],
} as const satisfies Record<string, readonly [string, string, (guard: Guard) => Promise<void> | void]>;

export type VaultActionId = keyof typeof VAULT_ACTIONS;

export const VAULT_ACTION_IDS = Object.keys(VAULT_ACTIONS) as VaultActionId[];

export function vaultAction(guard: Guard, id: VaultActionId): Action {
  const [label, icon, run] = VAULT_ACTIONS[id];
  return action(guard, label, icon, () => run(guard));
}

export function isAvailable(guard: Guard, id: VaultActionId): boolean {
  if (id === 'checkpoint' || id === 'end-session') return !!guard.overview?.sessions.length;
  if (id === 'repair-all') return wrongLines(guard).some(isRepairable);
  return id !== 'unacknowledge' || !!guard.overview?.groups.acknowledged.length;
}
