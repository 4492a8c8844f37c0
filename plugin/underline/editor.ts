import { EditorView } from '@codemirror/view';
import type { PluginValue, ViewUpdate } from '@codemirror/view';
import { Component, debounce, editorInfoField } from 'obsidian';
import type { Editor } from 'obsidian';
import { referenceActions } from '../actions/references';
import type { NoteActions } from '../actions/note-actions';
import type { Guard } from '../engine/guard';
import { nextTask } from '../engine/next-task';
import type { Action } from '../ui/elements';
import type { ReferenceCard, Underlined } from './card';
import { markAt, marksOf, setReferences } from './marks';
import type { Mark } from './marks';

const PAUSE_MS = 400;

export interface UnderlineContext {
  readonly guard: Guard;
  readonly notes: NoteActions;
  readonly card: ReferenceCard;
}

function underlineUnder({ target }: MouseEvent): Element | null {
  return (target as HTMLElement).closest('.fg-broken');
}

/** Keeps the underlines of one editor in step with its text and with the code. */
export class EditorUnderlines implements PluginValue {
  private readonly life = new Component();
  private readonly checkSoon = debounce(() => void this.check(), PAUSE_MS, true);
  private rightClicked: Element | null = null;
  private isEdited = false;
  private isDestroyed = false;

  constructor(
    private readonly view: EditorView,
    private readonly context: UnderlineContext,
    private readonly onDestroy: () => void,
  ) {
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

  update({ docChanged }: ViewUpdate): void {
    if (!docChanged) return;
    this.isEdited = true;
    this.checkSoon();
  }

  destroy(): void {
    this.isDestroyed = true;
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

  /** Selects the next underline, starting over at the end, and opens its card. */
  goToNext(): void {
    const marks = marksOf(this.view.state);
    const { to: cursor, empty } = this.view.state.selection.main;
    const mark = marks.find(({ to }) => (empty ? to >= cursor : to > cursor)) ?? marks[0];
    if (!mark) return;
    const effects = EditorView.scrollIntoView(mark.from, { y: 'center' });
    this.view.dispatch({ selection: { anchor: mark.from, head: mark.to }, effects });
    // The card is placed once the editor has scrolled there.
    this.view.dom.win.requestAnimationFrame(() => this.context.card.focus(this.describe(mark)));
  }

  private async check(): Promise<void> {
    if (this.isDestroyed) return;
    this.isEdited = false;
    const { doc } = this.view.state;
    const path = this.view.state.field(editorInfoField).file?.path;
    const references = path === undefined ? [] : await this.context.guard.findBroken(path, doc.toString());
    const isOutdated = this.isDestroyed || this.view.state.doc !== doc;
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
    return markAt(this.view.state, this.view.posAtDOM(element) + 1);
  }

  private describe(mark: Mark): Underlined {
    return {
      reference: mark.reference,
      actions: this.actionsFor(mark),
      containerEl: this.view.dom,
      rect: () => this.view.coordsAtPos(mark.from),
      refocus: () => this.view.focus(),
    };
  }

  /** Repair and Keep are edits in the editor, so that its own Undo takes them back. */
  private actionsFor({ reference }: Mark): Action[] {
    return referenceActions(this.context, reference, (editsFor) => {
      const edits = editsFor(this.view.state.doc.toString());
      const changes = edits.map(({ start, end, text }) => ({ from: start, to: end, insert: text }));
      this.view.dispatch({ changes, userEvent: 'input.complete' });
      this.checkSoon.run();
    });
  }
}
