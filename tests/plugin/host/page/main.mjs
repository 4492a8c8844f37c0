import * as editorState from '@codemirror/state';
import * as editorView from '@codemirror/view';
import * as mocks from 'obsidian-test-mocks/obsidian';
import { setup } from 'obsidian-test-mocks/setup';
import * as controls from './controls.mjs';
import { AppKeymap, Scope } from './keymap.mjs';
import { connect } from './link.mjs';
import { editorInfoField, MarkdownView } from './markdown-view.mjs';
import { diskReads, nodeModules } from './node.mjs';
import { Modal, Notice, openSettings } from './overlays.mjs';
import { Plugin } from './plugin.mjs';
import { MarkdownRenderChild } from './reading.mjs';
import { shiftClock, stopwatch, trackTimers } from './timers.mjs';
import { FileSystemAdapter, TFile, Vault } from './vault.mjs';
import { BaseFileView, BasesView, ItemView } from './views.mjs';
import { focusWindow, prepareMainWindow } from './windows.mjs';
import { Workspace } from './workspace.mjs';

setup();
prepareMainWindow();
delete window.app;

/** The API of one version of Obsidian. Bases came with 1.10. */
function obsidianModule(version) {
  const requireApiVersion = (wanted) => version.localeCompare(wanted, 'en', { numeric: true }) >= 0;
  return {
    ...mocks,
    ...controls,
    BasesView: requireApiVersion('1.10.0') ? BasesView : undefined,
    editorInfoField,
    FileSystemAdapter,
    ItemView,
    MarkdownRenderChild,
    MarkdownView,
    Modal,
    Notice,
    Plugin,
    requireApiVersion,
    Scope,
    TFile,
  };
}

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
  async start({ vault, now, theme, sidebar, storage, layoutReady, version, manifest, machine }) {
    if (now) shiftClock(now);
    document.body.addClass(`theme-${theme}`);
    document.body.style.setProperty('--sidebar-width', `${sidebar}px`);
    Object.assign(app, {
      storage,
      vault: new Vault(vault),
      workspace: new Workspace(app),
      loadLocalStorage: (key) => storage[key] ?? null,
      saveLocalStorage: (key, value) => (storage[key] = value),
      fileManager: { trashFile: (file) => app.vault.delete(file) },
    });
    app.keymap = new AppKeymap(app);
    app.keymap.listenTo(window);
    await connect();
    const PluginClass = await loadPluginClass({
      ...nodeModules(machine),
      obsidian: obsidianModule(version),
      '@codemirror/state': editorState,
      '@codemirror/view': editorView,
    });
    plugin = new PluginClass(app, manifest);
    plugin.load();
    if (layoutReady) this.finishLayout();
  },
  finishLayout: () => app.workspace.layout.resolve(),
  unload: () => plugin.unload(),
  /** `where` is 'split' or 'window'; without it the note opens in the active pane. */
  openNote: (path, where) => app.workspace.getLeaf(where).openFile(app.vault.getFileByPath(path)),
  addDeferredTab: (path) => app.workspace.addPane().defer(app.vault.getFileByPath(path)),
  revealDeferredTab: () => app.workspace.panes.at(-1).reveal(),
  /** False when no view for bases is registered. */
  async openBase(groups) {
    const [registration] = plugin.basesViewRegistrations__.values();
    const { main } = app.workspace;
    if (registration) await main.open(new BaseFileView(main, registration, groups));
    return !!registration;
  },
  rename: (from, to) => app.vault.rename(from, to),
  /** Writes straight to the file, as the Properties sidebar, Bases and other plugins do. */
  setProperty: (path, key, value) =>
    app.vault.process(app.vault.getFileByPath(path), (text) =>
      text.replace(new RegExp(`^${key}: .*`, 'm'), `${key}: ${value}`),
    ),
  leaveApp: () => focusWindow(null),
  /** Comes back to the window of the active pane. */
  returnToApp: () => focusWindow(app.workspace.main.element.win),
  /** Tells the plugin that Obsidian Sync has brought its data.json. */
  syncPluginData: () => plugin.onExternalSettingsChange(),
  cursorLine() {
    const { doc, selection } = app.workspace.main.view.cm.state;
    return doc.lineAt(selection.main.head).number;
  },
  /** Keeps the vault from writing notes, as a slow disk would, until `releaseWrites`. */
  holdWrites() {
    const { promise, resolve } = Promise.withResolvers();
    app.vault.beforeWrite = promise;
    this.releaseWrites = resolve;
  },
  /** Keeps every call of the vault's adapter waiting, until `releaseReads`. */
  holdReads() {
    const { promise, resolve } = Promise.withResolvers();
    void app.vault.adapter.queue(() => promise);
    this.releaseReads = resolve;
  },
  /** Types `count` letters at the cursor, one in each frame, and gives what each took. */
  async timeKeystrokes(count) {
    const { cm } = app.workspace.main.view;
    const times = [];
    while (times.length < count) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      cm.dispatch(cm.state.replaceSelection(times.length % 6 === 5 ? ' ' : 'a'));
      cm.contentDOM.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times;
  },
  longestQueue: () => app.vault.adapter.longestQueue,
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
  takeReads() {
    const { reads, base } = app.vault.adapter;
    return [...reads.splice(0), ...diskReads.splice(0).map((file) => file.replace(`${base}/`, ''))];
  },
  hasReusedResults: () => plugin.guard.vault.observations.hasReusedResults,
  timerCount: () => timers.due.size,
  armStopwatch(selector) {
    this.lap = stopwatch(document.querySelector(selector), timers);
  },
  armNextAudit() {
    this.nextAudit = new Promise((resolve) => plugin.guard.onChange(plugin, resolve));
  },
  awaitNextAudit() {
    return this.nextAudit;
  },
  readStopwatch() {
    return this.lap;
  },
  listenerCount: () => [app.vault, app.workspace].flatMap((events) => Object.values(events._).flat()).length,
};
