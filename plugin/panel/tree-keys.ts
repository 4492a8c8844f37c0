const ITEM = '.fg-item';

function press(item: HTMLElement, { ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): void {
  item.dispatchEvent(new MouseEvent('click', { ctrlKey, metaKey, altKey, shiftKey }));
}

/** The nearest item above that stands one level higher. */
function parentOf(item: HTMLElement, items: readonly HTMLElement[]): HTMLElement | undefined {
  const levelOf = ({ ariaLevel }: HTMLElement): number => Number(ariaLevel ?? 2);
  return items.slice(0, items.indexOf(item)).findLast((other) => levelOf(other) < levelOf(item));
}

/** Makes the list one tab stop, walked with the arrow keys. Tab goes on into the focused item's buttons. */
export class TreeKeys {
  private current: HTMLElement | null = null;

  constructor(private readonly tree: HTMLElement) {
    tree.addEventListener('keydown', (event) => this.onKey(event));
    tree.addEventListener('focusin', (event) => this.makeCurrent(this.itemOf(event)));
  }

  focusFirst(): void {
    this.items()[0]?.focus();
  }

  /** Comes back to where the user left the list. */
  focusCurrent(): void {
    this.current?.focus();
  }

  /** Presses the focused item. Returns false, as Obsidian's keymap expects, when it has taken the key. */
  onEnter(event: KeyboardEvent): boolean {
    if (event.target !== this.current || !this.current) return true;
    press(this.current, event);
    return false;
  }

  /** When a redraw removes the focused item, the focus goes to the one that takes its place. */
  around(redraw: () => void): void {
    const hadFocus = this.hasFocus();
    const index = this.current ? this.items().indexOf(this.current) : 0;
    redraw();
    if (!this.current?.isConnected) {
      const items = this.items();
      this.makeCurrent(items[Math.max(index, 0)] ?? items.at(-1) ?? null);
    }
    if (hadFocus && !this.hasFocus()) this.current?.focus();
  }

  private hasFocus(): boolean {
    return this.tree.contains(this.tree.ownerDocument.activeElement);
  }

  private items(): HTMLElement[] {
    return this.tree.findAll(ITEM);
  }

  private itemOf({ target }: Event): HTMLElement | null {
    return (target as HTMLElement).closest<HTMLElement>(ITEM);
  }

  private makeCurrent(item: HTMLElement | null): void {
    const setStop = (tabIndex: number): void => {
      if (!this.current) return;
      for (const stop of [this.current, ...this.current.findAll('button')]) stop.tabIndex = tabIndex;
    };
    setStop(-1);
    this.current = item;
    setStop(0);
  }

  private onKey(event: KeyboardEvent): void {
    const item = this.itemOf(event);
    if (!item) return;
    const items = this.items();
    const move = (step: number): void => items[items.indexOf(item) + step]?.focus();
    const handlers: Readonly<Record<string, () => void>> = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Home: () => items[0]?.focus(),
      End: () => items.at(-1)?.focus(),
      ArrowRight: () => (item.ariaExpanded === 'false' ? press(item, event) : item.ariaExpanded && move(1)),
      ArrowLeft: () => (item.ariaExpanded === 'true' ? press(item, event) : parentOf(item, items)?.focus()),
      ...(event.target === item && { Enter: () => press(item, event), ' ': () => press(item, event) }),
    };
    const handler = handlers[event.key];
    if (!handler) return;
    event.preventDefault();
    handler();
  }
}
