// Finds in a rendered section of the reading view what a diagnostic gives as a place in the source.

/** A place in the rendered text. For the target of a link it is the whole link. */
type Place = { readonly element: HTMLElement } | { readonly node: Text; readonly offset: number };

export const WRAPPER_CLASS = 'fg-broken-words';

function offsetsOf(text: string, wanted: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(wanted); at !== -1; at = text.indexOf(wanted, at + wanted.length))
    offsets.push(at);
  return offsets;
}

function leadsTo(element: HTMLElement, wanted: string): boolean {
  const target = element.getAttribute('href') ?? element.getAttribute('src') ?? '';
  return target.includes(wanted) || encodeURI(target).includes(wanted);
}

/** Each place at which `wanted` was rendered, in the order of the source: a link's text comes before its target. */
function placesOf(parent: Node, wanted: string): Place[] {
  return [...parent.childNodes].flatMap((node): Place[] => {
    if (node.nodeType === Node.TEXT_NODE)
      return offsetsOf(node.nodeValue ?? '', wanted).map((offset) => ({ node: node as Text, offset }));
    if (node.nodeType !== Node.ELEMENT_NODE) return [];
    const element = node as HTMLElement;
    return [...placesOf(element, wanted), ...(leadsTo(element, wanted) ? [{ element }] : [])];
  });
}

function wrap(node: Text, offset: number, length: number): HTMLElement {
  const words = node.splitText(offset);
  words.splitText(length);
  const span = createSpan(WRAPPER_CLASS);
  words.before(span);
  span.append(words);
  return span;
}

/** `before` is the section's source up to the mention. It may hold the same words, and not every mention is wrong. */
export function findMention(section: HTMLElement, text: string, before: string): HTMLElement[] {
  const place = placesOf(section, text)[offsetsOf(before, text).length];
  if (!place) return [];
  return ['element' in place ? place.element : wrap(place.node, place.offset, text.length)];
}

/** The links and images that lead to a target. */
export function findLinks(section: HTMLElement, target: string): HTMLElement[] {
  return section.findAll('a, img').filter((element) => leadsTo(element, target));
}

/** The element whose words are most like those of a block, since rendering drops marks and the targets of links. */
export function findBlock(section: HTMLElement, source: string): HTMLElement[] {
  const wordsOf = (text: string): Set<string> => new Set(text.match(/[\p{L}\p{N}]+/gu));
  const wanted = wordsOf(source);
  const likenessOf = (element: HTMLElement): number => {
    const own = [...element.childNodes].filter(({ nodeName }) => nodeName !== 'UL' && nodeName !== 'OL');
    const words = wordsOf(own.map(({ textContent }) => textContent).join(' '));
    const shared = [...words].filter((word) => wanted.has(word)).length;
    return shared / (words.size + wanted.size - shared || 1);
  };
  return section
    .findAll('p, li, tr, pre, h1, h2, h3, h4, h5, h6')
    .map((element) => ({ element, likeness: likenessOf(element) }))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 1)
    .map(({ element }) => element);
}
