import { MarkdownRenderChild } from 'obsidian';
import type { MarkdownPostProcessorContext } from 'obsidian';
import { editFile, referenceActions } from '../actions/references';
import type { Underlined } from './card';
import type { UnderlineContext } from './editor';
import type { Diagnostic } from '../../shared/references/diagnostic';

/** A place in the rendered text. For the target of a link it is the whole link. */
type Place = { readonly element: HTMLElement } | { readonly node: Text; readonly offset: number };

function offsetsOf(text: string, wanted: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(wanted); at !== -1; at = text.indexOf(wanted, at + wanted.length))
    offsets.push(at);
  return offsets;
}

/** Each place at which `wanted` was rendered, in the order of the source: a link's text comes before its target. */
function placesOf(parent: Node, wanted: string): Place[] {
  return [...parent.childNodes].flatMap((node): Place[] => {
    if (node.nodeType === Node.TEXT_NODE)
      return offsetsOf(node.nodeValue ?? '', wanted).map((offset) => ({ node: node as Text, offset }));
    if (node.nodeType !== Node.ELEMENT_NODE) return [];
    const element = node as HTMLElement;
    const target = element.getAttribute('href') ?? element.getAttribute('src') ?? '';
    const isTarget = target.includes(wanted) || encodeURI(target).includes(wanted);
    return [...placesOf(element, wanted), ...(isTarget ? [{ element }] : [])];
  });
}

function wrap(node: Text, offset: number, length: number): HTMLElement {
  const words = node.splitText(offset);
  words.splitText(length);
  const span = createSpan('fg-broken-words');
  words.before(span);
  span.append(words);
  return span;
}

/** Underlines the broken references in one section of the reading view, and follows each audit. */
export class SectionUnderlines extends MarkdownRenderChild {
  private readonly marked = new Map<HTMLElement, Diagnostic>();
  private drawn = '[]';

  constructor(
    containerEl: HTMLElement,
    private readonly section: MarkdownPostProcessorContext,
    private readonly context: UnderlineContext,
  ) {
    super(containerEl);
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
    const broken = this.context.guard.findingAt(this.section.sourcePath)?.broken ?? [];
    // Null for a part of a note that is shown inside another view.
    const info = broken.length > 0 ? this.section.getSectionInfo(this.containerEl) : null;
    const references = info
      ? broken.filter(({ line }) => line > info.lineStart && line <= info.lineEnd + 1)
      : [];
    const content = JSON.stringify(references);
    if (content === this.drawn) return;
    this.drawn = content;
    this.clear();
    if (!info) return;
    const lines = info.text.split('\n', info.lineEnd + 1);
    for (const reference of references) {
      const { line, column, text } = reference;
      const ownLine = lines[line - 1] ?? '';
      if (!ownLine.startsWith(text, column - 1)) continue;
      // The section may hold the same words more than once, and not every mention of them is wrong.
      const before = [...lines.slice(info.lineStart, line - 1), ownLine.slice(0, column - 1)].join('\n');
      const place = placesOf(this.containerEl, text)[offsetsOf(before, text).length];
      if (place)
        this.mark(
          'element' in place ? place.element : wrap(place.node, place.offset, text.length),
          reference,
        );
    }
  }

  private mark(element: HTMLElement, reference: Diagnostic): void {
    element.addClass('fg-broken');
    element.setAttrs({ tabindex: 0, 'aria-haspopup': 'dialog' });
    this.marked.set(element, reference);
  }

  private clear(): void {
    for (const element of this.marked.keys()) {
      element.removeClass('fg-broken');
      element.setAttrs({ tabindex: null, 'aria-haspopup': null });
      if (element.hasClass('fg-broken-words')) element.replaceWith(...element.childNodes);
    }
    if (this.marked.size > 0) this.containerEl.normalize();
    this.marked.clear();
  }

  private describe(element: HTMLElement): Underlined | null {
    const reference = this.marked.get(element);
    if (!reference) return null;
    const { guard } = this.context;
    return {
      reference,
      actions: referenceActions(this.context, reference, (editsFor, done) =>
        editFile(guard, this.section.sourcePath, editsFor, done),
      ),
      containerEl: this.containerEl,
      rect: () => element.getBoundingClientRect(),
      refocus: () => element.focus({ preventScroll: true }),
    };
  }
}
