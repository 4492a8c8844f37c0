import { setIcon, setTooltip } from 'obsidian';
import type { Menu } from 'obsidian';
import { oneLine, plural, shortSha } from '../../shared/base/text';
import type { State } from '../../shared/backlog/state/finding';
import { onPress } from './presses';

/** Something a person can do, wherever it is offered. */
export interface Action {
  readonly label: string;
  readonly icon: string;
  readonly run: () => Promise<void> | void;
}

export const PLUGIN_ICON = 'shield-check';

/** Each state has a shape of its own, so that colour is never the only sign. */
export const STATE_ICONS: Readonly<Record<State, string>> = {
  unproven: 'shield-alert',
  conflicting: 'git-compare-arrows',
  stale: 'history',
  invalid: 'file-x',
  unknown: 'circle-help',
  deprecated: 'archive',
  fresh: 'circle-check',
};

export function drawIcon(parent: HTMLElement, name: string): HTMLElement {
  const icon = parent.createSpan({ cls: 'fg-icon', attr: { 'aria-hidden': 'true' } });
  setIcon(icon, name);
  return icon;
}

export function drawIconButton(parent: HTMLElement, { label, icon, run }: Action): HTMLButtonElement {
  const button = parent.createEl('button', { cls: 'clickable-icon fg-icon-button' });
  setIcon(button, icon);
  setTooltip(button, label);
  return onPress(button, run);
}

export function drawButton(parent: HTMLElement, { label, icon, run }: Action): HTMLButtonElement {
  const button = parent.createEl('button', { cls: 'fg-button' });
  drawIcon(button, icon);
  button.appendText(label);
  return onPress(button, run);
}

export function addToMenu(menu: Menu, { label, icon, run }: Action): void {
  menu.addItem((item) => item.setTitle(label).setIcon(icon).onClick(run));
}

/** Draws a page of items, and a button for the next page. */
export function drawPaged<T>(
  parent: HTMLElement,
  items: readonly T[],
  size: number,
  noun: string,
  draw: (item: T) => void,
): void {
  for (const item of items.slice(0, size)) draw(item);
  const rest = items.slice(size);
  if (rest.length === 0) return;
  const more = parent.createEl('button', {
    cls: 'fg-more',
    text: `Show more (${plural(rest.length, noun)} left)`,
  });
  more.addEventListener('click', () => {
    more.remove();
    drawPaged(parent, rest, size, noun, draw);
  });
}

/** Plain text, but for what stands between backticks. */
export function drawText(parent: HTMLElement, text: string): void {
  text.split(/`([^`\n]+)`/).forEach((part, index) => {
    if (index % 2 === 1) parent.createEl('code', { cls: 'fg-code', text: part });
    else parent.appendText(part);
  });
}

export function drawCommit(
  parent: HTMLElement,
  { sha, subject, date }: Record<'sha' | 'subject' | 'date', string>,
): void {
  const line = parent.createDiv('fg-commit');
  line.createEl('code', { cls: 'fg-code', text: shortSha(sha) });
  line.createSpan({ text: oneLine(subject) });
  line.createSpan({ cls: 'fg-remark', text: date.slice(0, 10) });
}

export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

/** Without `Intl`, whose first use holds the thread for some 50 ms. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}
