import { getOrAdd } from '../base/collections';
import { matchesOf } from '../base/text';
import type { Block, Heading, ListItem } from '../document/markdown/parse';
import { contains } from '../document/markdown/span';
import type { Span } from '../document/markdown/span';
import { isInExampleProject } from '../document/genre/paths';
import { ABOVE, AFTER, AROUND, BEFORE } from './cues';
import type { SignalId } from './table';

/** What the words around a mention say about it. */
export interface Wording {
  /** What gives cause to doubt that the mention claims anything about today. */
  readonly signals?: readonly SignalId[];
  readonly isInOpenBox?: true;
  /** Its sentence asks for it to be made, or it is a command in an open box, so it need not exist yet. */
  readonly isPlanned?: true;
  /** Its sentence cites a date, or the number of a pull request or an issue. */
  readonly isDated?: true;
  /** It stands in a ticked box which says that this file was made. */
  readonly saysMade?: true;
}

type Mention = Span & { readonly kind: string; readonly target: string };
type Cue = 'log' | 'ban' | 'removal' | 'example';

const IN_SENTENCE = {
  log: 'past-work',
  ban: 'negated',
  removal: 'says-removed',
  example: 'example',
} as const;

/** How far a sentence is followed to either side of a mention. */
const REACH = 300;
/** A full stop, or a line end before what looks like the start of a new line of its own. */
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|\d))[.!?][*_)]*\s|[。！？]|\n(?=\s*(?:\*\*|[-*✅❌] ))/gu;

/** The sentence around a mention, within a block whose code has been masked. A table's row is one sentence. */
export function sentenceAround(masked: string, block: Block, { start, end }: Span): Span {
  const [from, to] = [Math.max(block.start, start - REACH), Math.min(block.end, end + REACH)];
  const nearby = masked.slice(from - block.start, to - block.start);
  if (block.kind === 'code') {
    const lineEnd = nearby.indexOf('\n', end - from);
    const lineStart = from + nearby.slice(0, start - from).lastIndexOf('\n') + 1;
    return { start: lineStart, end: lineEnd === -1 ? to : from + lineEnd };
  }
  const breaks = block.kind === 'row' ? [] : matchesOf(nearby, SENTENCE_END);
  const last = breaks.findLast(({ index }) => from + index < start);
  const next = breaks.find(({ index }) => from + index >= end);
  return { start: last ? from + last.index + last[0].length : from, end: next ? from + next.index : to };
}

/** A status, acceptance criteria or a box show that a note is about a piece of work. */
const WORK_ITEM = /^\W{0,6}(?:status\b|acceptance criteria|\[[ x]\] )|^# (?:task|story)\b/im;
const DECISION =
  /^## (?:\d\W+)?(?:decision(?: outcome)?|決策|决策|決定|决定|entscheidung|decisi[óã][no])\s*$/im;
const DATED_ENTRY = /^[\s|*_[(]*20\d\d-\d\d-\d\d/;
/** A colour such as `#333` mostly stands in a code span, and a date in a path is part of a longer word. */
const MARK_OF_TIME = /(?<![\w/&#"'-])(?:#[1-9]\d{1,4}|20\d\d-\d\d-\d\d)(?![\w/-]|\.\w)/;
const BAD_SAMPLE = /(?:\/\/|#) *(?:❌|(?:bad|wrong|before|old)\b *(?:[:(-]|$)).*\r?\n$(?![^])/im;

/** Whether a fence in this language holds commands. */
export function isShell(language: string): boolean {
  return /^(?:sh|bash|zsh|shell|console|powershell)$/.test(language);
}

/** A link, a command or an example project under "Examples" is there to be used, though it may also be made up. */
function isWorkingExample({ kind, target }: Mention, { language }: Block): boolean {
  return ['link', 'anchor', 'command'].includes(kind) || isShell(language) || isInExampleProject(target);
}

/** A made-up path is short. One through three folders, if the repo had it, points the reader to a real model. */
function isLongPath({ kind, target }: Mention): boolean {
  return kind === 'path' && /^(?:[^/]+\/){3}./.test(target);
}

/** Logseq has no boxes. It marks a block as finished with a word at its start. */
function isFinishedBlock(text: string): boolean {
  return /^(?:DONE|CANCELL?ED) /.test(text);
}

function nearestBox(item: ListItem | null): ListItem['box'] {
  return item ? (item.box ?? nearestBox(item.parent)) : null;
}

/** Tells, from the words around a mention and above it, whether it claims that the thing exists today. */
export class WordingReader {
  private readonly bySection = new Map<Heading, Cue | null>();
  private readonly byBlock = new Map<Block, Cue | null>();
  private readonly byLead = new Map<Block, Cue | null>();

  constructor(private readonly text: string) {}

  /** `masked` is the block's text with `@` in the place of each character of code. */
  of(block: Block, masked: string, mention: Mention, struckOut: readonly Span[]): Wording {
    const sentence = sentenceAround(masked, block, mention);
    const words = (from: number, to: number): string =>
      masked
        .slice(from - block.start, to - block.start)
        .replace(/\s{2,}|[^\S ]/g, ' ')
        .replace(/@+/g, '@');
    const [before, after] = [words(sentence.start, mention.start), words(mention.end, sentence.end)];
    const box = nearestBox(block.item);
    if (struckOut.some((span) => contains(span, mention.start)) || box?.mark === '-')
      return { signals: ['struck-out'] };

    // A link inside quotation marks shows what some other text says.
    const isQuotedLink = mention.kind === 'link' && /"[^"]*\]\($/.test(before) && after.startsWith(')"');
    const own = isQuotedLink
      ? 'example'
      : (this.inSentence(before, after) ?? this.inComment(block, sentence) ?? this.inDatedEntry(block));
    const above = getOrAdd(this.byBlock, block, () => this.above(block));
    const isRealExample = above === 'example' && (isLongPath(mention) || isWorkingExample(mention, block));
    const signals: SignalId[] = own ? [IN_SENTENCE[own]] : [];
    if (this.isSupposed(block, before, after)) signals.push('optional');
    if (mention.kind !== 'link' && AROUND.reader.test(`${before}@${after}`)) signals.push('readers-project');
    if (above && !isRealExample) signals.push(`under-${above}`);

    if (box?.isTicked || (!box && block.item && isFinishedBlock(masked))) {
      const isOwnBox = !!box && block.item?.box === box;
      const saysMade =
        mention.kind === 'path' && isOwnBox && signals.length === 0 && BEFORE.made.test(before);
      return { signals: ['ticked', ...signals], ...(saysMade && { saysMade }) };
    }
    const isPlanned =
      isRealExample ||
      (!!box && mention.kind === 'command') ||
      BEFORE.planned.test(before) ||
      AFTER.planned.test(after) ||
      ABOVE.planned.test(block.section?.text.slice(0, REACH) ?? '');
    return {
      ...(signals.length > 0 && { signals }),
      ...(box && { isInOpenBox: true }),
      ...(isPlanned && { isPlanned }),
      ...(!box && block.kind !== 'code' && MARK_OF_TIME.test(`${before}@${after}`) && { isDated: true }),
    };
  }

  private inSentence(before: string, after: string): Cue | null {
    if (BEFORE.removal.test(before) || AFTER.removal.test(after)) return 'removal';
    if (AROUND.removal.test(`${before}@${after}`)) return 'removal';
    if (AFTER.arrow.test(after) && !/→|->|⇒/.test(before)) return 'removal';
    if (BEFORE.ban.test(before)) return 'ban';
    if (BEFORE.done.test(before)) return 'log';
    return BEFORE.example.test(before) ? 'example' : null;
  }

  /** The reader is told that the thing need not be there. So is a shell, by `||`. */
  private isSupposed(block: Block, before: string, after: string): boolean {
    if (block.kind === 'code' && `${before}${after}`.includes('||')) return true;
    return (BEFORE.condition.test(before) && AFTER.exists.test(after)) || AFTER.optional.test(after);
  }

  /** In a fence, a comment such as `// ❌ Wrong` speaks for the line below it. */
  private inComment(block: Block, line: Span): Cue | null {
    if (block.kind !== 'code') return null;
    const above = this.text.slice(Math.max(block.start, line.start - REACH), line.start);
    return BAD_SAMPLE.test(above) ? 'ban' : null;
  }

  /** A paragraph, an item or a row that starts with a date is an entry of a log, whatever its sentences say. */
  private inDatedEntry({ kind, start }: Block): Cue | null {
    return kind !== 'code' && DATED_ENTRY.test(this.text.slice(start, start + 20)) ? 'log' : null;
  }

  private above(block: Block): Cue | null {
    const leads = block.kind === 'code' || block.kind === 'row' ? [block.lead] : [];
    for (let item = block.item; item; item = item.parent) leads.push(item.lead);
    const fromLead = leads.map((lead) => lead && this.ofLead(lead, block)).find(Boolean);
    return fromLead ?? this.ofSection(block.section);
  }

  /** A paragraph says something about what follows it only when it ends in a colon, or is a short label. */
  private ofLead(lead: Block, block: Block): Cue | null {
    if (lead.kind !== 'paragraph' && !(lead.kind === 'row' && block.kind === 'row')) return null;
    return getOrAdd(this.byLead, lead, () => {
      const lastLine =
        this.text
          .slice(Math.max(lead.start, lead.end - REACH), lead.end)
          .split(/[.!?]\s|\n(?=\*\*)/)
          .at(-1) ?? '';
      const label = lastLine.replace(/`[^`]*`/g, '@');
      if (lead.kind === 'row')
        return label.split('|').some((cell) => ABOVE.removal.test(cell)) ? 'removal' : null;
      const leadsOn = /:[*_\s]*$/.test(label) || label.length < 60;
      return leadsOn ? (this.ofLabel(label) ?? this.inSentence(label.replace(/\s+/g, ' '), '')) : null;
    });
  }

  /** The title says what the whole note is about, and not that nothing in it is live. */
  private ofSection(heading: Heading | null): Cue | null {
    if (!heading || (heading.level === 1 && this.text.lastIndexOf('\n#', heading.start - 2) === -1))
      return null;
    return getOrAdd(
      this.bySection,
      heading,
      () =>
        this.ofLabel(heading.text.slice(0, REACH).replace(/`[^`]*`/g, '@')) ?? this.ofSection(heading.parent),
    );
  }

  private ofLabel(label: string): Cue | null {
    if (ABOVE.background.test(label) && DECISION.test(this.text)) return 'log';
    if (ABOVE.workLog.test(label) && WORK_ITEM.test(this.text)) return 'log';
    return (['log', 'ban', 'removal', 'example'] as const).find((cue) => ABOVE[cue].test(label)) ?? null;
  }
}
