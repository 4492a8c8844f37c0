import MarkdownIt from 'markdown-it';
import { groupBy } from '../../base/collections';
import { once } from '../../base/once';
import { replaceSpans } from '../../document/markdown/span';
import { isBreakage } from '../../references/outcome';
import type { Citation, Outcome } from '../../references/outcome';
import type { Reference } from '../../references/reference';
import { RepoView } from '../../references/repo-view';
import type { ReadSubject } from '../../references/subject';
import { readSubjects } from '../read-subjects';
import { checkMentions } from '../run-rules';
import type { Proposal } from './doubts';
import { editsFor } from './replacements';

/** One edit that breaks its paragraph hides those after it, so they are tried again without it, this many times. */
const MAX_READINGS = 4;

const renderer = once(() => new MarkdownIt({ html: true }));
const tagsOf = (markdown: string): string =>
  renderer()
    .renderInline(markdown)
    .match(/<\/?\w+/g)
    ?.join() ?? '';

/** In prose, `src/__init__.py` shows as bold words, and no longer as a path. */
function showsAsTyped({ reference: { kind, place, text }, next }: Proposal): boolean {
  return kind !== 'path' || place !== 'prose' || tagsOf(next) === tagsOf(text);
}

/** A code span with a space in it may be a command, so not every path that fills one can be read back. */
function fillsSpanWithSpaces(text: string, { reference, start, end, next }: Proposal): boolean {
  const isWholeSpan = reference.place === 'span' && text[start - 1] === '`' && text[end] === '`';
  return reference.kind === 'path' && isWholeSpan && /^[^`|]+ [^`|]+$/.test(next);
}

interface Reading {
  /** The note with the edits made. */
  readonly subject: ReadSubject;
  /** For each edit that is read back as a reference of its kind: that one, and any other that starts with it. */
  readonly readBack: Map<Proposal, Reference[]>;
}

async function readWithEdits(
  view: RepoView,
  subject: ReadSubject,
  proposals: readonly Proposal[],
): Promise<Reading> {
  const { surroundings } = view;
  const { note } = subject;
  const edits = editsFor(note.text, proposals);
  const edited = surroundings.notes.parse(note.path, replaceSpans(note.text, [...edits.values()].flat()));
  const [read = subject] = await readSubjects(
    surroundings,
    [{ ...subject, note: edited, isLive: true }],
    () => true,
  );
  const harmsFrontmatter = edited.problems.length > note.problems.length || (!!edited.damage && !note.damage);
  const byStart = groupBy(read.references, ({ start }) => start);
  const readBack = new Map<Proposal, Reference[]>();
  let shift = 0;
  for (const [proposal, own] of edits) {
    for (const { start, end, text } of own) shift += text.length - (end - start);
    const there = byStart.get(proposal.end + shift - proposal.next.length) ?? [];
    const isSame = ({ kind, text }: Reference): boolean => kind === proposal.kind && text === proposal.next;
    const isHarmful = harmsFrontmatter && proposal.start < note.bodyStart;
    if (there.some(isSame) && !isHarmful && showsAsTyped(proposal))
      readBack.set(
        proposal,
        there.filter(({ kind }) => kind !== 'value'),
      );
  }
  return { subject: { ...read, references: [...readBack.values()].flat() }, readBack };
}

async function readRepaired(
  view: RepoView,
  subject: ReadSubject,
  proposals: readonly Proposal[],
): Promise<Reading> {
  let open = proposals;
  for (let count = 1; ; count++) {
    const reading = await readWithEdits(view, subject, open);
    const failed = open.filter((proposal) => !reading.readBack.has(proposal));
    const culprits = new Set(failed.filter(({ next }) => next === failed[0]?.next));
    if (count === MAX_READINGS || culprits.size === failed.length) return reading;
    open = open.filter((proposal) => !culprits.has(proposal));
  }
}

function leadsToSuccessor(
  { kind, to }: Proposal,
  reference: Reference,
  outcome: Outcome | undefined,
): boolean {
  // Such as the anchor of a link that now leads to another file.
  if (reference.kind !== kind) return !outcome || !isBreakage(outcome);
  return outcome?.status === 'holds' && (to === undefined || outcome.path === to);
}

/**
 * The one test of an edit: the repaired text is parsed and checked again, and an edit stands only if its reference
 * then holds, and leads to the successor. Gives the proposals that stand. Each note's are in the order of its text.
 */
export async function tryProposals(
  view: RepoView,
  bySubject: ReadonlyMap<ReadSubject, readonly Proposal[]>,
): Promise<Set<Proposal>> {
  const readings: Reading[] = [];
  for (const [subject, proposals] of bySubject) readings.push(await readRepaired(view, subject, proposals));
  const { revision } = await view.present();
  const surroundings = { ...view.surroundings, readRevision: () => Promise.resolve(revision) };
  const subjects = readings.map(({ subject }) => subject);
  const citations = subjects.flatMap((subject) =>
    subject.references.map((reference): Citation => ({ subject, reference })),
  );
  const outcomes = await checkMentions(
    surroundings,
    new RepoView(view.repo, surroundings, subjects, view.revisionName, []),
    citations,
  );
  const outcomeOf = new Map([...outcomes].map(([{ reference }, outcome]) => [reference, outcome]));
  // An editor that renames a file has said where it goes, and then nothing is left to try in such a span.
  const told = [...(revision.plannedPath ? bySubject : [])].flatMap(([{ note }, proposals]) =>
    proposals.filter((proposal) => fillsSpanWithSpaces(note.text, proposal)),
  );
  return new Set([
    ...told,
    ...readings.flatMap(({ readBack }) =>
      [...readBack].flatMap(([proposal, references]) =>
        references.every((reference) => leadsToSuccessor(proposal, reference, outcomeOf.get(reference)))
          ? proposal
          : [],
      ),
    ),
  ]);
}
