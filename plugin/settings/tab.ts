import { PluginSettingTab } from 'obsidian';
import type { Plugin } from 'obsidian';
import type { Guard } from '../engine/guard';
import { drawSettings, settingSections } from './rows';
import type { Section } from './rows';

export class SettingsTab extends PluginSettingTab {
  constructor(
    plugin: Plugin,
    private readonly guard: Guard,
  ) {
    super(plugin.app, plugin);
  }

  override getSettingDefinitions(): Section[] {
    return settingSections(this.guard);
  }

  /** For Obsidian before 1.13, which does not read the definitions. */
  override display(): void {
    this.containerEl.empty();
    drawSettings(this.containerEl, this.guard);
  }
}
