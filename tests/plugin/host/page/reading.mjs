import MarkdownIt from 'markdown-it';
import { Component } from 'obsidian-test-mocks/obsidian';

/** As in Obsidian, HTML is rendered, and so a comment is hidden. */
const markdown = new MarkdownIt({ html: true });

export class MarkdownRenderChild extends Component {
  constructor(containerEl) {
    super();
    this.containerEl = containerEl;
  }
}

/** The tokens of each top-level block. */
function sectionsOf(tokens) {
  const sections = [];
  for (const token of tokens) {
    if (token.level === 0 && token.nesting >= 0) sections.push([]);
    sections.at(-1).push(token);
  }
  return sections;
}

function drawBoxes(section) {
  for (const { firstChild: text } of section.querySelectorAll('li')) {
    if (!text?.nodeValue?.startsWith('[ ] ')) continue;
    text.nodeValue = text.nodeValue.slice(3);
    text.before(createEl('input', { type: 'checkbox' }));
  }
}

/** The reading view: properties that save at once when edited, and each block as its own section. */
export class ReadingView {
  children = [];

  constructor(view) {
    this.view = view;
    this.element = view.contentEl.createDiv('markdown-reading-view');
  }
  clear() {
    for (const child of this.children.splice(0)) child.unload();
    this.element.empty();
  }
  draw() {
    const text = this.view.getViewData();
    const [, frontmatter = '', body] = /^(---\n.*?\n---\n)?(.*)$/s.exec(text);
    this.clear();
    this.drawProperties(frontmatter);
    const blankHead = frontmatter.replace(/[^\n]/g, '');
    for (const tokens of sectionsOf(markdown.parse(blankHead + body, {}))) this.drawSection(text, tokens);
  }
  drawProperties(frontmatter) {
    const { view } = this;
    for (const [line, key, value] of frontmatter.matchAll(/^(\w+): (.*)$/gm)) {
      const row = this.element.createEl('label', { cls: 'metadata-property', text: key });
      row.createEl('input', { value }).addEventListener('change', ({ target }) => {
        view.setViewData(view.getViewData().replace(line, `${key}: ${target.value}`));
        void view.save();
      });
    }
  }
  /** As in Obsidian, post-processors get the section before it is in the page. */
  drawSection(text, tokens) {
    const html = markdown.renderer.render(tokens, markdown.options, {});
    const section = createDiv();
    section.append(...new DOMParser().parseFromString(html, 'text/html').body.childNodes);
    drawBoxes(section);
    const [lineStart, lineAfter] = tokens[0].map;
    const context = {
      sourcePath: this.view.file.path,
      getSectionInfo: () => ({ text, lineStart, lineEnd: lineAfter - 1 }),
      addChild: (child) => {
        this.children.push(child);
        child.load();
      },
    };
    for (const processor of this.view.app.workspace.postProcessors) processor(section, context);
    this.element.append(section);
  }
}
