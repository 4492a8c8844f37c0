import { Events } from 'obsidian-test-mocks/obsidian';
import { setIcon } from './controls.mjs';
import { MarkdownView } from './markdown-view.mjs';
import { DeferredView } from './views.mjs';
import { focusWindow, openPopout } from './windows.mjs';

class Leaf {
  view = null;
  /** The file of a background tab that has not been shown yet. */
  deferredFile = null;

  constructor(app, element) {
    this.app = app;
    this.tabEl = element.createDiv('workspace-tab-header-container').createDiv('workspace-tab-header');
    this.element = element;
    element.addEventListener('focusin', () => app.workspace.activate(this));
  }
  async open(view) {
    await this.detach();
    this.view = view;
    view.containerEl.dataset.type = view.getViewType();
    this.element.append(view.containerEl);
    view.load();
    await view.onOpen();
  }
  /** As in Obsidian, the editor takes the focus. */
  async openFile(file, { eState = {} } = {}) {
    if (!(this.view instanceof MarkdownView)) await this.open(new MarkdownView(this));
    if (this.view.file !== file) await this.view.loadFile(file);
    this.view.setEphemeralState(eState);
    this.view.editor.focus();
    this.app.workspace.activate(this);
    this.app.workspace.trigger('layout-change');
  }
  async defer(file) {
    this.deferredFile = file;
    this.element.hide();
    await this.open(new DeferredView(this));
    this.app.workspace.trigger('layout-change');
  }
  async reveal() {
    this.element.show();
    await this.openFile(this.deferredFile);
  }
  async detach() {
    const { view } = this;
    this.view = null;
    view?.containerEl.remove();
    view?.unload();
    await view?.onClose();
  }
}

/** Panes for notes, side by side or in pop-out windows, and one tab in the right sidebar. */
export class Workspace extends Events {
  viewCreators = new Map();
  editorExtensions = [];
  postProcessors = [];
  layout = Promise.withResolvers();
  panes = [];
  activeLeaf = null;
  activeFile = null;

  constructor(app) {
    super();
    this.app = app;
    const element = document.body.createDiv('workspace');
    this.ribbonEl = element.createDiv('workspace-ribbon');
    this.side = new Leaf(app, element.createDiv('workspace-split mod-right-split'));
    /** The pane that was active last. */
    this.main = this.addPane();
    this.statusBarEl = document.body.createDiv('status-bar');
  }
  addPane(parent) {
    const element = createDiv('workspace-split mod-root');
    if (parent) parent.append(element);
    else this.side.element.before(element);
    this.panes.push(new Leaf(this.app, element));
    return this.panes.at(-1);
  }
  addPopout() {
    const win = openPopout();
    this.app.keymap.listenTo(win);
    this.trigger('window-open', { win, doc: win.document }, win);
    focusWindow(win);
    return this.addPane(win.document.body.createDiv('workspace'));
  }
  activate(leaf) {
    const isNew = leaf !== this.activeLeaf;
    this.activeLeaf = leaf;
    if (leaf !== this.side) this.main = leaf;
    if (isNew) this.trigger('active-leaf-change', leaf);
    if (this.getActiveFile() === this.activeFile) return;
    this.activeFile = this.getActiveFile();
    this.trigger('file-open', this.activeFile);
  }
  onLayoutReady(callback) {
    void this.layout.promise.then(callback);
  }
  getLeaf(where) {
    if (!where) return this.main;
    return where === 'window' ? this.addPopout() : this.addPane();
  }
  getLeavesOfType(type) {
    return [...this.panes, this.side].filter(({ view }) => view?.getViewType() === type);
  }
  getActiveFile() {
    return this.main.view instanceof MarkdownView ? this.main.view.file : null;
  }
  getActiveViewOfType(type) {
    return this.activeLeaf?.view instanceof type ? this.activeLeaf.view : null;
  }
  updateOptions() {
    for (const { view } of this.panes) if (view instanceof MarkdownView) view.updateOptions();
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
