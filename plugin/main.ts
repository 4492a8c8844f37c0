import { Plugin } from 'obsidian';
import { NoteActions } from './actions/note-actions';
import { Banners } from './banner';
import { addCommands } from './commands';
import { Guard } from './engine/guard';
import { Refresher } from './engine/refresher';
import { StatusWatcher } from './gate/watcher';
import { Panel, PANEL_TYPE } from './panel/view';
import { SettingsTab } from './settings/tab';
import { drawStatus } from './status-bar';
import { PLUGIN_ICON } from './ui/elements';

export default class FreshnessGuard extends Plugin {
  /** Only registers. Nothing is read and no process starts until the layout is ready. */
  override onload(): void {
    const life = new AbortController();
    this.register(() => life.abort());
    const guard = new Guard(this.app, life.signal);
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

    this.app.workspace.onLayoutReady(() => {
      if (life.signal.aborted) return;
      this.addChild(new Refresher(guard));
      this.addChild(new StatusWatcher(guard));
      this.addChild(new Banners(guard, notes));
    });
  }

  override onUserEnable(): void {
    void this.app.workspace.ensureSideLeaf(PANEL_TYPE, 'right');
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
