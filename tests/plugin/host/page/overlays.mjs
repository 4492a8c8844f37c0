import { Setting, setIcon } from './controls.mjs';

const openModals = [];
window.addEventListener('keydown', ({ key }) => key === 'Escape' && openModals.at(-1)?.close());

export class Modal {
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
  }
  setTitle(title) {
    this.titleEl.setText(title);
    return this;
  }
  open() {
    this.opener = document.activeElement;
    openModals.push(this);
    document.body.append(this.containerEl);
    this.onOpen();
    this.modalEl.querySelector('input, textarea, select, button')?.focus();
  }
  close() {
    if (!openModals.includes(this)) return;
    openModals.splice(openModals.indexOf(this), 1);
    this.containerEl.remove();
    this.onClose();
    this.opener.focus();
  }
  onOpen() {}
  onClose() {}
}

/** Stays until it is clicked, so that a slow test cannot miss it. */
export class Notice {
  constructor(message) {
    this.containerEl = document
      .querySelector('.notice-container')
      .createDiv({ cls: 'notice', text: message });
    this.containerEl.addEventListener('click', () => this.containerEl.remove());
  }
}

/** Draws a settings tab as Obsidian does: from its definitions since 1.13, by `display` before. */
export function openSettings(app, tab, declarative) {
  const modal = new Modal(app);
  modal.modalEl.addClass('mod-settings');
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
