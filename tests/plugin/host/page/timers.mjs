/** Wraps the window's timers. Gives those of main.js that are still due, and when its time-outs ran. */
export function trackTimers() {
  const due = new Set();
  const ran = [];
  for (const kind of ['Timeout', 'Interval']) {
    const [set, clear] = [window[`set${kind}`], window[`clear${kind}`]];
    window[`set${kind}`] = (callback, delay, ...args) => {
      const id = set(() => {
        if (kind === 'Timeout' && due.delete(id)) ran.push(performance.now());
        callback(...args);
      }, delay);
      if (new Error().stack.includes('main.js')) due.add(id);
      return id;
    };
    window[`clear${kind}`] = (id) => {
      due.delete(id);
      clear(id);
    };
  }
  return { due, ran };
}

/** Times the next change of an element's text, from now and from the first time-out of main.js before it. */
export function stopwatch(element, { ran }) {
  const [text, armed] = [element.textContent, performance.now()];
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (element.textContent === text) return;
      observer.disconnect();
      const now = performance.now();
      resolve({ sinceArmed: now - armed, sinceTimer: now - ran.find((time) => time > armed) });
    });
    observer.observe(element, { childList: true, subtree: true });
  });
}

/** Makes the clock run on from `iso`. */
export function shiftClock(iso) {
  const RealDate = Date;
  const shift = RealDate.parse(iso) - RealDate.now();
  const now = () => RealDate.now() + shift;
  window.Date = new Proxy(RealDate, {
    construct: (target, args, derived) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], derived),
    get: (target, key) => (key === 'now' ? now : target[key]),
  });
}
