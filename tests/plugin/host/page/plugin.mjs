import * as mocks from 'obsidian-test-mocks/obsidian';
import { setIcon } from './controls.mjs';

/** Puts on screen what the mock only records. */
export class Plugin extends mocks.Plugin {
  addRibbonIcon(icon, title, callback) {
    const button = this.app.workspace.ribbonEl.createDiv({
      cls: 'clickable-icon',
      attr: { 'aria-label': title },
    });
    setIcon(button, icon);
    button.addEventListener('click', callback);
    this.register(() => button.remove());
    return button;
  }
  addStatusBarItem() {
    const item = this.app.workspace.statusBarEl.createDiv('status-bar-item');
    this.register(() => item.remove());
    return item;
  }
  registerView(type, create) {
    this.app.workspace.viewCreators.set(type, create);
    this.register(() => this.app.workspace.side.detach());
  }
}
