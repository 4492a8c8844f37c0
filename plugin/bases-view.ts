import { BasesView, Keymap, requireApiVersion } from 'obsidian';
import type { BasesEntry, BasesPropertyId, Plugin, QueryController } from 'obsidian';
import { oneLine } from '../shared/base/text';
import { causeLine } from '../shared/backlog/state/wording';
import type { NoteActions } from './actions/note-actions';
import type { Guard } from './engine/guard';
import { drawIcon, drawPaged, drawText, PLUGIN_ICON, STATE_ICONS } from './ui/elements';
import { idOf } from './ui/wording';

const VIEW_TYPE = 'freshness-guard';
const PAGE = 100;

/** The notes of a base as a table: what the audit says of each, then the properties that the base shows. */
class FreshnessTable {
  private drawn = '';

  constructor(
    private readonly containerEl: HTMLElement,
    private readonly guard: Guard,
    private readonly actions: NoteActions,
  ) {}

  /** After an audit the table is drawn again only if one of its notes was judged differently. */
  show({ data, config }: BasesView, isNewData: boolean): void {
    const groups = data.groupedData;
    const judged = groups.flatMap(({ entries }) =>
      entries.map(({ file }) => this.guard.findingAt(file.path)),
    );
    const content = judged.map((one) => one && one.state + one.authority_level + causeLine(one)).join('\n');
    if (!isNewData && content === this.drawn) return;
    this.drawn = content;
    const properties = config.getOrder().filter((id) => id !== 'file.name');
    const titles = [
      'Note',
      'State',
      'Authority',
      'Cause',
      ...properties.map((id) => config.getDisplayName(id)),
    ];
    this.containerEl.empty();
    const table = this.containerEl.createEl('table');
    const head = table.createEl('thead').createEl('tr');
    for (const text of titles) head.createEl('th', { text, attr: { scope: 'col' } });
    for (const group of groups) {
      const body = table.createEl('tbody');
      if (group.hasKey()) {
        const attr = { scope: 'rowgroup', colspan: titles.length };
        body.createEl('tr').createEl('th', { text: group.key?.toString(), attr });
      }
      drawPaged(body, group.entries, PAGE, 'note', (entry) => this.drawRow(body, entry, properties));
    }
  }

  private drawRow(body: HTMLElement, entry: BasesEntry, properties: readonly BasesPropertyId[]): void {
    const { path, basename } = entry.file;
    const finding = this.guard.findingAt(path);
    const row = body.createEl('tr', { attr: { 'data-path': path, 'data-state': finding?.state ?? null } });
    const name = row.createEl('td');
    const link = name.createEl('a', { text: oneLine(finding?.title ?? basename), href: '#' });
    link.addEventListener('click', (event) => {
      event.preventDefault();
      void this.actions.open(path, Keymap.isModEvent(event));
    });
    const id = finding && idOf(finding);
    if (id) name.createSpan({ cls: 'fg-id', text: id });
    const state = row.createEl('td').createSpan('fg-state');
    if (finding) drawIcon(state, STATE_ICONS[finding.state]);
    state.appendText(finding?.state ?? (this.guard.report ? 'not audited' : 'not checked'));
    row.createEl('td', { text: finding?.authority_level.replaceAll('_', ' ') });
    drawText(row.createEl('td'), finding ? causeLine(finding) : '');
    for (const id of properties) row.createEl('td', { text: entry.getValue(id)?.toString() });
  }
}

/** Adds the layout "Freshness" to Bases, where Obsidian has them. */
export function addBasesView(plugin: Plugin, guard: Guard, actions: NoteActions): void {
  if (requireApiVersion('1.10.0')) {
    // Declared here, as older versions have no BasesView to extend and would fail to load the plugin.
    class FreshnessView extends BasesView {
      override readonly type = VIEW_TYPE;
      private readonly table: FreshnessTable;
      private hasData = false;

      constructor(controller: QueryController, containerEl: HTMLElement) {
        super(controller);
        this.table = new FreshnessTable(containerEl.createDiv('fg-bases'), guard, actions);
      }

      override onload(): void {
        guard.onChange(this, () => this.hasData && this.table.show(this, false));
      }

      override onDataUpdated(): void {
        this.hasData = true;
        this.table.show(this, true);
      }
    }

    plugin.registerBasesView(VIEW_TYPE, {
      name: 'Freshness',
      icon: PLUGIN_ICON,
      factory: (controller, containerEl) => new FreshnessView(controller, containerEl),
    });
  }
}
