import { MarkdownRenderChild } from 'obsidian';
import type { MarkdownPostProcessorContext, MarkdownSectionInformation, TFile } from 'obsidian';
import { isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { newlyBroken } from '../engine/urgency';
import type { Underlined } from './card';
import { classesOf } from './marks';
import { mendFile } from './mends';
import { offersFor } from './offers';
import type { UnderlineContext } from './offers';
import { findBlock, findLinks, findMention, WRAPPER_CLASS } from './rendered';

/** `[name]: target` is not rendered, and the links that use it may stand in any section. */
function isDefinition({ line_text: line, column }: Diagnostic): boolean {
  return /^[\s>]*\[(?!\^)[^\]]+\]:\s*<?[^\s]*$/.test(line.slice(0, column - 1));
}

/** Marks the broken references and the doubted blocks in one section of the reading view, and follows each audit. */
export class SectionUnderlines extends MarkdownRenderChild {
  private readonly marked = new Map<HTMLElement, Diagnostic>();
  /** It follows a rename, which the section's `sourcePath` need not. */
  private readonly file: TFile | null;
  private drawn = '[]';

  constructor(
    containerEl: HTMLElement,
    private readonly section: MarkdownPostProcessorContext,
    private readonly context: UnderlineContext,
  ) {
    super(containerEl);
    this.file = context.guard.app.vault.getFileByPath(section.sourcePath);
  }

  override onload(): void {
    const { guard, card } = this.context;
    guard.onChange(this, () => this.draw());
    this.registerDomEvent(this.containerEl, 'mouseover', ({ target }) => {
      const element = (target as HTMLElement).closest<HTMLElement>('.fg-broken');
      if (element) card.hover(element, () => this.describe(element));
    });
    this.registerDomEvent(this.containerEl, 'keydown', (event) => {
      const underlined = event.key === 'Enter' && this.describe(event.target as HTMLElement);
      if (!underlined) return;
      event.preventDefault();
      card.focus(underlined);
    });
    this.draw();
  }

  override onunload(): void {
    this.clear();
  }

  private draw(): void {
    const finding = this.context.guard.findingAt(this.file?.path);
    const broken = finding ? newlyBroken(finding) : [];
    // Null for a part of a note that is shown inside another view.
    const info = broken.length > 0 ? this.section.getSectionInfo(this.containerEl) : null;
    const isHere = (one: Diagnostic): boolean =>
      !!info && ((one.line > info.lineStart && one.line <= info.lineEnd + 1) || isDefinition(one));
    const references = broken.filter(isHere);
    const content = JSON.stringify(references);
    if (content === this.drawn) return;
    this.drawn = content;
    this.clear();
    if (!info) return;
    const lines = info.text.split('\n', info.lineEnd + 1);
    for (const reference of references)
      for (const element of this.find(reference, lines, info)) this.mark(element, reference);
  }

  private find(
    reference: Diagnostic,
    lines: string[],
    { lineStart }: MarkdownSectionInformation,
  ): HTMLElement[] {
    const { line, column, text, block = text } = reference;
    if (isDefinition(reference)) return findLinks(this.containerEl, text);
    const ownLine = lines[line - 1] ?? '';
    if (!ownLine.startsWith(text, column - 1)) return [];
    if (isStatement(reference)) return findBlock(this.containerEl, block);
    const before = [...lines.slice(lineStart, line - 1), ownLine.slice(0, column - 1)].join('\n');
    return findMention(this.containerEl, text, before);
  }

  private mark(element: HTMLElement, reference: Diagnostic): void {
    if (this.marked.has(element)) return;
    element.addClasses(classesOf(reference));
    element.setAttrs({ tabindex: 0, 'aria-haspopup': 'dialog' });
    this.marked.set(element, reference);
  }

  private clear(): void {
    for (const [element, reference] of this.marked) {
      element.removeClasses(classesOf(reference));
      element.setAttrs({ tabindex: null, 'aria-haspopup': null });
      if (element.hasClass(WRAPPER_CLASS)) element.replaceWith(...element.childNodes);
    }
    if (this.marked.size > 0) this.containerEl.normalize();
    this.marked.clear();
  }

  private describe(element: HTMLElement): Underlined | null {
    const reference = this.marked.get(element);
    if (!reference) return null;
    return {
      reference,
      actions: offersFor(this.context, reference, (mend) => mendFile(this.context.guard, reference, mend)),
      containerEl: this.containerEl,
      rect: () => element.getBoundingClientRect(),
      refocus: () => element.focus({ preventScroll: true }),
    };
  }
}
