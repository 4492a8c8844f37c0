/** One channel serves all who wait. Thousands of them would lengthen each collection of garbage. */
const { port1, port2 } = new MessageChannel();
const waiting: (() => void)[] = [];

/** The listener goes when nobody waits, so that it does not keep an unloaded plugin in memory. */
function wakeFirst(): void {
  waiting.shift()?.();
  if (waiting.length === 0) port1.onmessage = null;
}

/** Resolves in a task of its own. It uses a message, as timers slow to one a second in a window in the background. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    port1.onmessage = wakeFirst;
    port2.postMessage(null);
  });
}
