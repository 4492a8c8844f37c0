import { PluginSettingTab } from 'obsidian';
import type { Plugin } from 'obsidian';
import type { Guard } from '../engine/guard';
import { SettingsForm } from './form';
import type { Section } from './form';

export class SettingsTab extends PluginSettingTab {
  private readonly form: SettingsForm;

  constructor(plugin: Plugin, guard: Guard) {
    super(plugin.app, plugin);
    this.form = new SettingsForm(guard);
  }

  override getSettingDefinitions(): Section[] {
    return this.form.sections();
  }

  /** For Obsidian before 1.13, which does not read the definitions. */
  override display(): void {
    this.containerEl.empty();
    this.form.draw(this.containerEl);
  }

  override hide(): void {
    super.hide();
    void this.form.reportUnsaved();
  }
}
