export class Scope {
  handlers = [];

  constructor(parent) {
    this.parent = parent;
  }
  register(modifiers, key, run) {
    const handler = { modifiers, key, run };
    this.handlers.push(handler);
    return handler;
  }
  unregister(handler) {
    this.handlers.remove(handler);
  }
  /** False when a handler has taken the key. */
  handle(event) {
    const held = [
      event.altKey && 'Alt',
      (event.ctrlKey || event.metaKey) && 'Mod',
      event.shiftKey && 'Shift',
    ].filter(Boolean);
    const handler = this.handlers.find(
      ({ modifiers, key }) => key === event.key && (!modifiers || `${modifiers.toSorted()}` === `${held}`),
    );
    return handler ? handler.run(event) : this.parent?.handle(event);
  }
}

/** Sees each key before the page does. The newest pushed scope answers, or else the active view's. */
export class AppKeymap {
  pushed = [];

  constructor(app) {
    this.app = app;
    app.scope = new Scope();
    // Obsidian binds this to "Open link under cursor in new tab".
    app.scope.register(['Mod'], 'Enter', () => false);
  }
  pushScope(scope) {
    this.pushed.push(scope);
  }
  popScope(scope) {
    this.pushed.remove(scope);
  }
  listenTo(win) {
    const onKey = (event) => {
      const scope = this.pushed.at(-1) ?? this.app.workspace.activeLeaf?.view?.scope ?? this.app.scope;
      const isModalsEnter =
        this.pushed.length > 0 && event.key === 'Enter' && (event.ctrlKey || event.metaKey);
      if (scope.handle(event) !== false && !isModalsEnter) return;
      event.preventDefault();
      event.stopPropagation();
    };
    win.addEventListener('keydown', onKey, { capture: true });
  }
}
