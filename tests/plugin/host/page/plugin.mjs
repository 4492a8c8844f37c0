import * as mocks from 'obsidian-test-mocks/obsidian';
import { setIcon } from './controls.mjs';

/** Puts on screen, or on disk, what the mock only records. */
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
  registerEditorExtension(extension) {
    this.registerWithViews(this.app.workspace.editorExtensions, extension);
  }
  registerMarkdownPostProcessor(processor) {
    this.registerWithViews(this.app.workspace.postProcessors, processor);
  }
  registerWithViews(list, item) {
    list.push(item);
    this.app.workspace.updateOptions();
    this.register(() => {
      list.remove(item);
      this.app.workspace.updateOptions();
    });
  }
  dataFolder() {
    return `${this.app.vault.configDir}/plugins/${this.manifest.id}`;
  }
  async loadData() {
    const { adapter } = this.app.vault;
    const path = `${this.dataFolder()}/data.json`;
    return (await adapter.exists(path)) ? JSON.parse(await adapter.read(path)) : null;
  }
  async saveData(data) {
    const { adapter } = this.app.vault;
    await adapter.mkdir(this.dataFolder());
    await adapter.write(`${this.dataFolder()}/data.json`, JSON.stringify(data, null, 2));
  }
}
