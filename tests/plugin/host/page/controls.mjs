import { createElement, icons } from 'lucide';

/** Draws from Lucide 0.446, the version that Obsidian has. */
export function setIcon(parent, name) {
  const shape = icons[name.replace(/(?:^|-)(.)/g, (_match, letter) => letter.toUpperCase())];
  if (!shape) throw new Error(`Lucide has no icon "${name}"`);
  parent.replaceChildren(createElement(shape));
  parent.firstChild.setAttribute('class', `svg-icon lucide-${name}`);
}

export function setTooltip(element, text) {
  element.setAttribute('aria-label', text);
}

export class ButtonComponent {
  constructor(parent) {
    this.buttonEl = parent.createEl('button');
  }
  setButtonText(text) {
    this.buttonEl.setText(text);
    return this;
  }
  setCta() {
    this.buttonEl.addClass('mod-cta');
    return this;
  }
  setDisabled(disabled) {
    this.buttonEl.disabled = disabled;
    return this;
  }
  onClick(callback) {
    this.buttonEl.addEventListener('click', callback);
    return this;
  }
}

class Input {
  constructor(inputEl) {
    this.inputEl = inputEl;
  }
  getValue() {
    return this.inputEl.value;
  }
  setValue(value) {
    this.inputEl.value = value;
    return this;
  }
  setPlaceholder(text) {
    this.inputEl.placeholder = text;
    return this;
  }
  onChange(callback) {
    this.inputEl.addEventListener('input', () => callback(this.getValue()));
    return this;
  }
}

export class SearchComponent extends Input {
  constructor(parent) {
    super(parent.createDiv('search-input-container').createEl('input', { type: 'search' }));
  }
}

class Dropdown extends Input {
  constructor(parent) {
    super(parent.createEl('select', 'dropdown'));
    this.selectEl = this.inputEl;
  }
  addOptions(options) {
    for (const [value, text] of Object.entries(options)) this.selectEl.createEl('option', { value, text });
    return this;
  }
}

class Toggle {
  constructor(parent) {
    this.toggleEl = parent.createEl('label', 'checkbox-container');
    this.box = this.toggleEl.createEl('input', { type: 'checkbox' });
  }
  setValue(value) {
    this.box.checked = value;
    return this;
  }
  onChange(callback) {
    this.box.addEventListener('change', () => callback(this.box.checked));
    return this;
  }
}

export class Setting {
  constructor(parent) {
    this.settingEl = parent.createDiv('setting-item');
    this.infoEl = this.settingEl.createDiv('setting-item-info');
    this.nameEl = this.infoEl.createDiv('setting-item-name');
    this.descEl = this.infoEl.createDiv('setting-item-description');
    this.controlEl = this.settingEl.createDiv('setting-item-control');
  }
  setName(name) {
    this.nameEl.setText(name);
    return this;
  }
  setDesc(description) {
    this.descEl.setText(description);
    return this;
  }
  setClass(name) {
    this.settingEl.addClass(name);
    return this;
  }
  setHeading() {
    return this.setClass('setting-item-heading');
  }
  addText(build) {
    build(new Input(this.controlEl.createEl('input', { type: 'text' })));
    return this;
  }
  addTextArea(build) {
    build(new Input(this.controlEl.createEl('textarea')));
    return this;
  }
  addDropdown(build) {
    build(new Dropdown(this.controlEl));
    return this;
  }
  addButton(build) {
    build(new ButtonComponent(this.controlEl));
    return this;
  }
  addToggle(build) {
    build(new Toggle(this.controlEl));
    return this;
  }
}
