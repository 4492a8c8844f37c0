const ITEM = '.fg-item';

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
    const press = (): void => {
      const { ctrlKey, metaKey, altKey, shiftKey } = event;
      item.dispatchEvent(new MouseEvent('click', { ctrlKey, metaKey, altKey, shiftKey }));
    };
    const handlers: Readonly<Record<string, () => void>> = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Home: () => items[0]?.focus(),
      End: () => items.at(-1)?.focus(),
      ArrowRight: () => (item.ariaExpanded === 'false' ? press() : item.ariaExpanded && move(1)),
      ArrowLeft: () =>
        item.ariaExpanded === 'true' ? press() : item.closest<HTMLElement>('.fg-group')?.find(ITEM).focus(),
      ...(event.target === item && { Enter: press, ' ': press }),
    };
    const handler = handlers[event.key];
    if (!handler) return;
    event.preventDefault();
    handler();
  }
}
