import { extended } from '../../base/objects';
import { finishAtOnce } from '../../base/pace';
import type { Steps } from '../../base/pace';
import { matchesOf } from '../../base/text';
import { readInlines } from '../../markdown/inline';
import type { Inlines, Link } from '../../markdown/inline';
import { parseMarkdown } from '../../markdown/parse';
import type { Block, Box } from '../../markdown/parse';
import { contains, replaceSpans } from '../../markdown/span';
import type { Span } from '../../markdown/span';
import { obsidianComments } from '../../notes/comments';
import type { Reference } from '../reference';
import { findCommandTokens } from './commands';
import { ContextReader, sentenceAround } from './context';
import { findIncludes, findLinkTokens, isExternal } from './links';
import { literalsOfSentence } from './literals';
import { findNameTokens } from './names';
import { findPathTokens, isWholeSpanPath } from './paths';
import { findTreeEntries, isTreeDiagram } from './trees';

/** All that is read from a note's text. It depends on nothing else, so it can be cached by that text. */
export interface Extraction {
  /** In the order of the text. */
  readonly references: readonly Reference[];
  /** The texts that its `obsx-keep` comments name. */
  readonly kept: readonly string[];
  readonly boxes: { readonly open: number; readonly ticked: number };
}

type Mention = Omit<Reference, 'text'>;
type Token = Span & Partial<Mention> & Pick<Mention, 'target'>;

const MAX_SPAN_LENGTH = 300;
const MAX_VALUES_FOR_NAME = 6;
const KEEP = /<!--\s*obsx-keep:?\s+(.{1,500}?)\s*-->/gi;
/** Kiro's `#[[file:a.ts]]` is no wikilink. */
const URL_OR_WIKILINK = /\b[a-z]{2,12}:\/\/[^\s`<>"]+|\[\[(?!file:)[^\]\n]{1,400}\]\]/g;
const STRUCK_OUT = /~~(?=\S)[^~]{1,600}~~|<(s|del)>.{1,600}?<\/\1>/gs;
/** What a fence in these languages shows is a program's output, or a sample of a text. */
const SHOWS_OUTPUT = /^(?:diff|patch|log|output|xml|csv|markdown|md|mdx|gitignore|math)$/;
const SHOWS_SETTINGS = /^(?:ya?ml|jsonc?|toml|[jt]sx?|javascript|typescript)$/;
/** The path in an import starts from the file that the snippet would stand in, which is not known. */
const IMPORT_PATH = /(?<=\b(?:from|import|require\(|mock\() ?)["'][^"'\n]+["']/g;
/** "Set `USE_TLS` to true" says what the reader may choose, and not what the code has. */
const SETS_VALUE = /(?<!\b(?:is|are|we) )\b(?:set|setting|pass|export) `$/i;
/** These keys are judged by their own rules, or record what was once done. */
const OTHER_KEYS =
  /^["']?(?:sources?(?:[ _-]\w+)*|done[ _-]when|verification[ _-]source|derived[ _-]from|supersede[sd](?:[ _-]by)?|conflicts[ _-]with|id|aliases|tags|globs|applyTo|modified[ _-]files|inputDocuments)["']?:.*(?:\r?\n[ \t-].*)*/gim;

const blanked = (text: string, pattern: RegExp): string =>
  text.replace(pattern, (found) => ' '.repeat(found.length));

const withoutUrls = (text: string): string =>
  text.includes('://') || text.includes('[[') ? blanked(text, URL_OR_WIKILINK) : text;

function mentions(
  tokens: readonly Token[],
  offset: number,
  kind: Mention['kind'],
  place: Mention['place'],
): Mention[] {
  return tokens.map((token) => ({
    kind,
    place,
    ...token,
    start: token.start + offset,
    end: token.end + offset,
  }));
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

function inFence(text: string, block: Block): Mention[] {
  if (SHOWS_OUTPUT.test(block.language)) return [];
  const code = withoutUrls(text.slice(block.start, block.end));
  if (isTreeDiagram(code)) {
    const { entries, others } = findTreeEntries(code);
    return [
      ...mentions(entries, block.start, 'path', 'tree'),
      ...mentions(others, block.start, 'path', 'fence'),
    ];
  }
  // A command in a sample of settings, such as a workflow for CI, may be one that the reader's project is to have.
  const commands = findCommandTokens(code).map((token) =>
    SHOWS_SETTINGS.test(block.language) ? { ...token, isPlanned: true as const } : token,
  );
  return [
    ...mentions(findPathTokens(blanked(code, IMPORT_PATH)), block.start, 'path', 'fence'),
    ...mentions(commands, block.start, 'command', 'fence'),
  ];
}

function inCodeSpan(text: string, { start, end }: Span): Mention[] {
  if (end - start > MAX_SPAN_LENGTH) return [];
  const code = withoutUrls(text.slice(start, end));
  const paths = isWholeSpanPath(code)
    ? [{ start: 0, end: code.length, target: code }]
    : findPathTokens(blanked(code, IMPORT_PATH));
  const names = findNameTokens(code).map((span) => ({ target: code.slice(span.start, span.end), ...span }));
  return [
    ...mentions(paths, start, 'path', 'span'),
    ...mentions(names, start, 'name', 'span'),
    ...mentions(findCommandTokens(code), start, 'command', 'span'),
  ];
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

function inProse(text: string, block: Block, { codeSpans, links, comments }: Inlines): Mention[] {
  const prose = withoutUrls(maskedText(text, block, [...codeSpans, ...links, ...comments], ' '));
  const labelled = links.filter(({ label }) => label).slice(0, 200);
  return [
    ...[
      ...mentions(findPathTokens(prose), block.start, 'path', 'prose'),
      ...codeSpans.flatMap((span) => inCodeSpan(text, span)),
    ].filter((mention) => !isCoveredByLink(text, labelled, mention)),
    ...links.flatMap(({ start, end }) =>
      mentions(findLinkTokens(text.slice(start, end)), start, 'link', 'prose'),
    ),
  ];
}

/** A name whose sentence gives values is also a reference to each of them. */
function valuesOf(text: string, name: Mention, sentence: Span): Mention[] {
  const words = text.slice(sentence.start, sentence.end);
  if (SETS_VALUE.test(text.slice(sentence.start, name.start))) return [];
  const literals = literalsOfSentence(words).filter((literal) => !literal.includes(name.target));
  return literals.slice(0, MAX_VALUES_FOR_NAME).map((literal) =>
    extended(name, {
      kind: 'value' as const,
      literals: [literal, ...literals.filter((other) => other !== literal)],
    }),
  );
}

function inBlock(text: string, block: Block, context: ContextReader): Mention[] {
  const inlines = readInlines(text, block);
  const includes = mentions(
    findIncludes(text.slice(block.start, block.end)),
    block.start,
    'link',
    'prose',
  ).filter(({ start }) => !inlines.codeSpans.some((span) => contains(span, start)));
  const found = (block.kind === 'code' ? inFence(text, block) : inProse(text, block, inlines))
    .filter(({ start }) => !includes.some((include) => contains(include, start)))
    .concat(includes);
  if (found.length === 0) return found;
  const ticked = inlines.codeSpans.map(({ start, end }) => ({ start: start - 1, end: end + 1 }));
  const paths = found.filter(({ kind, place }) => kind === 'path' && place !== 'span');
  const masked = maskedText(text, block, [...ticked, ...inlines.links, ...paths], '@');
  const struckOut = matchesOf(masked, STRUCK_OUT).map(({ index, 0: { length } }) => ({
    start: block.start + index,
    end: block.start + index + length,
  }));
  return found.flatMap((bare) => {
    const mention = extended(bare, context.of(block, masked, bare, struckOut));
    const hasValues = mention.kind === 'name' && !mention.exemption && !mention.isInOpenBox;
    return hasValues
      ? [mention, ...valuesOf(text, mention, sentenceAround(masked, block, mention))]
      : mention;
  });
}

function inFrontmatter(frontmatter: string): Mention[] {
  const values = withoutUrls(blanked(frontmatter, OTHER_KEYS));
  const context = new ContextReader(frontmatter);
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
    ...mentions(findPathTokens(values), 0, 'path', 'frontmatter'),
    ...spans.flatMap((span) => inCodeSpan(values, span)).filter(({ kind }) => kind !== 'path'),
  ];
  const masked = found.length > 0 ? maskedText(values, block, found, '@').replaceAll('`', '@') : '';
  return found.map((mention) => extended(mention, context.of(block, masked, mention, [])));
}

/** Finds every reference in a note. `bodyStart` is where its frontmatter ends. */
export function extractReferences(text: string, bodyStart = 0): Extraction {
  return finishAtOnce(extractInSteps(text, bodyStart));
}

/** The same, a block at a time, so that a long note does not hold up an editor. */
export function* extractInSteps(text: string, bodyStart: number): Steps<Extraction> {
  const markdown = parseMarkdown(text, bodyStart);
  const { blocks, items } = markdown;
  const hidden = text.includes('%%') ? obsidianComments(markdown) : [];
  const context = new ContextReader(text);
  const found = inFrontmatter(text.slice(0, bodyStart));
  for (const block of blocks) {
    yield;
    for (const mention of inBlock(text, block, context)) found.push(mention);
  }
  // Kiro marks a task that may be skipped with a star after its box.
  const isOptional = ({ start, isTicked }: Box): boolean => !isTicked && text.startsWith('* ', start + 3);
  const boxes = items.flatMap(({ box }) => (box && box.mark !== '-' && !isOptional(box) ? box.isTicked : []));
  const ticked = boxes.filter(Boolean).length;
  return {
    references: found
      .filter(({ start }) => !hidden.some((comment) => contains(comment, start)))
      .map((one) => extended(one, { text: text.slice(one.start, one.end) }))
      .sort((a, b) => a.start - b.start),
    kept: matchesOf(text, KEEP).map(([, kept = '']) => kept.replace(/^`(.+)`$/, '$1')),
    boxes: { open: boxes.length - ticked, ticked },
  };
}
