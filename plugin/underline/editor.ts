import { EditorView } from '@codemirror/view';
import type { PluginValue, ViewUpdate } from '@codemirror/view';
import { Component, debounce, editorInfoField } from 'obsidian';
import type { Editor } from 'obsidian';
import type { EditorSelection } from '@codemirror/state';
import { nextTask } from '../engine/next-task';
import type { Action } from '../ui/elements';
import type { Underlined } from './card';
import { EditorMender } from './editor-mender';
import { markAt, marksOf, setReferences } from './marks';
import type { Mark } from './marks';
import { offersFor } from './offers';
import type { UnderlineContext } from './offers';

const PAUSE_MS = 400;

function underlineUnder({ target }: MouseEvent): Element | null {
  return (target as HTMLElement).closest('.fg-broken');
}

/** Keeps the underlines of one editor in step with its text and with the code. */
export class EditorUnderlines implements PluginValue {
  private readonly life = new Component();
  private readonly checkSoon = debounce(() => void this.check(), PAUSE_MS, true);
  private readonly mender: EditorMender;
  /** The cursor that `goToNext` set last. */
  private visited: EditorSelection | null = null;
  private rightClicked: Element | null = null;
  private isEdited = false;
  private isDestroyed = false;

  constructor(
    private readonly view: EditorView,
    private readonly context: UnderlineContext,
    private readonly onDestroy: () => void,
  ) {
    this.mender = new EditorMender(view, context.guard);
    this.life.load();
    // While someone types, the check waits for their pause.
    context.guard.onChange(this.life, () => this.isEdited || void this.check());
    this.life.registerDomEvent(view.contentDOM, 'mouseover', (event) => this.onHover(event));
    this.life.registerDomEvent(
      view.contentDOM,
      'contextmenu',
      (event) => (this.rightClicked = underlineUnder(event)),
    );
    // An editor takes no transaction while it is being built, and building it is work enough for one task.
    void nextTask().then(() => this.check());
  }

  get editor(): Editor | undefined {
    return this.view.state.field(editorInfoField).editor;
  }

  update({ docChanged, changes }: ViewUpdate): void {
    if (!docChanged) return;
    this.mender.noteChanges(changes);
    this.isEdited = true;
    this.checkSoon();
  }

  destroy(): void {
    this.isDestroyed = true;
    this.mender.close();
    this.checkSoon.cancel();
    this.life.unload();
    this.context.card.close();
    this.onDestroy();
  }

  hasMarks(): boolean {
    return marksOf(this.view.state).length > 0;
  }

  /** Those of the underline that was right-clicked, or else of the one at the cursor. */
  menuActions(): Action[] {
    const { state } = this.view;
    const mark = this.rightClicked?.isConnected
      ? this.markOf(this.rightClicked)
      : markAt(state, state.selection.main.head);
    this.context.card.close();
    return mark ? this.actionsFor(mark) : [];
  }

  /**
   * Puts the cursor after the next underline, starting over at the end, and opens its card. Nothing is selected,
   * since the next key would overwrite it.
   */
  goToNext(): void {
    const { state } = this.view;
    const marks = marksOf(state).sort((a, b) => a.to - b.to);
    const start = state.selection.main.head + Number(!!this.visited?.eq(state.selection));
    const mark = marks.find(({ to }) => to >= start) ?? marks[0];
    if (!mark) return;
    const effects = EditorView.scrollIntoView(mark.from, { y: 'center' });
    this.view.dispatch({ selection: { anchor: mark.to }, effects });
    this.visited = this.view.state.selection;
    // The card is placed once the editor has scrolled there.
    this.view.dom.win.requestAnimationFrame(() => this.context.card.focus(this.describe(mark)));
  }

  private async check(): Promise<void> {
    if (this.isDestroyed) return;
    this.isEdited = false;
    const { doc } = this.view.state;
    const path = this.view.state.field(editorInfoField).file?.path;
    const references = path === undefined ? [] : await this.context.guard.findBroken(path, doc.toString());
    const isOutdated = this.isDestroyed || this.view.state.doc !== doc || this.mender.isBusy;
    if (isOutdated || (references.length === 0 && !this.hasMarks())) return;
    this.view.dispatch({ effects: setReferences.of(references) });
  }

  private onHover(event: MouseEvent): void {
    const element = underlineUnder(event);
    if (!element) return;
    this.context.card.hover(element, () => {
      const mark = this.markOf(element);
      return mark ? this.describe(mark) : null;
    });
  }

  private markOf(element: Element): Mark | undefined {
    return markAt(this.view.state, this.view.posAtDOM(element) + 1, element);
  }

  private describe(mark: Mark): Underlined {
    return {
      reference: mark.reference,
      actions: this.actionsFor(mark),
      containerEl: this.view.dom,
      rect: () => this.rectOf(mark),
      refocus: () => this.view.focus(),
    };
  }

  /** From its start to the foot of its last line, so that a card does not cover a block. */
  private rectOf({ from, to }: Mark): ReturnType<Underlined['rect']> {
    const start = this.view.coordsAtPos(from);
    return (
      start && {
        left: start.left,
        top: start.top,
        bottom: this.view.coordsAtPos(to, -1)?.bottom ?? start.bottom,
      }
    );
  }

  private actionsFor(mark: Mark): Action[] {
    return offersFor(this.context, mark.reference, (mend) =>
      this.mender.mend(mark, mend).finally(() => void this.check()),
    );
  }
}
