import { Setting, setIcon } from './controls.mjs';
import { Scope } from './keymap.mjs';

/** Opens in the active window. Escape, the cross and a click outside all go through `close`. */
export class Modal {
  scope = new Scope();

  constructor(app) {
    this.app = app;
    this.containerEl = createDiv('modal-container');
    this.containerEl.createDiv('modal-bg').addEventListener('click', () => this.close());
    this.modalEl = this.containerEl.createDiv('modal');
    const closeButton = this.modalEl.createDiv('modal-close-button');
    setIcon(closeButton, 'x');
    closeButton.addEventListener('click', () => this.close());
    this.titleEl = this.modalEl.createDiv('modal-title');
    this.contentEl = this.modalEl.createDiv('modal-content');
    this.scope.register([], 'Escape', () => {
      this.close();
      return false;
    });
  }
  setTitle(title) {
    this.titleEl.setText(title);
    return this;
  }
  open() {
    const { activeElement, body } = window.activeDocument;
    this.opener = activeElement;
    this.app.keymap.pushScope(this.scope);
    body.append(this.containerEl);
    this.onOpen();
    this.modalEl.querySelector('input, textarea, select, button, [tabindex="0"]')?.focus();
  }
  close() {
    if (!this.containerEl.isConnected) return;
    this.app.keymap.popScope(this.scope);
    this.containerEl.remove();
    this.onClose();
    this.opener.focus();
  }
  onOpen() {}
  onClose() {}
}

/** Stays until it is clicked or hidden, so that a slow test cannot miss it. */
export class Notice {
  constructor(message) {
    const { body } = window.activeDocument;
    const stack = body.querySelector('.notice-container') ?? body.createDiv('notice-container');
    this.containerEl = stack.createDiv('notice');
    this.messageEl = this.containerEl.createDiv('notice-message');
    this.messageEl.append(message);
    this.containerEl.addEventListener('click', () => this.hide());
  }
  hide() {
    this.containerEl.remove();
  }
}

class MenuItem {
  constructor(menuEl) {
    this.element = menuEl.createDiv({ cls: 'menu-item', attr: { role: 'menuitem' } });
  }
  setTitle(title) {
    this.element.appendText(title);
    return this;
  }
  setIcon(name) {
    setIcon(this.element.createSpan({ prepend: true }), name);
    return this;
  }
  onClick(callback) {
    this.element.addEventListener('click', callback);
    return this;
  }
}

/** The context menu of an editor, with only what plugins add to it. */
export class Menu {
  constructor({ clientX, clientY }) {
    this.element = window.activeDocument.body.createDiv('menu');
    Object.assign(this.element.style, { left: `${clientX}px`, top: `${clientY}px` });
    this.element.addEventListener('click', () => this.element.remove());
  }
  addItem(build) {
    build(new MenuItem(this.element));
    return this;
  }
}

/** Draws a settings tab as Obsidian does: from its definitions since 1.13, by `display` before. */
export function openSettings(app, tab, declarative) {
  const modal = new Modal(app);
  modal.modalEl.addClass('mod-settings');
  tab.containerEl.empty();
  modal.contentEl.append(tab.containerEl);
  modal.onClose = () => tab.hide();
  modal.open();
  if (!declarative) return tab.display();
  for (const { heading, items } of tab.getSettingDefinitions()) {
    if (heading) new Setting(tab.containerEl).setName(heading).setHeading();
    for (const { name, desc, render } of items)
      render(new Setting(tab.containerEl).setName(name).setDesc(desc));
  }
}
