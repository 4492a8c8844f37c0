/** Longer than the double-click time of every system at its default. */
const REPEAT_MS = 700;
const SAME_SPOT_PX = 4;

/** The latest click that ran something. */
let last: { button: HTMLElement; x: number; y: number; at: number; awaitsRedraw: boolean } | null = null;

/**
 * Whether a click is the second half of a double-click. The first half has often redrawn the page by then,
 * so that another note's button lies under the pointer. A press by keyboard is never a repeat.
 */
export function isRepeatClick({ target, detail, screenX: x, screenY: y }: MouseEvent): boolean {
  if (detail === 0 || !last) return false;
  const isSameSpot = Math.hypot(x - last.x, y - last.y) <= SAME_SPOT_PX;
  const hasJustSlidIn = !last.button.contains(target as Node) && performance.now() - last.at < REPEAT_MS;
  return isSameSpot && (detail > 1 || hasJustSlidIn);
}

/** The audit after a write may take long. A click just after its rows have moved is a repeat too. */
export function noteRedraw(): void {
  if (last?.awaitsRedraw) last = { ...last, at: performance.now(), awaitsRedraw: false };
}

/** Runs `run` once for each press. Disabling the button while it is at work would drop the focus. */
export function onPress(button: HTMLButtonElement, run: () => Promise<void> | void): HTMLButtonElement {
  button.addEventListener('click', (event) => {
    event.stopPropagation();
    if (button.ariaBusy === 'true' || isRepeatClick(event)) return;
    if (event.detail > 0)
      last = { button, x: event.screenX, y: event.screenY, at: performance.now(), awaitsRedraw: true };
    button.ariaBusy = 'true';
    void Promise.resolve(run()).finally(() => (button.ariaBusy = null));
  });
  return button;
}
