import { Decoration, EditorView } from '@codemirror/view';
import MarkdownIt from 'markdown-it';
import { Component, debounce } from 'obsidian-test-mocks/obsidian';

const markdown = new MarkdownIt();

export class ItemView extends Component {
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

const lineStyles = EditorView.decorations.compute(['doc'], ({ doc }) => {
  const styles = [];
  let fences = 0;
  for (let number = 1; number <= doc.lines; number++) {
    const { text, from } = doc.line(number);
    const inFrontmatter = text === '---' ? ++fences <= 2 : fences === 1;
    const name = inFrontmatter ? 'cm-frontmatter' : /^#+ /.test(text) ? 'cm-heading' : null;
    if (name) styles.push(Decoration.line({ class: name }).range(from));
  }
  return Decoration.set(styles);
});

/** An editor that saves two seconds after a change, and reloads when its file changes on disk. */
export class MarkdownView extends ItemView {
  file = null;
  saved = '';
  requestSave = debounce(() => this.save(), 2000, false);

  constructor(leaf) {
    super(leaf);
    this.sourceEl = this.contentEl.createDiv('markdown-source-view');
    this.readingEl = this.contentEl.createDiv('markdown-reading-view');
    const onUpdate = EditorView.updateListener.of(({ docChanged }) => docChanged && this.changed());
    this.cm = new EditorView({
      parent: this.sourceEl,
      extensions: [EditorView.lineWrapping, lineStyles, onUpdate],
    });
    this.setMode('source');
    this.app.vault.on('modify', (file) => file === this.file && this.reload());
  }
  getViewType() {
    return 'markdown';
  }
  getViewData() {
    return this.cm.state.doc.toString();
  }
  setViewData(text) {
    this.cm.dispatch({ changes: { from: 0, to: this.cm.state.doc.length, insert: text } });
  }
  setMode(mode) {
    this.sourceEl.toggle(mode === 'source');
    this.readingEl.toggle(mode === 'preview');
  }
  /** Announces reloads as well as typing: the plugin must not count on this event to tell them apart. */
  changed() {
    this.drawReading();
    this.app.workspace.trigger('quick-preview', this.file, this.getViewData());
    this.requestSave();
  }
  async loadFile(file) {
    await this.save();
    const text = await this.app.vault.read(file);
    this.file = file;
    this.headerEl.setText(file.path.replace(/\.md$/, '').replaceAll('/', '  /  '));
    this.show(text);
  }
  async reload() {
    const { file } = this;
    const text = await this.app.vault.read(file);
    if (file === this.file && text !== this.saved) this.show(text);
  }
  show(text) {
    this.setViewData(text);
    this.saved = this.getViewData();
  }
  async save() {
    if (this.getViewData() === this.saved) return;
    this.saved = this.getViewData();
    await this.app.vault.modify(this.file, this.saved);
  }
  /** Properties that save at once when edited, and the rendered body. */
  drawReading() {
    const [, frontmatter = '', body] = /^(?:---\n(.*?)\n---\n)?(.*)$/s.exec(this.getViewData());
    this.readingEl.empty();
    for (const [line, key, value] of frontmatter.matchAll(/^(\w+): (.*)$/gm)) {
      const row = this.readingEl.createEl('label', { cls: 'metadata-property', text: key });
      row.createEl('input', { value }).addEventListener('change', ({ target }) => {
        this.setViewData(this.getViewData().replace(line, `${key}: ${target.value}`));
        void this.save();
      });
    }
    const rendered = new DOMParser().parseFromString(markdown.render(body), 'text/html');
    this.readingEl.append(...rendered.body.childNodes);
    for (const { firstChild: text } of this.readingEl.querySelectorAll('li')) {
      if (!text?.nodeValue?.startsWith('[ ] ')) continue;
      text.nodeValue = text.nodeValue.slice(3);
      text.before(createEl('input', { type: 'checkbox' }));
    }
  }
}
