import { Component } from 'obsidian-test-mocks/obsidian';

export class ItemView extends Component {
  scope = null;

  constructor(leaf) {
    super();
    this.leaf = leaf;
    this.app = leaf.app;
    this.containerEl = createDiv('workspace-leaf-content');
    this.headerEl = this.containerEl.createDiv('view-header');
    this.contentEl = this.containerEl.createDiv('view-content');
  }
  getState() {
    return {};
  }
  async setState() {}
  async onOpen() {}
  async onClose() {}
}

/** What stands in a background tab until it is first shown. It has the type of the real view, and no file. */
export class DeferredView extends ItemView {
  getViewType() {
    return 'markdown';
  }
}

export class BasesView extends Component {
  constructor({ app }) {
    super();
    this.app = app;
  }
}

/** A base that lists `groups`, which maps a heading ('' for none) to paths, in a view that a plugin registered. */
export class BaseFileView extends ItemView {
  constructor(leaf, { factory }, groups) {
    super(leaf);
    this.view = factory({ app: this.app }, this.contentEl);
    this.groups = groups;
  }
  getViewType() {
    return 'bases';
  }
  onload() {
    const entryAt = (path) => {
      const file = this.app.vault.getFileByPath(path);
      return { file, getValue: (id) => ({ toString: () => file[id.replace('file.', '')] }) };
    };
    const groupedData = Object.entries(this.groups).map(([key, paths]) => ({
      key: { toString: () => key },
      hasKey: () => key !== '',
      entries: paths.map(entryAt),
    }));
    this.view.config = { getOrder: () => ['file.name', 'file.extension'], getDisplayName: (id) => id };
    this.view.data = { groupedData };
    this.addChild(this.view).onDataUpdated();
  }
}
