import { Keymap } from 'obsidian';
import type { TFile } from 'obsidian';
import { oneLine } from '../shared/base/text';
import { causeLine } from '../shared/backlog/state/wording';
import type { NoteActions } from './actions/note-actions';
import type { Guard } from './engine/guard';
import { drawIcon, drawPaged, drawText, STATE_ICONS } from './ui/elements';
import { idOf } from './ui/wording';

const PAGE = 100;

interface BaseRow {
  readonly file: TFile;
  /** The values of the base's own columns. A formula is worked out only for a row that is drawn. */
  readonly readCells: () => string[];
}

/** What a base holds, in terms that every version of Obsidian has. */
export interface Base {
  readonly columns: readonly string[];
  readonly groups: readonly { readonly title: string | null; readonly rows: readonly BaseRow[] }[];
}

/** The notes of a base as a table: what the audit says of each, then the properties that the base shows. */
export class FreshnessTable {
  private base: Base | null = null;
  private drawn = '';

  constructor(
    private readonly containerEl: HTMLElement,
    private readonly guard: Guard,
    private readonly actions: NoteActions,
  ) {}

  /** Draws the table again only if one of its notes was judged differently. */
  followAudit(): void {
    if (this.base && this.verdictsOn(this.base) !== this.drawn) this.show(this.base);
  }

  show(base: Base): void {
    [this.base, this.drawn] = [base, this.verdictsOn(base)];
    const titles = ['Note', 'State', 'Authority', 'Cause', ...base.columns];
    this.containerEl.empty();
    const table = this.containerEl.createEl('table');
    const head = table.createEl('thead').createEl('tr');
    for (const text of titles) head.createEl('th', { text, attr: { scope: 'col' } });
    for (const { title, rows } of base.groups) {
      const body = table.createEl('tbody');
      if (title !== null) {
        const attr = { scope: 'rowgroup', colspan: titles.length };
        body.createEl('tr').createEl('th', { text: title, attr });
      }
      drawPaged(body, rows, PAGE, 'note', (row) => this.drawRow(body, row));
    }
  }

  private verdictsOn({ groups }: Base): string {
    const judged = groups.flatMap(({ rows }) => rows.map(({ file }) => this.guard.findingAt(file.path)));
    return judged.map((one) => one && one.state + one.authority_level + causeLine(one)).join('\n');
  }

  private drawRow(body: HTMLElement, { file: { path, basename }, readCells }: BaseRow): void {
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
    for (const text of readCells()) row.createEl('td', { text });
  }
}
