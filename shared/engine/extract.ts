import type { Recall } from '../base/cache';
import { extended } from '../base/objects';
import { finishAtOnce } from '../base/pace';
import type { Steps } from '../base/pace';
import { matchesOf, blanked } from '../base/text';
import { MODULE_CODE } from '../document/markdown/dialect';
import type { Dialect } from '../document/markdown/dialect';
import { readInlines } from '../document/markdown/inline';
import type { Inlines, Link } from '../document/markdown/inline';
import { parseMarkdown } from '../document/markdown/parse';
import type { Block, Box } from '../document/markdown/parse';
import { contains, replaceSpans } from '../document/markdown/span';
import type { Span } from '../document/markdown/span';
import { obsidianComments } from '../document/notes/comments';
import type { Reference } from '../references/reference';
import { WordingReader, sentenceAround } from '../signals/wording';
import { isExternal } from '../rules/link/tokens';
import { allRules, RULES } from '../rules';
import type { Passage } from '../document/markdown/passage';
import type { BoxCount } from '../document/genre/specs';

/** All that is read from a note's text. It depends on that text and its dialect alone, so it can be cached by them. */
export interface Extraction {
  /** In the order of the text. */
  readonly references: readonly Reference[];
  /** The texts that its `obsx-keep` comments name. */
  readonly kept: readonly string[];
  readonly boxes: BoxCount;
}

type Mention = Omit<Reference, 'text'>;

const MAX_SPAN_LENGTH = 300;
const KEEP = /<!--\s*obsx-keep:?\s+(.{1,500}?)\s*-->/gi;
const IGNORE =
  /(?:\{\/\*\s*)?<!--\s*obsx-ignore\b[^>]{0,200}-->(?:\s*\*\/\})?|\{\/\*\s*obsx-ignore\b[^*]{0,200}\*\/\}/gi;
/** Kiro's `#[[file:a.ts]]` is no wikilink. */
const URL_OR_WIKILINK = /\b[a-z]{2,12}:\/\/[^\s`<>"]+|\[\[(?!file:)[^\]\n]{1,400}\]\]/g;
const STRUCK_OUT = /~~(?=\S)[^~]{1,600}~~|<(s|del)>.{1,600}?<\/\1>/gs;
/** What a fence in these languages shows is a program's output, or a sample of a text. */
const SHOWS_OUTPUT = /^(?:diff|patch|log|output|xml|csv|markdown|md|mdx|gitignore|math)$/;
/** These keys are judged by their own rules, or record what was once done. */
const OTHER_KEYS =
  /^["']?(?:sources?(?:[ _-]\w+)*|done[ _-]when|verification[ _-]source|derived[ _-]from|supersede[sd](?:[ _-]by)?|conflicts[ _-]with|id|aliases|tags|globs|applyTo|modified[ _-]files|inputDocuments)["']?:.*(?:\r?\n[ \t-].*)*/gim;

const withoutUrls = (text: string): string =>
  text.includes('://') || text.includes('[[') ? blanked(text, URL_OR_WIKILINK) : text;

/** What all the rules find in a passage that starts at an offset. */
function inPassage(start: number, passage: Passage): Mention[] {
  const place = passage.place === 'link' ? 'prose' : passage.place;
  const found: Mention[] = [];
  for (const [kind, { find }] of allRules())
    for (const token of find?.(passage) ?? [])
      found.push({ kind, place, ...token, start: token.start + start, end: token.end + start });
  // An include speaks for the path in it.
  const includes = found.filter(({ include }) => include);
  if (includes.length === 0) return found;
  return found.filter(({ include, start }) => include || !includes.some((one) => contains(one, start)));
}

/** The block's text, with each character of some spans replaced. Of spans that overlap, the first counts. */
function maskedText(text: string, block: Block, spans: readonly Span[], mask: string): string {
  let reached = block.start;
  const edits = spans
    .toSorted((a, b) => a.start - b.start)
    .flatMap(({ start, end }) => {
      if (start < reached) return [];
      reached = end;
      return { start: start - block.start, end: end - block.start, text: mask.repeat(end - start) };
    });
  return replaceSpans(text.slice(block.start, block.end), edits);
}

function inFence(text: string, { start, end, language }: Block): Mention[] {
  const source = text.slice(start, end);
  const found = inPassage(start, { place: 'fence', text: withoutUrls(source), source, language });
  return SHOWS_OUTPUT.test(language) || language === MODULE_CODE
    ? found.filter(({ include }) => include)
    : found;
}

function inCodeSpan(text: string, { start, end }: Span): Mention[] {
  if (end - start > MAX_SPAN_LENGTH) return [];
  const source = text.slice(start, end);
  return inPassage(start, { place: 'span', text: withoutUrls(source), source, language: '' });
}

/** A link speaks for the paths in its label. Nothing in the label of a link to another site is about this repo. */
function isCoveredByLink(text: string, links: readonly Link[], { kind, start }: Mention): boolean {
  return links.some(
    (link) =>
      !!link.label &&
      start >= link.label.start &&
      start < link.label.end &&
      (kind === 'path' || isExternal(text.slice(link.start, link.end))),
  );
}

function inProse(
  text: string,
  block: Block,
  { codeSpans, links, comments }: Inlines,
  dialect: Dialect,
): Mention[] {
  const prose = withoutUrls(maskedText(text, block, [...codeSpans, ...links, ...comments], ' '));
  const labelled = links.filter(({ label }) => label).slice(0, 200);
  const source = text.slice(block.start, block.end);
  return [
    ...[
      ...inPassage(block.start, { place: 'prose', text: prose, source, language: '', dialect }),
      ...codeSpans.flatMap((span) => inCodeSpan(text, span)),
    ].filter((mention) => !isCoveredByLink(text, labelled, mention)),
    ...links.flatMap(({ start, end }) => {
      const target = text.slice(start, end);
      return inPassage(start, { place: 'link', text: target, source: target, language: '' });
    }),
  ];
}

/** The references that follow from one, such as the values that its sentence gives a name. */
function derivedFrom(text: string, mention: Mention, findSentence: () => Span): Mention[] {
  const readSentence = (): { whole: string; before: string } => {
    const { start, end } = findSentence();
    return { whole: text.slice(start, end), before: text.slice(start, mention.start) };
  };
  const derived: Mention[] = [];
  for (const [kind, { derive }] of allRules())
    for (const more of derive?.(mention, readSentence) ?? [])
      derived.push(extended(mention, { ...more, kind }));
  return derived;
}

/** What a block has in itself, whatever stands around it. */
interface BlockReading {
  /** The offset that the block had when it was read. */
  readonly start: number;
  readonly found: readonly Mention[];
  /** Its text with `@` for each character of code, of a link's target and of a path. */
  readonly masked: string;
}

function readBlock(text: string, block: Block, dialect: Dialect): BlockReading {
  const inlines = readInlines(text, block);
  const found = block.kind === 'code' ? inFence(text, block) : inProse(text, block, inlines, dialect);
  if (found.length === 0) return { start: block.start, found, masked: '' };
  const ticked = inlines.codeSpans.map(({ start, end }) => ({ start: start - 1, end: end + 1 }));
  const paths = found.filter(({ kind, place }) => kind === 'path' && place !== 'span');
  const masked = maskedText(text, block, [...ticked, ...inlines.links, ...paths], '@');
  return { start: block.start, found, masked };
}

function recallBlock(text: string, block: Block, dialect: Dialect, recall: Recall): BlockReading {
  const { kind, isQuoted, language, start, end } = block;
  const key = `${dialect} ${kind} ${isQuoted} ${language} ${text.slice(start, end)}`;
  const known = recall(key, () => readBlock(text, block, dialect));
  const shift = start - known.start;
  const found = known.found.map((one) => ({ ...one, start: one.start + shift, end: one.end + shift }));
  return { start, found, masked: known.masked };
}

function inBlock(
  text: string,
  block: Block,
  { found, masked }: BlockReading,
  context: WordingReader,
): Mention[] {
  if (found.length === 0) return [];
  const struckOut = matchesOf(masked, STRUCK_OUT).map(({ index, 0: { length } }) => ({
    start: block.start + index,
    end: block.start + index + length,
  }));
  return found.flatMap((bare) => {
    const wording = context.of(block, masked, bare, struckOut);
    const { disregards } = RULES[bare.kind];
    const fromWording = wording.signals?.filter((id) => !disregards?.includes(id)) ?? [];
    const signals = fromWording.length > 0 ? (bare.signals ?? []).concat(fromWording) : bare.signals;
    const mention = Object.assign(extended(bare, wording), { signals });
    return [mention, ...derivedFrom(text, mention, () => sentenceAround(masked, block, mention))];
  });
}

function inFrontmatter(frontmatter: string): Mention[] {
  const values = withoutUrls(blanked(frontmatter, OTHER_KEYS));
  const context = new WordingReader(frontmatter);
  const block: Block = {
    kind: 'code',
    start: 0,
    end: values.length,
    section: null,
    item: null,
    isQuoted: false,
    language: '',
    lead: null,
  };
  const spans = matchesOf(values, /`([^`\n]+)`/g).map(({ index, 0: { length } }) => ({
    start: index + 1,
    end: index + length - 1,
  }));
  const found = [
    ...inPassage(0, { place: 'frontmatter', text: values, source: frontmatter, language: '' }),
    ...spans.flatMap((span) => inCodeSpan(values, span)).filter(({ kind }) => kind !== 'path'),
  ];
  const masked = found.length > 0 ? maskedText(values, block, found, '@').replaceAll('`', '@') : '';
  return found.map((mention) => extended(mention, context.of(block, masked, mention, [])));
}

/** An `obsx-ignore` comment covers the block that it stands in or, where it stands alone, the next block or table. */
function findIgnoredBlocks(text: string, blocks: readonly Block[]): Set<Block> {
  const ignored = new Set<Block>();
  for (const [index, block] of /obsx-ignore/i.test(text) ? blocks.entries() : []) {
    if (block.kind === 'code') continue;
    const words = maskedText(text, block, readInlines(text, block).codeSpans, '@');
    const others = words.replace(IGNORE, '');
    const next = blocks[index + 1];
    if (others === words) continue;
    if (/[^\s>]/.test(others)) ignored.add(block);
    else if (next?.kind === 'row')
      for (const row of blocks.filter((one) => one.kind === 'row' && (one === next || one.lead === next)))
        ignored.add(row);
    else if (next) ignored.add(next);
  }
  return ignored;
}

/** Most references are typed as their target, and then share its string. */
function typedIn(text: string, { start, end, target }: Mention): string {
  const typed = text.slice(start, end);
  return typed === target ? target : typed;
}

/** Finds every reference in a note. `bodyStart` is where its frontmatter ends. */
export function extractReferences(text: string, bodyStart = 0, dialect: Dialect = 'markdown'): Extraction {
  return finishAtOnce(extractInSteps(text, bodyStart, dialect));
}

/** The same, a block at a time, so that a long note does not hold up an editor. */
export function* extractInSteps(
  text: string,
  bodyStart: number,
  dialect: Dialect,
  recall?: Recall,
): Steps<Extraction> {
  const markdown = parseMarkdown(text, bodyStart, text.length, dialect);
  const { blocks, items } = markdown;
  const hidden = text.includes('%%') ? obsidianComments(markdown) : [];
  const context = new WordingReader(text);
  const ignored = findIgnoredBlocks(text, blocks);
  const found = inFrontmatter(text.slice(0, bodyStart));
  for (const block of blocks) {
    yield;
    const reading = recall ? recallBlock(text, block, dialect, recall) : readBlock(text, block, dialect);
    for (const mention of inBlock(text, block, reading, context))
      found.push(ignored.has(block) ? { ...mention, signals: ['ignored'], saysMade: undefined } : mention);
  }
  // Kiro marks a task that may be skipped with a star after its box.
  const isOptional = ({ start, isTicked }: Box): boolean => !isTicked && text.startsWith('* ', start + 3);
  const boxes = items.flatMap(({ box }) => (box && box.mark !== '-' && !isOptional(box) ? box.isTicked : []));
  const ticked = boxes.filter(Boolean).length;
  return {
    references: found
      .filter(({ start }) => !hidden.some((comment) => contains(comment, start)))
      .map((one) => extended(one, { text: typedIn(text, one) }))
      .sort((a, b) => a.start - b.start),
    kept: matchesOf(text, KEEP).map(([, kept = '']) => kept.replace(/^`(.+)`$/, '$1')),
    boxes: { open: boxes.length - ticked, ticked },
  };
}
