import { Setting } from 'obsidian';
import { planSettings, readSettings } from '../../shared/vault/settings';
import type { Settings, StoredSettings } from '../../shared/vault/settings';
import { loadGitPath, saveGitPath } from '../engine/git-path';
import type { Guard } from '../engine/guard';
import { describeFailure } from '../ui/notices';
import { NOTE_FIELDS, REPO_FIELDS, RULE_FIELDS } from './fields';
import type { TextField, ToggleField } from './fields';

interface Row {
  readonly name: string;
  readonly desc: string;
  readonly render: (setting: Setting) => void;
}

export interface Section {
  readonly type: 'group';
  readonly heading?: string;
  readonly items: Row[];
}

/** Runs work for a row, and shows its failure there. */
function attemptIn(setting: Setting): (work: () => Promise<void>) => void {
  const problemEl = setting
    .setClass('fg-setting')
    .infoEl.createDiv({ cls: 'fg-problem', attr: { role: 'alert' } });
  return (work) => {
    problemEl.empty();
    work().catch((error: unknown) =>
      problemEl.setText(describeFailure(error).replace('\nCorrect the file.', '')),
    );
  };
}

async function save({ workspace }: Guard, patch: (settings: Settings) => StoredSettings): Promise<void> {
  const { vault } = workspace;
  await vault.exclusive(async () => vault.write(await planSettings(vault, patch(await readSettings(vault)))));
  await workspace.poll();
}

/** Saved when the field is left, not at each key: every half-typed glob would start an audit. */
function onLeave(
  input: HTMLInputElement | HTMLTextAreaElement,
  name: string,
  commit: (text: string) => void,
): void {
  input.ariaLabel = name;
  input.spellcheck = false;
  input.addEventListener('change', () => commit(input.value.trim()));
}

function textRow(guard: Guard, { name, desc, placeholder, isLong, show, patch }: TextField): Row {
  const render = (setting: Setting): void => {
    const attempt = attemptIn(setting);
    const bind = (input: HTMLInputElement | HTMLTextAreaElement): void => {
      input.placeholder = placeholder;
      attempt(async () => void (input.value = show(await readSettings(guard.workspace.vault))));
      onLeave(input, name, (text) => attempt(() => save(guard, (settings) => patch(text, settings))));
    };
    if (isLong) setting.addTextArea(({ inputEl }) => bind(inputEl));
    else setting.addText(({ inputEl }) => bind(inputEl));
  };
  return { name, desc, render };
}

function toggleRow(guard: Guard, { name, desc, key }: ToggleField): Row {
  const render = (setting: Setting): void => {
    const attempt = attemptIn(setting);
    setting.addToggle((toggle) =>
      attempt(async () => {
        toggle.setValue((await readSettings(guard.workspace.vault))[key]);
        toggle.onChange((isOn) => attempt(() => save(guard, () => ({ [key]: isOn || undefined }))));
      }),
    );
  };
  return { name, desc, render };
}

function gitPathRow({ app }: Guard): Row {
  const name = 'Git path';
  const render = (setting: Setting): void => {
    setting.setClass('fg-setting').addText((text) => {
      text.setValue(loadGitPath(app));
      onLeave(text.inputEl, name, (path) => saveGitPath(app, path));
    });
  };
  return { name, desc: 'The git program, if Obsidian does not find it. Kept for this device only.', render };
}

export function settingSections(guard: Guard): Section[] {
  const rows = (fields: readonly (TextField | ToggleField)[]): Row[] =>
    fields.map((field) => ('key' in field ? toggleRow(guard, field) : textRow(guard, field)));
  return [
    { type: 'group', items: rows(NOTE_FIELDS) },
    { type: 'group', heading: 'Code', items: [...rows(REPO_FIELDS), gitPathRow(guard)] },
    { type: 'group', heading: 'Rules', items: rows(RULE_FIELDS) },
  ];
}

export function drawSettings(parent: HTMLElement, guard: Guard): void {
  for (const { heading, items } of settingSections(guard)) {
    if (heading) new Setting(parent).setName(heading).setHeading();
    for (const { name, desc, render } of items) render(new Setting(parent).setName(name).setDesc(desc));
  }
}
