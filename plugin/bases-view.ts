import { BasesView, requireApiVersion } from 'obsidian';
import type { Plugin, QueryController } from 'obsidian';
import type { NoteActions } from './actions/note-actions';
import { FreshnessTable } from './bases-table';
import type { Base } from './bases-table';
import type { Guard } from './engine/guard';
import { PLUGIN_ICON } from './ui/elements';

const VIEW_TYPE = 'freshness-guard';

/** Adds the layout "Freshness" to Bases, where Obsidian has them. */
export function addBasesView(plugin: Plugin, guard: Guard, actions: NoteActions): void {
  if (requireApiVersion('1.10.0')) {
    // Declared here, as older versions have no BasesView to extend and would fail to load the plugin.
    class FreshnessView extends BasesView {
      override readonly type = VIEW_TYPE;
      private readonly table: FreshnessTable;

      constructor(controller: QueryController, containerEl: HTMLElement) {
        super(controller);
        this.table = new FreshnessTable(containerEl.createDiv('fg-bases'), guard, actions);
      }

      override onload(): void {
        guard.onChange(this, () => this.table.followAudit());
      }

      override onDataUpdated(): void {
        const properties = this.config.getOrder().filter((id) => id !== 'file.name');
        const base: Base = {
          columns: properties.map((id) => this.config.getDisplayName(id)),
          groups: this.data.groupedData.map((group) => ({
            title: group.hasKey() ? (group.key?.toString() ?? '') : null,
            rows: group.entries.map((entry) => ({
              file: entry.file,
              readCells: () => properties.map((id) => entry.getValue(id)?.toString() ?? ''),
            })),
          })),
        };
        this.table.show(base);
      }
    }

    plugin.registerBasesView(VIEW_TYPE, {
      name: 'Freshness',
      icon: PLUGIN_ICON,
      factory: (controller, containerEl) => new FreshnessView(controller, containerEl),
    });
  }
}
