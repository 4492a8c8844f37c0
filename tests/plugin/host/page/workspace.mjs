import { Events } from 'obsidian-test-mocks/obsidian';
import { setIcon } from './controls.mjs';
import { MarkdownView } from './views.mjs';

class Leaf {
  view = null;

  constructor(app, element) {
    this.app = app;
    this.tabEl = element.createDiv('workspace-tab-header-container').createDiv('workspace-tab-header');
    this.element = element;
  }
  async open(view) {
    this.view = view;
    view.containerEl.dataset.type = view.getViewType();
    this.element.append(view.containerEl);
    view.load();
    await view.onOpen();
  }
  async openFile(file) {
    if (!this.view) await this.open(new MarkdownView(this));
    await this.view.loadFile(file);
    this.tabEl.setText(file.basename);
    this.app.workspace.trigger('file-open', file);
  }
  async detach() {
    const { view } = this;
    this.view = null;
    view?.containerEl.remove();
    view?.unload();
    await view?.onClose();
  }
}

/** One tab for notes and one in the right sidebar. */
export class Workspace extends Events {
  viewCreators = new Map();
  layout = Promise.withResolvers();

  constructor(app) {
    super();
    const element = document.body.createDiv('workspace');
    this.ribbonEl = element.createDiv('workspace-ribbon');
    this.main = new Leaf(app, element.createDiv('workspace-split mod-root'));
    this.side = new Leaf(app, element.createDiv('workspace-split mod-right-split'));
    this.statusBarEl = document.body.createDiv('status-bar');
    document.body.createDiv('notice-container');
  }
  onLayoutReady(callback) {
    void this.layout.promise.then(callback);
  }
  getLeaf() {
    return this.main;
  }
  getLeavesOfType(type) {
    return [this.main, this.side].filter(({ view }) => view?.getViewType() === type);
  }
  getActiveFile() {
    return this.main.view?.file ?? null;
  }
  requestSaveLayout() {}
  async ensureSideLeaf(type) {
    if (this.side.view) return this.side;
    await this.side.open(this.viewCreators.get(type)(this.side));
    setIcon(this.side.tabEl, this.side.view.getIcon());
    this.trigger('layout-change');
    return this.side;
  }
}
