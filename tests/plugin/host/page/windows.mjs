/** The main window and its pop-outs. One of them has the focus, or none while another app is in front. */
let focused = window;

/** As in a real browser, only the window with the focus may use its clipboard. */
function followFocus(win) {
  const { clipboard } = win.navigator;
  const writeText = clipboard.writeText.bind(clipboard);
  win.document.hasFocus = () => focused === win;
  clipboard.writeText = (text) =>
    focused === win ? writeText(text) : Promise.reject(new DOMException('Document is not focused.'));
}

/** Null stands for another app. `activeWindow` then stays the window that had the focus last. */
export function focusWindow(win) {
  if (win === focused) return;
  focused = win;
  if (!win) return;
  Object.assign(window, { activeWindow: win, activeDocument: win.document });
  win.dispatchEvent(new Event('focus'));
}

export function prepareMainWindow() {
  const getters = {
    doc: {
      get() {
        return this.ownerDocument ?? this;
      },
      configurable: true,
    },
    win: {
      get() {
        return this.doc.defaultView;
      },
      configurable: true,
    },
  };
  Object.defineProperties(Node.prototype, getters);
  followFocus(window);
}

/** A window with its own document, which is given the styles and the DOM helpers of the main one. */
export function openPopout() {
  const win = window.open('', '', 'width=900,height=700');
  for (const name of ['Node', 'Element', 'HTMLElement', 'Document']) {
    const helpers = Object.entries(Object.getOwnPropertyDescriptors(window[name].prototype));
    for (const [key, helper] of helpers)
      if (!(key in win[name].prototype)) Object.defineProperty(win[name].prototype, key, helper);
  }
  for (const { href } of document.querySelectorAll('link[rel=stylesheet]'))
    win.document.head.createEl('link', { attr: { rel: 'stylesheet', href } });
  win.document.body.className = document.body.className;
  followFocus(win);
  return win;
}
