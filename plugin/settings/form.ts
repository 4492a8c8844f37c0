import { Setting } from 'obsidian';
import { asGuardError } from '../../shared/base/errors';
import { planSettings, readRawSettings } from '../../shared/vault/settings';
import { FolderDialog } from '../dialogs/folder';
import { loadFromDevice, saveOnDevice } from '../engine/device-storage';
import type { Guard } from '../engine/guard';
import { drawButton, sentence } from '../ui/elements';
import { showNotice } from '../ui/notices';
import { CODE_FIELDS, NOTE_FIELDS, REPOS, RULE_FIELDS } from './fields';
import type { Entry, RawSettings, TextField, ToggleField } from './fields';
import { findMistakes } from './mistakes';
import type { Mistake } from './mistakes';
import { describeUnmatched } from './unmatched';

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

type TextInput = HTMLInputElement | HTMLTextAreaElement;
type Edit = (raw: RawSettings) => Pick<Entry, 'problems'> & Pick<Mistake, 'patch'>;

/** Saved when the field is left, not at each key: every half-typed glob would start an audit. */
function onLeave(input: TextInput, name: string, commit: (text: string) => void): void {
  input.ariaLabel = name;
  input.spellcheck = false;
  input.addEventListener('change', () => commit(input.value.trim()));
}

/** The rows of the settings, for the tab and for the dialog. Each value is saved as it is entered. */
export class SettingsForm {
  /** By the row's name: why what was entered there is not saved. */
  private readonly unsaved = new Map<string, string>();
  /** By the row's name: shows the file's value in it. */
  private readonly fillers = new Map<string, (raw: RawSettings) => void>();
  private mistakesEl: HTMLElement | null = null;
  private saving: Promise<void> = Promise.resolve();

  constructor(private readonly guard: Guard) {}

  sections(): Section[] {
    const rows = (fields: readonly (TextField | ToggleField)[]): Row[] =>
      fields.map((field) => ('key' in field ? this.textRow(field) : this.toggleRow(field)));
    return [
      { type: 'group', items: [this.fileRow(), ...rows(NOTE_FIELDS)] },
      { type: 'group', heading: 'Code', items: [...rows(CODE_FIELDS), this.gitPathRow()] },
      { type: 'group', heading: 'Rules', items: rows(RULE_FIELDS) },
    ];
  }

  draw(parent: HTMLElement): void {
    for (const { heading, items } of this.sections()) {
      if (heading) new Setting(parent).setName(heading).setHeading();
      for (const { name, desc, render } of items) render(new Setting(parent).setName(name).setDesc(desc));
    }
  }

  /** A line for each row that holds something which could not be saved. */
  async whatIsUnsaved(): Promise<string[]> {
    await this.saving;
    return [...this.unsaved].map(([name, problem]) => `${name}: ${problem}`);
  }

  /** For when the rows have been closed, and can no longer show their problems. */
  async reportUnsaved(): Promise<void> {
    const lines = await this.whatIsUnsaved();
    this.unsaved.clear();
    if (lines.length > 0) showNotice(['Not everything was saved.', ...lines]);
  }

  private fileRow(): Row {
    const render = (setting: Setting): void => {
      this.mistakesEl = setting.infoEl.createDiv('fg-mistakes');
      void this.showMistakes();
    };
    const desc =
      'Everything but the git path is kept in .obsx/config.json, which the command line reads too.';
    return { name: 'Settings file', desc, render };
  }

  private textRow(field: TextField): Row {
    const { name, desc, placeholder, isLong, show, read } = field;
    const render = (setting: Setting): void => {
      const save = this.saverFor(setting, name);
      const unmatchedEl = setting.infoEl.createDiv({ cls: 'fg-unmatched', attr: { role: 'status' } });
      const commit = (text: string): void => {
        save((raw) => read(text, raw, this.guard.vault.root));
        if (field.isNoteGlobs)
          void describeUnmatched(this.guard, text).then((said) => unmatchedEl.setText(said));
      };
      const bind = (input: TextInput): void => {
        input.placeholder = placeholder;
        onLeave(input, name, commit);
        let shown = '';
        // What has been typed since stays.
        this.fillWith(name, (raw) => (input.value === shown ? (input.value = shown = show(raw)) : undefined));
        if (field === REPOS) this.addFolderButton(setting, input, commit);
      };
      if (isLong) setting.addTextArea(({ inputEl }) => bind(inputEl));
      else setting.addText(({ inputEl }) => bind(inputEl));
    };
    return { name, desc, render };
  }

  private addFolderButton(setting: Setting, input: TextInput, commit: (text: string) => void): void {
    const addLine = (name: string, path: string): void => {
      input.value = `${input.value.trim()}\n${name} = ${path}`.trim();
      commit(input.value);
    };
    const run = (): void => new FolderDialog(this.guard, addLine).open();
    drawButton(setting.controlEl, { label: 'Add a folder…', icon: 'folder-git-2', run });
  }

  private toggleRow({ name, desc, toggles: key }: ToggleField): Row {
    const render = (setting: Setting): void => {
      const save = this.saverFor(setting, name);
      setting.addToggle((toggle) => {
        let isShownOn = false;
        this.fillWith(name, (raw) => {
          isShownOn = raw[key] === true;
          toggle.setValue(isShownOn);
        });
        // Obsidian also calls this for `setValue`.
        toggle.onChange((isOn) => {
          if (isOn !== isShownOn) save(() => ({ patch: { [key]: isOn || undefined } }));
          isShownOn = isOn;
        });
      });
    };
    return { name, desc, render };
  }

  private gitPathRow(): Row {
    const { app } = this.guard;
    const name = 'Git path';
    const render = (setting: Setting): void => {
      setting.setClass('fg-setting').addText((text) => {
        text.setValue(loadFromDevice(app, 'git-path') ?? '');
        onLeave(text.inputEl, name, (path) => saveOnDevice(app, 'git-path', path));
      });
    };
    return {
      name,
      desc: 'The git program, if Obsidian does not find it. Kept for this device only.',
      render,
    };
  }

  private fillWith(name: string, fill: (raw: RawSettings) => void): void {
    this.fillers.set(name, fill);
    // The first row says why a file cannot be read.
    readRawSettings(this.guard.vault).then(fill, () => undefined);
  }

  /** Returns the function that saves an edit of a row, and shows its problems there. */
  private saverFor(setting: Setting, name: string): (edit: Edit) => void {
    const problemEl = setting
      .setClass('fg-setting')
      .infoEl.createDiv({ cls: 'fg-problem', attr: { role: 'alert' } });
    return (edit) => {
      this.saving = this.saving.then(async () => {
        const problem = (await this.save(edit)).join('\n');
        problemEl.setText(problem);
        if (problem) this.unsaved.set(name, problem);
        else this.unsaved.delete(name);
      });
    };
  }

  /** Resolves to the problems. */
  private async save(edit: Edit): Promise<readonly string[]> {
    const { project, vault } = this.guard;
    try {
      return await vault.exclusive(async () => {
        const { patch, problems = [] } = edit(await readRawSettings(vault));
        await vault.write(await planSettings(vault, patch));
        return problems;
      });
    } catch (error) {
      return [`${sentence(asGuardError(error).message)}.`];
    } finally {
      project.poll();
      await this.showMistakes();
    }
  }

  private async showMistakes(): Promise<void> {
    const { mistakesEl, guard } = this;
    const { vault } = guard;
    const found = await readRawSettings(vault).then((raw) => findMistakes(raw, vault.root), asGuardError);
    if (!mistakesEl) return;
    mistakesEl.empty();
    if (found instanceof Error) {
      mistakesEl.createDiv({ cls: 'fg-problem', text: `${found.message}. Mend that in a text editor.` });
      return;
    }
    for (const { problem, button, patch } of found) {
      const line = mistakesEl.createDiv('fg-mistake');
      const problemEl = line.createDiv({ cls: 'fg-problem', text: problem });
      const run = async (): Promise<void> => {
        problemEl.setText((await this.save(() => ({ patch }))).join('\n'));
        const raw = await readRawSettings(vault);
        for (const fill of this.fillers.values()) fill(raw);
      };
      drawButton(line, { label: button, icon: 'wrench', run });
    }
  }
}
