import { getOrAdd, unique } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import { matchesOf } from '../../base/text';
import type { Note } from '../../document/notes/note';
import type { FileIndex } from '../../repo/code/file-index';
import { isBreakage } from '../../references/outcome';
import type { Citation, Outcome } from '../../references/outcome';
import { SIGNALS } from '../../signals/table';
import type { SignalId } from '../../signals/table';
import { pagesAt } from '../../document/conventions/common';
import type { Trail } from './targets';

const MADE_UP = /(?:^|\/)path\/to\b|\b(?:x{3,}|n{3,})\b|^(?:\.\/)?(?:URL|LINK|TODO|TBD)$/i;
const PARTIAL = /(?:^|\/)_?(?:includes|partials|snippets)\//;
const MAX_LABEL_LENGTH = 200;
const MIN_FOREIGN_ROUTES = 3;
const MIN_FOREIGN_ANCHORS = 5;

/** The links of a text that is put into other pages start from those pages. Sites make no page of `_a.md`, nor of a file outside their folders of pages. */
export function isPartial({ citation, page }: Trail): boolean {
  const { path } = citation.subject.note;
  return (
    PARTIAL.test(path) ||
    page.renderer.addressOf?.(page.file) === null ||
    (page.isOnSite && /(?:^|\/)_(?!index\.)[^/]+$/.test(path))
  );
}

/** A link from the root, whose first folder the repo lacks, leads into a site, someone's disk or another project. */
function leadsElsewhere({ link: { target }, page }: Trail, files: FileIndex | undefined): boolean {
  const [, top] = /^\/([^/]+)\/./.exec(target) ?? [];
  return (
    !page.isOnSite &&
    top !== undefined &&
    !!files &&
    !files.has(top) &&
    files.endingIn(target.slice(1)).length === 0
  );
}

/** A README or an agent's file may show a file that some site of the repo serves from its root. */
function isServed({ link: { target }, page }: Trail, files: FileIndex | undefined): boolean {
  const isStatic = (path: string): boolean =>
    /(?:^|\/)(?:public|static)$/.test(path.slice(0, -target.length));
  return !page.isOnSite && target.startsWith('/') && !!files?.endingIn(target.slice(1)).some(isStatic);
}

/** Settings are read and never run, so a site may have a root that they do not show. Then a long address ends a file's path. */
export function fitsAnotherRoot({ link: { target }, page }: Trail, files: FileIndex | undefined): boolean {
  const [, end] = /^\/([^/]+\/.+?)\/?$/.exec(target) ?? [];
  if (!page.isOnSite || end === undefined) return false;
  return pagesAt(end).some((file) => files?.endingIn(tidyPath(file)).length);
}

const usedLabels = new WeakMap<Note, ReadonlySet<string>>();
const labelOf = (words: string): string => words.trim().replace(/\s+/g, ' ').toLowerCase();

/** No reader sees the target of `[label]: a.md` unless some link of the page has that label. */
export function isUnusedDefinition({ subject: { note }, reference: { start } }: Citation): boolean {
  const [, label] =
    /\[([^[\]]+)\]:\s*<?$/.exec(note.text.slice(Math.max(0, start - MAX_LABEL_LENGTH), start)) ?? [];
  if (label === undefined) return false;
  const findUses = (): Set<string> =>
    new Set(
      matchesOf(note.text.replace(/^[ \t>]*\[[^[\]]+\]:/gm, ''), /\[([^[\]]+)\]/g).map(([, words = '']) =>
        labelOf(words),
      ),
    );
  return !getOrAdd(usedLabels, note, findUses).has(labelOf(label));
}

/** What speaks against reporting a link for which history has nothing to show. */
export function neverHeldSignals(trail: Trail, files: FileIndex | undefined): SignalId[] {
  const signals: SignalId[] = trail.resolver.doubtsAbout(trail.link);
  if (MADE_UP.test(trail.link.target)) signals.push('placeholder');
  if (isPartial(trail)) signals.push('partial');
  if (leadsElsewhere(trail, files) || isServed(trail, files)) signals.push('site-route');
  if (signals.some((id) => SIGNALS[id].weight === 'doubt')) signals.push('never-held');
  if (isUnusedDefinition(trail.citation)) signals.push('unused-definition');
  return unique(signals);
}

/** Whether a page's links are meant for elsewhere: most of its routes never worked here, or most of its anchors on a site. */
export function isCopiedPage(checked: readonly (readonly [Citation, Outcome])[], isOnSite: boolean): boolean {
  const isMostlyForeign = (
    minimum: number,
    counts: (citation: Citation) => boolean,
    isForeign: (signals: readonly SignalId[]) => boolean,
  ): boolean => {
    const [all, foreign] = [new Set<string>(), new Set<string>()];
    for (const [citation, outcome] of checked.filter(([one]) => counts(one))) {
      all.add(citation.reference.text);
      if (isBreakage(outcome) && !outcome.removedBy && isForeign(outcome.signals ?? []))
        foreign.add(citation.reference.text);
    }
    return foreign.size >= minimum && foreign.size * 2 > all.size;
  };
  return (
    isMostlyForeign(
      MIN_FOREIGN_ANCHORS,
      ({ reference }) => isOnSite && reference.kind === 'anchor',
      (signals) => signals.length === 0,
    ) ||
    isMostlyForeign(
      MIN_FOREIGN_ROUTES,
      ({ reference }) => reference.kind === 'link' && /^\/[^.]*$/.test(reference.target),
      (signals) => signals.includes('site-route'),
    )
  );
}
