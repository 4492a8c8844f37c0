import { history, historyKeymap, insertNewline } from '@codemirror/commands';
import { ChangeSet, Compartment, StateField, Transaction } from '@codemirror/state';
import { Decoration, EditorView, keymap, MatchDecorator, ViewPlugin } from '@codemirror/view';
import { debounce } from 'obsidian-test-mocks/obsidian';
import { Menu } from './overlays.mjs';
import { ReadingView } from './reading.mjs';
import { ItemView } from './views.mjs';

export const editorInfoField = StateField.define({ create: () => null, update: (info) => info });

const lineStyles = EditorView.decorations.compute(['doc'], ({ doc }) => {
  const styles = [];
  let fences = doc.line(1).text === '---' ? 0 : 2;
  for (let number = 1; number <= doc.lines; number++) {
    const { text, from } = doc.line(number);
    const inFrontmatter = text === '---' ? ++fences <= 2 : fences === 1;
    const name = inFrontmatter ? 'cm-frontmatter' : /^#+ /.test(text) ? 'cm-heading' : null;
    if (name) styles.push(Decoration.line({ class: name }).range(from));
  }
  return Decoration.set(styles);
});

const codeSpans = new MatchDecorator({
  regexp: /`[^`]+`/g,
  decoration: Decoration.mark({ class: 'cm-inline-code' }),
});
const codeStyles = ViewPlugin.define(
  (view) => ({
    decorations: codeSpans.createDeco(view),
    update(update) {
      this.decorations = codeSpans.updateDeco(update, this.decorations);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);

/** The one change that turns `from` into `to`, so that a reload leaves the cursor where it is. */
function smallestChange(from, to) {
  const most = Math.min(from.length, to.length);
  let [start, tail] = [0, 0];
  while (start < most && from[start] === to[start]) start++;
  while (tail < most - start && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { from: start, to: from.length - tail, insert: to.slice(start, to.length - tail) };
}

/** An editor that saves two seconds after a change, follows other panes of its file, and reloads from disk. */
export class MarkdownView extends ItemView {
  file = null;
  cm = null;
  saved = '';
  mode = 'source';
  editor = {
    focus: () => this.cm.focus(),
    hasFocus: () => this.cm.hasFocus,
    getCursor: () => ({ line: this.cm.state.doc.lineAt(this.cm.state.selection.main.head).number - 1 }),
  };
  /** Saves and reloads take turns. A reload that overtook a save would take the text before it for an outside edit. */
  turn = Promise.resolve();
  pluginExtensions = new Compartment();
  requestSave = debounce(() => this.save(), 2000, false);

  constructor(leaf) {
    super(leaf);
    this.sourceEl = this.contentEl.createDiv('markdown-source-view');
    this.reading = new ReadingView(this);
    this.sourceEl.addEventListener('contextmenu', (event) => {
      event.preventDefault();
      this.app.workspace.trigger('editor-menu', new Menu(event), this.editor, this);
    });
  }
  onload() {
    const { vault, workspace } = this.app;
    this.registerEvent(vault.on('modify', (file) => file === this.file && this.inTurn(() => this.reload())));
    this.registerEvent(vault.on('rename', (file) => file === this.file && this.drawTitle()));
    this.registerEvent(
      workspace.on('quick-preview', (file, text) => file === this.file && this.setViewData(text)),
    );
  }
  onunload() {
    this.cm?.destroy();
    this.reading.clear();
  }
  getViewType() {
    return 'markdown';
  }
  getViewData() {
    return this.cm?.state.doc.toString() ?? '';
  }
  setViewData(text) {
    if (text === this.getViewData()) return;
    const changes = smallestChange(this.getViewData(), text);
    this.cm.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }
  getMode() {
    return this.mode;
  }
  getState() {
    return { file: this.file.path, mode: this.mode };
  }
  async setState({ mode }) {
    this.setMode(mode);
  }
  setMode(mode) {
    this.mode = mode;
    this.sourceEl.toggle(mode === 'source');
    this.reading.element.toggle(mode === 'preview');
    this.drawReading();
  }
  drawReading() {
    if (this.mode === 'preview') this.reading.draw();
    else this.reading.clear();
  }
  updateOptions() {
    this.cm.dispatch({
      effects: this.pluginExtensions.reconfigure([...this.app.workspace.editorExtensions]),
    });
    this.drawReading();
  }
  setEphemeralState({ line }) {
    if (line === undefined) return;
    this.cm.dispatch({ selection: { anchor: this.cm.state.doc.line(line + 1).from }, scrollIntoView: true });
  }
  /** Announces reloads as well as typing: the plugin must not count on this event to tell them apart. */
  changed() {
    this.drawReading();
    this.app.workspace.trigger('quick-preview', this.file, this.getViewData());
    this.requestSave();
  }
  drawTitle() {
    this.headerEl.setText(this.file.path.replace(/\.md$/, '').replaceAll('/', '  /  '));
    this.leaf.tabEl.setText(this.file.basename);
  }
  async loadFile(file) {
    await this.save();
    const doc = await this.app.vault.read(file);
    this.file = file;
    this.cm?.destroy();
    this.cm = new EditorView({
      doc,
      parent: this.sourceEl,
      extensions: [
        editorInfoField.init(() => this),
        history(),
        keymap.of([...historyKeymap, { key: 'Enter', run: insertNewline }]),
        EditorView.lineWrapping,
        EditorView.updateListener.of(({ docChanged }) => docChanged && this.changed()),
        lineStyles,
        codeStyles,
        this.pluginExtensions.of([...this.app.workspace.editorExtensions]),
      ],
    });
    this.saved = this.getViewData();
    this.drawTitle();
    this.setMode(this.mode);
  }
  inTurn(work) {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }
  /** As in Obsidian, an outside edit is merged with what has been typed since the last save. */
  async reload() {
    const { file } = this;
    const text = (await this.app.vault.read(file)).replaceAll('\r\n', '\n');
    const { saved } = this;
    if (file !== this.file || text === saved) return;
    this.saved = text;
    if (text === this.getViewData()) return;
    const since = (other) => ChangeSet.of(smallestChange(saved, other), saved.length);
    const changes = since(text).map(since(this.getViewData()));
    this.cm.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }
  save() {
    return this.inTurn(async () => {
      if (this.getViewData() === this.saved) return;
      this.saved = this.getViewData();
      await this.app.vault.modify(this.file, this.saved);
    });
  }
}
