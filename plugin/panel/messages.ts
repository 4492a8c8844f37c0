import type { Report, State, Warning } from '../../shared/backlog/state/finding';
import { someOf } from '../../shared/base/text';
import { groupBy } from '../../shared/base/collections';
import { action } from '../actions/action';
import { settingsCopyActions } from '../actions/settings-copy';
import { vaultAction } from '../actions/vault-actions';
import type { VaultActionId } from '../actions/vault-actions';
import { loadFromDevice, saveOnDevice } from '../engine/device-storage';
import type { Guard } from '../engine/guard';
import { drawButton, drawIcon, drawText, STATE_ICONS } from '../ui/elements';
import type { Action } from '../ui/elements';
import { describeFailure, remedyForWarning } from '../ui/remedies';
import { warningCount } from '../ui/wording';

/** Something about the whole vault, and what to do next. */
export interface Message {
  readonly state: State;
  readonly icon: string;
  readonly title: string;
  readonly text: string;
  readonly actions: readonly Action[];
}

const TITLES: Readonly<Record<Warning['code'], string>> = {
  no_notes: 'No backlog yet',
  empty_include: 'A pattern matches no notes',
  no_repo: 'No repo yet',
  repo_unavailable: 'A repo cannot be reached',
  git_unavailable: 'Git is unavailable',
  shallow_clone: 'Some history is missing',
  too_long: 'A note is too long to check',
  empty_note: 'A note is empty',
  review_unreadable: 'Some stored verdicts cannot be used',
};

/** The causes that are mended outside the settings. */
const MENDED_ELSEWHERE: readonly Warning['cause'][] = [
  'git_timed_out',
  'git_failed',
  'repo_untrusted',
  'which_repo',
  'shallow_clone',
  'partial_clone',
  'unpinned_source',
];

function actionsOf(guard: Guard, ...ids: VaultActionId[]): Action[] {
  return ids.map((id) => vaultAction(guard, id));
}

/** One message for the warnings that share a remedy. */
function aboutWarnings(guard: Guard, warnings: readonly Warning[]): Message[] {
  return [...groupBy(warnings, remedyForWarning)].flatMap(([remedy, [first, ...others]]) => {
    if (!first) return [];
    const causes = someOf([first, ...others].map(({ message }) => message));
    return {
      state: 'unknown',
      icon: first.code === 'empty_include' ? 'folder-search' : 'git-branch',
      title: first.cause === 'unpinned_source' ? 'A source has no pin' : TITLES[first.code],
      text: `${remedy}\nCause: ${causes}.`,
      actions: actionsOf(guard, MENDED_ELSEWHERE.includes(first.cause) ? 'audit' : 'settings'),
    };
  });
}

function aboutSettingsCopy(guard: Guard): Message[] {
  const { state } = guard.settingsCopy;
  if (state === 'same') return [];
  const words = {
    missing: {
      title: 'The settings are missing on this device',
      text: 'Obsidian Sync does not carry the `.obsx` folder, so the defaults are in use here. A copy of your settings has been synced.',
    },
    differs: {
      title: 'Another device has other settings',
      text: 'Obsidian Sync does not carry the `.obsx` folder. The synced copy of the settings differs from those in use here.',
    },
  }[state];
  return [{ state: 'conflicting', icon: 'cloud-off', ...words, actions: settingsCopyActions(guard) }];
}

/** The first run, until settings are saved or the offer is declined. */
function aboutSetup(guard: Guard): Message | null {
  if (guard.overview?.hasSettingsFile || loadFromDevice(guard.app, 'setup-answered') !== null) return null;
  const decline = action(guard, 'Not now', 'x', () => {
    saveOnDevice(guard.app, 'setup-answered', 'yes');
    return guard.refresh();
  });
  return {
    state: 'unknown',
    icon: 'wand-sparkles',
    title: 'This vault has no settings yet',
    text: 'Freshness Guard can find your tasks and documents, and the repos that they are about. If you have set it up on another device, turn on the sync of community plugins instead.',
    actions: [vaultAction(guard, 'set-up'), decline],
  };
}

function aboutReport(guard: Guard, report: Report): Message[] {
  if (report.checked === 0) {
    const globs = report.include.map((glob) => `\`${glob}\``).join(' or ') || 'an empty list of patterns';
    const text = `No note matches ${globs}. Add a first item, or choose other notes to audit in the settings.`;
    const actions = actionsOf(guard, 'new-item', 'settings');
    return [{ state: 'unknown', icon: 'inbox', title: TITLES.no_notes, text, actions }];
  }
  if (report.warnings.length > 0 || warningCount(report) > 0) return aboutWarnings(guard, report.warnings);
  const text = 'Nothing needs review. Hand the context pack to an agent, or add an item.';
  const actions = actionsOf(guard, 'copy-pack', 'new-item');
  return [{ state: 'fresh', icon: STATE_ICONS.fresh, title: 'All fresh', text, actions }];
}

export function messagesOf(guard: Guard): Message[] {
  const { report, failure, settingsCopy } = guard;
  if (failure) {
    const title = 'The notes could not be checked';
    const actions = actionsOf(guard, failure.type === 'SettingsError' ? 'settings' : 'audit');
    return [{ state: 'unproven', icon: 'shield-off', title, text: describeFailure(failure), actions }];
  }
  if (!report) return [];
  if (settingsCopy.state === 'missing') return aboutSettingsCopy(guard);
  const setup = aboutSetup(guard);
  // Setting up mends an empty backlog and a missing repo, but nothing that is wrong with git.
  if (setup)
    return [
      setup,
      ...aboutWarnings(
        guard,
        report.warnings.filter(({ code }) => code === 'git_unavailable'),
      ),
    ];
  return [...aboutSettingsCopy(guard), ...aboutReport(guard, report)];
}

export function drawMessage(parent: HTMLElement, { state, icon, title, text, actions }: Message): void {
  const box = parent.createDiv({ cls: 'fg-message', attr: { 'data-state': state } });
  drawIcon(box, icon);
  box.createDiv({ cls: 'fg-message-title', text: title });
  drawText(box.createDiv('fg-message-text'), text);
  const buttons = box.createDiv('fg-message-actions');
  for (const offered of actions) drawButton(buttons, offered);
}
