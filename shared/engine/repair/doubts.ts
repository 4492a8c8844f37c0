import { posix } from 'node:path';
import { getOrAdd, groupBy, unique } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import { once } from '../../base/once';
import { blockFinder } from '../../document/markdown/block-at';
import type { Block } from '../../document/markdown/parse';
import type { Span } from '../../document/markdown/span';
import { isEntryPage } from '../../document/genre/paths';
import { isTest } from '../../repo/code/file-kinds';
import { keepsName } from '../../repo/git/rename-pairs';
import type { Reference } from '../../references/reference';
import type { ReadSubject } from '../../references/subject';
import { lettersOf } from '../../document/conventions/slugs';
import type { Replacement } from './replacements';

/** A replacement, with the reference that it is for. */
export interface Proposal extends Replacement {
  readonly reference: Reference;
  /** Whether the commit that broke it also edited its page. */
  readonly wasSeen: () => boolean;
}

const REACH = 300;
/** A full stop, a blank line, or a line that starts with anything but a word or a code span. */
const SENTENCE_END = /[.!?]\s|\n(?![ \t]*(?:[a-z(]|`[^`]))/i;

/** Words around a slash that do not end in a file's name. */
const FOLDER = /(?<![\w./@-])[\w./@-]{0,200}\/[\w@-]*(?![\w/@-]|\.\w)/g;
const CHECKOUT = /^\W*git (?:checkout|switch) (?!-|(?:main|master|develop)\s)\S+/m;

/** A sentence that already holds the successor probably tells of the change, and a repair would garble it. */
function isInSentence(text: string, { start, end, next }: Proposal): boolean {
  const before =
    text
      .slice(Math.max(0, start - REACH), start)
      .split(SENTENCE_END)
      .at(-1) ?? '';
  const after = text.slice(end, end + REACH).split(SENTENCE_END)[0] ?? '';
  const pieces = `${before} ${after}`.split(next);
  return pieces
    .slice(1)
    .some((piece, index) => !/^[\w/-]|^\.\w/.test(piece) && !/[\w.-]$/.test(pieces[index] ?? ''));
}

const isInFolder = (path: string, folder: string): boolean =>
  `/${path}`.includes(`/${folder.replace(/^[./]*\/|\/$/g, '')}/`);

const wordsOf = (name: string): string[] =>
  (name.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])/g) ?? []).map((word) => word.toLowerCase());

/** A word with a capital in the middle of a sentence. */
const PROPER_NAME = /(?<=[a-z,] | \()[A-Z][a-z]+\b/g;

/** Whether it has another name now, and has not merely changed its folder or its dialect. */
function isRenamed({ kind, from, to }: Proposal): boolean {
  if (kind === 'link' || kind === 'anchor') return false;
  return kind !== 'path' || to === undefined || !keepsName({ from, to });
}

/** In prose, `Node.js` is no file, although the repo's `Node.js` has become `Node.ts`. */
function mayBeProduct({ reference: { kind, place, text }, next }: Proposal): boolean {
  return kind === 'path' && place === 'prose' && !text.includes('/') && keepsName({ from: text, to: next });
}

/** After `cd api`, a path from the repo's root leads nowhere. The command needs another `cd`. */
function hasLeftItsCommand({ reference: { folder }, next, from, to = from }: Proposal): boolean {
  return (
    folder !== undefined && isInFolder(from, folder) && !isInFolder(to, folder) && !next.startsWith('../')
  );
}

/** Where a page stands, as far as that bears on what its paths mean. */
export interface PagePlace {
  /** Its path in the repo, or null outside it. */
  readonly path: string | null;
  readonly isInManual: boolean;
  /** Whether another file of the repo has the very same text. */
  readonly hasCopy: () => boolean;
  /** The folder of the innermost package that holds a path. It is empty for the root. */
  readonly packageOf: (path: string) => string;
}

/** Finds the successors that would hold, and yet make their passage say something else than it did. */
export class PassageDoubts {
  private readonly text: string;
  private readonly blockAt = once(() => blockFinder(this.text, this.subject.note.bodyStart));
  private readonly byText = once(() => groupBy(this.subject.references, ({ text }) => text));
  private readonly foldersBySpan = new Map<string, string[]>();
  private readonly listsByText = new Map<string, Set<unknown>>();
  private readonly proposalOf: Map<string, Proposal>;
  private readonly byNext: Map<string, Proposal[]>;

  constructor(
    private readonly subject: ReadSubject,
    private readonly page: PagePlace,
    proposals: readonly Proposal[],
    /** The fragments of the links in all pages that are being checked, as `lettersOf` gives them. */
    private readonly fragments: () => ReadonlySet<string>,
  ) {
    this.text = subject.note.text;
    this.proposalOf = new Map(proposals.map((proposal) => [proposal.reference.text, proposal]));
    this.byNext = groupBy(this.proposalOf.values(), ({ next }) => next);
  }

  concern(proposal: Proposal): boolean {
    return (
      this.wouldRepeat(proposal) ||
      this.hasLeftItsFolder(proposal) ||
      this.needsOtherProgram(proposal) ||
      this.followsCheckout(proposal) ||
      hasLeftItsCommand(proposal) ||
      this.wouldBreakAnchor(proposal) ||
      this.hasLeftItsPage(proposal) ||
      this.mayBeReaders(proposal) ||
      this.mayBeServed(proposal) ||
      mayBeProduct(proposal) ||
      this.wasMerged(proposal) ||
      this.wouldPartCopies(proposal) ||
      (isRenamed(proposal) && (this.wasLeftOnPurpose(proposal) || this.keepsOldTopic(proposal)))
    );
  }

  /** `/images/a.png` still works on a site that has moved into a folder, with both the page and the image. */
  private mayBeServed({ reference: { kind, text }, next }: Proposal): boolean {
    if (kind !== 'link' || !text.startsWith('/') || !next.endsWith(text)) return false;
    return `/${this.page.path}`.startsWith(`${next.slice(0, -text.length)}/`);
  }

  /** A page with a copy in another folder is made from that or for it, and so are its links to files outside its own. */
  private wouldPartCopies({ kind, next, reference }: Proposal): boolean {
    return (
      kind === 'link' && reference.text.startsWith('../') && next.startsWith('../') && this.page.hasCopy()
    );
  }

  /** Whether two names of the page have one successor, which then is neither of them. */
  private wasMerged({ kind, next, reference }: Proposal): boolean {
    return (
      kind === 'name' && !!this.byNext.get(next)?.some((other) => other.reference.text !== reference.text)
    );
  }

  /** Whoever renamed it edited this page, which now has both names. So the old one may be meant where it stayed. */
  private wasLeftOnPurpose({ wasSeen, next }: Proposal): boolean {
    return this.byText().has(next) && wasSeen();
  }

  /** Whether a word gave way to another, and yet names the page or a product in the line: `fax.md`, "the Acme client". */
  private keepsOldTopic({ reference, start, end, next }: Proposal): boolean {
    const [old = [], fresh = []] = [reference.text, next].map((name) => wordsOf(posix.parse(name).name));
    if (fresh.every((word) => old.includes(word))) return false;
    const before = /.*$/.exec(this.text.slice(Math.max(0, start - REACH), start))?.[0] ?? '';
    const after = /.*/.exec(this.text.slice(end, end + REACH))?.[0] ?? '';
    const topics = [
      posix.parse(this.subject.note.path).name,
      ...(`${before}\0${after}`.match(PROPER_NAME) ?? []),
    ];
    return topics.some(
      (topic) => old.includes(topic.toLowerCase()) && !wordsOf(next).includes(topic.toLowerCase()),
    );
  }

  /** A README or an agent's file tells of its own folder, and would claim a file that has left it. */
  private hasLeftItsPage({ kind, from, to }: Proposal): boolean {
    const { path } = this.page;
    if (kind !== 'path' || to === undefined || path === null || !isEntryPage(path)) return false;
    const folder = `${posix.dirname(path)}/`;
    return !folder.startsWith('.') && from.startsWith(folder) && !to.startsWith(folder);
  }

  /** A manual's `src/index.js`, or any test that it names, may be the reader's file, whatever became of the repo's own. */
  private mayBeReaders({ kind, from }: Proposal): boolean {
    return kind === 'path' && this.page.isInManual && (/^(?:\.?[a-z]+\/)?[^/]+$/.test(from) || isTest(from));
  }

  /** Whether an earlier line of its fence has switched to a branch or a tag, where the file may not have moved. */
  private followsCheckout({ reference: { place, start } }: Proposal): boolean {
    const block = place === 'fence' ? this.blockAt()(start) : undefined;
    return !!block && CHECKOUT.test(this.text.slice(Math.max(block.start, start - REACH), start));
  }

  /** Whether it stands in a heading that a link leads to. The heading's anchor is made of its words. */
  private wouldBreakAnchor({ kind, start }: Proposal): boolean {
    const block = kind === 'link' || kind === 'anchor' ? undefined : this.blockAt()(start);
    return (
      block?.kind === 'heading' && this.fragments().has(lettersOf(this.text.slice(block.start, block.end)))
    );
  }

  /** Whether the sentence has the successor already, or the list has an entry for it. */
  private wouldRepeat(proposal: Proposal): boolean {
    const { reference, next } = proposal;
    const isLink = reference.kind === 'link' || reference.kind === 'anchor';
    if (
      !isLink &&
      reference.place !== 'fence' &&
      reference.place !== 'tree' &&
      isInSentence(this.text, proposal)
    )
      return true;
    const others = this.byText().get(next);
    const own = others && this.listHeadedBy(reference);
    const lists = (): Set<unknown> => new Set(others?.map((other) => this.listHeadedBy(other)));
    return !!own && getOrAdd(this.listsByText, next, lists).has(own);
  }

  /**
   * Whether a command is given a script that has gained or lost its types, or a test that went to another package.
   * Either may need another program.
   */
  private needsOtherProgram({ reference: { kind, place, start }, from, to = from }: Proposal): boolean {
    if (kind !== 'path' || (place !== 'fence' && place !== 'span')) return false;
    const hasTypes = (path: string): boolean => /\.[cm]?tsx?$/.test(path);
    const { packageOf } = this.page;
    const isOther = hasTypes(from) !== hasTypes(to) || (isTest(from) && packageOf(from) !== packageOf(to));
    return isOther && /[\w-][ =]+["']?$/.test(this.text.slice(Math.max(0, start - REACH), start));
  }

  /** Whether a short path stands under words that name its old folder, which the file has left. */
  private hasLeftItsFolder({ reference, from, to }: Proposal): boolean {
    if (reference.kind !== 'path' || to === undefined || !from.endsWith(`/${tidyPath(reference.target)}`))
      return false;
    const block = this.blockAt()(reference.start);
    const folders = (block ? wordsAbove(block) : []).flatMap(({ start, end }) =>
      getOrAdd(this.foldersBySpan, `${start} ${end}`, () =>
        unique(this.text.slice(start, end).match(FOLDER) ?? []),
      ),
    );
    const holdsIt = (folder: string): boolean => isInFolder(to, this.proposalOf.get(folder)?.to ?? folder);
    const wasLeft = (folder: string): boolean =>
      isInFolder(from, folder) && !isInFolder(tidyPath(reference.target), folder) && !holdsIt(folder);
    // A name alone takes its folder from those words, also where the file had left it before its last move.
    const namesOther = !reference.target.includes('/') && folders.some((folder) => folder.endsWith('/'));
    return (
      folders.some(wasLeft) ||
      (namesOther && posix.dirname(from) !== posix.dirname(to) && !folders.some(holdsIt))
    );
  }

  /** What stands for the list, table or diagram in which a reference is the first word of an entry. */
  private listHeadedBy({ start, place, target }: Reference): unknown {
    const block = this.blockAt()(start);
    if (!block) return null;
    if (place === 'tree') return `${block.start} ${target.replace(/[^/]+\/?$/, '')}`;
    if (
      !/^[\s|>*_`[]*(?:[^\]]*\]\()?$/.test(this.text.slice(block.start, Math.min(start, block.start + REACH)))
    )
      return null;
    if (block.kind === 'row') return block.lead;
    return block.item && (block.item.lead ?? block.item.section ?? 'top');
  }
}

/** A block, what leads into it, and the headings that it stands under. */
function wordsAbove(block: Block): Span[] {
  const spans: Span[] = [block];
  if (block.lead && !block.item)
    spans.push(block.lead, ...(block.kind === 'row' && block.lead.lead ? [block.lead.lead] : []));
  for (let { item } = block; item; item = item.parent) if (item.lead) spans.push(item.lead);
  for (let { section } = block; section; section = section.parent) spans.push(section);
  return spans;
}
