import type { Report, State, Warning } from '../../shared/rules/finding';
import { someOf } from '../../shared/base/text';
import { groupBy } from '../../shared/base/collections';
import { vaultAction } from '../actions/vault-actions';
import type { VaultActionId } from '../actions/vault-actions';
import type { Guard } from '../engine/guard';
import { drawButton, drawIcon, drawText, STATE_ICONS } from '../ui/elements';
import { describeFailure } from '../ui/notices';
import { remedyForWarning, warningCount } from '../ui/wording';

/** Something about the whole vault, and what to do next. */
export interface Message {
  readonly state: State;
  readonly icon: string;
  readonly title: string;
  readonly text: string;
  readonly actions: readonly VaultActionId[];
}

const TITLES: Readonly<Record<Warning['code'], string>> = {
  no_notes: 'No backlog yet',
  empty_include: 'A pattern matches no notes',
  no_repo: 'No repo yet',
  repo_unavailable: 'A repo cannot be reached',
  git_unavailable: 'Git is unavailable',
  shallow_clone: 'Some history is missing',
};

function aboutWarnings(first: Warning, all: readonly Warning[]): Message {
  const causes = someOf(all.map(({ message }) => message));
  return {
    state: 'unknown',
    icon: first.code === 'empty_include' ? 'folder-search' : 'git-branch',
    title: TITLES[first.code],
    text: `${remedyForWarning(first)}\nCause: ${causes}.`,
    actions: [first.code === 'shallow_clone' ? 'audit' : 'settings'],
  };
}

function aboutReport(report: Report): Message[] {
  if (report.checked === 0) {
    const globs = report.include.map((glob) => `\`${glob}\``).join(' or ') || 'an empty list of patterns';
    const text = `No note matches ${globs}. Add a first item, or choose other notes to audit in the settings.`;
    return [
      { state: 'unknown', icon: 'inbox', title: TITLES.no_notes, text, actions: ['new-item', 'settings'] },
    ];
  }
  if (report.warnings.length > 0 || warningCount(report) > 0) {
    const byCode = [...groupBy(report.warnings, ({ code }) => code).values()];
    return byCode.flatMap((all) => (all[0] ? aboutWarnings(all[0], all) : []));
  }
  const text = 'Nothing needs review. Hand the context pack to an agent, or add an item.';
  return [
    { state: 'fresh', icon: STATE_ICONS.fresh, title: 'All fresh', text, actions: ['copy-pack', 'new-item'] },
  ];
}

export function messagesOf({ report, failure }: Guard): Message[] {
  if (!failure) return report ? aboutReport(report) : [];
  const title = 'The notes could not be checked';
  return [
    { state: 'unproven', icon: 'shield-off', title, text: describeFailure(failure), actions: ['audit'] },
  ];
}

export function drawMessage(
  parent: HTMLElement,
  guard: Guard,
  { state, icon, title, text, actions }: Message,
): void {
  const box = parent.createDiv({ cls: 'fg-message', attr: { 'data-state': state } });
  drawIcon(box, icon);
  box.createDiv({ cls: 'fg-message-title', text: title });
  drawText(box.createDiv('fg-message-text'), text);
  const buttons = box.createDiv('fg-message-actions');
  for (const id of actions) drawButton(buttons, vaultAction(guard, id));
}
