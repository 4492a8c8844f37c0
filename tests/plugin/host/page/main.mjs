import * as mocks from 'obsidian-test-mocks/obsidian';
import { setup } from 'obsidian-test-mocks/setup';
import * as controls from './controls.mjs';
import { connect } from './link.mjs';
import { nodeModules } from './node.mjs';
import { Modal, Notice, openSettings } from './overlays.mjs';
import { Plugin } from './plugin.mjs';
import { shiftClock, stopwatch, trackTimers } from './timers.mjs';
import { FileSystemAdapter, TFile, Vault } from './vault.mjs';
import { ItemView, MarkdownView } from './views.mjs';
import { Workspace } from './workspace.mjs';

setup();
delete window.app;

const obsidian = {
  ...mocks,
  ...controls,
  FileSystemAdapter,
  ItemView,
  MarkdownView,
  Modal,
  Notice,
  Plugin,
  TFile,
};
const timers = trackTimers();
const app = {};
let plugin;

/** Evaluates main.js as Obsidian does: as the body of a CommonJS module. */
async function loadPluginClass(modules) {
  const source = await (await fetch('main.js')).text();
  const module = { exports: {} };
  const require = (name) => {
    const found = modules[name.replace(/^node:/, '')];
    if (!found) throw new Error(`The test host has no module "${name}"`);
    return found;
  };
  window.eval(`(function (require, module, exports) {${source}\n})\n//# sourceURL=main.js`)(
    require,
    module,
    module.exports,
  );
  return module.exports.default;
}

window.host = {
  async start({ vault, now, theme, sidebar, storage, layoutReady, manifest, machine }) {
    if (now) shiftClock(now);
    document.body.addClass(`theme-${theme}`);
    document.body.style.setProperty('--sidebar-width', `${sidebar}px`);
    Object.assign(app, {
      storage,
      vault: new Vault(vault),
      workspace: new Workspace(app),
      loadLocalStorage: (key) => storage[key] ?? null,
      saveLocalStorage: (key, value) => (storage[key] = value),
    });
    await connect();
    const PluginClass = await loadPluginClass({ ...nodeModules(machine), obsidian });
    plugin = new PluginClass(app, manifest);
    plugin.load();
    if (layoutReady) this.finishLayout();
  },
  finishLayout: () => app.workspace.layout.resolve(),
  unload: () => plugin.unload(),
  openNote: (path) => app.workspace.main.openFile(app.vault.getFileByPath(path)),
  setMode: (mode) => app.workspace.main.view.setMode(mode),
  save: () => app.workspace.main.view.save(),
  editorText: () => app.workspace.main.view.getViewData(),
  activePath: () => app.workspace.getActiveFile()?.path,
  /** Selects the first occurrence of `text` in the editor, ready to be typed over. */
  select(text) {
    const { cm } = app.workspace.main.view;
    const anchor = cm.state.doc.toString().indexOf(text);
    cm.focus();
    cm.dispatch({ selection: { anchor, head: anchor + text.length } });
  },
  /** False when the palette would not offer the command. */
  command(id) {
    const { callback, checkCallback } = plugin.commands__.get(id);
    if (checkCallback && !checkCallback(true)) return false;
    void (checkCallback ? checkCallback(false) : callback());
    return true;
  },
  openSettings: (declarative = true) => openSettings(app, plugin.settingTabs__[0], declarative),
  storage: () => app.storage,
  takeReads: () => app.vault.adapter.reads.splice(0),
  timerCount: () => timers.due.size,
  armStopwatch(selector) {
    this.lap = stopwatch(document.querySelector(selector), timers);
  },
  readStopwatch() {
    return this.lap;
  },
  listenerCount: () => [app.vault, app.workspace].flatMap((events) => Object.values(events._).flat()).length,
};
