import { Plugin } from 'obsidian';
import { NoteActions } from './actions/note-actions';
import { Banners } from './banner';
import { addBasesView } from './bases-view';
import { addCommands } from './commands';
import { Guard } from './engine/guard';
import { Refresher } from './engine/refresher';
import { offerEvidence } from './gate/unproven-notice';
import { StatusWatcher } from './gate/watcher';
import { Panel, PANEL_TYPE } from './panel/view';
import { SettingsTab } from './settings/tab';
import { drawStatus } from './status-bar';
import { PLUGIN_ICON } from './ui/elements';
import { noteRedraw } from './ui/presses';
import { addUnderlines } from './underline';

export default class FreshnessGuard extends Plugin {
  private guard: Guard | null = null;

  /** Only registers. Nothing is read and no process starts until the layout is ready. */
  override onload(): void {
    const life = new AbortController();
    this.register(() => life.abort());
    const guard = new Guard(this, life.signal);
    this.guard = guard;
    const notes = new NoteActions(guard);

    this.registerView(PANEL_TYPE, (leaf) => new Panel(leaf, guard));
    this.addRibbonIcon(PLUGIN_ICON, 'Open stale context warnings', () => this.openPanel());
    this.addCommand({
      id: 'open-panel',
      name: 'Open stale context warnings',
      callback: () => this.openPanel(),
    });
    addCommands(this, guard, notes);
    this.addSettingTab(new SettingsTab(this, guard));
    this.addStatus(guard);
    addUnderlines(this, guard, notes);
    addBasesView(this, guard, notes);
    guard.onChange(this, noteRedraw);

    this.app.workspace.onLayoutReady(() => {
      if (life.signal.aborted) return;
      this.addChild(new Refresher(guard));
      const watcher = this.addChild(new StatusWatcher(guard));
      guard.onChange(this, () => offerEvidence(guard, notes, watcher));
      this.addChild(new Banners(guard, notes));
    });
  }

  override onUserEnable(): void {
    void this.app.workspace.ensureSideLeaf(PANEL_TYPE, 'right');
  }

  /** A sync has brought another device's copy of the settings. */
  override onExternalSettingsChange(): void {
    void this.guard?.refreshAll();
  }

  private async openPanel(): Promise<void> {
    const { view } = await this.app.workspace.ensureSideLeaf(PANEL_TYPE, 'right', { active: true });
    if (view instanceof Panel) view.focusList();
  }

  private addStatus(guard: Guard): void {
    const item = this.addStatusBarItem();
    item.addClass('fg-status', 'mod-clickable');
    this.registerDomEvent(item, 'click', () => void this.openPanel());
    guard.onChange(this, () => drawStatus(item, guard));
    drawStatus(item, guard);
  }
}
