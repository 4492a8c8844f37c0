import { getOrAdd, unique } from '../../base/collections';
import { isInside, tidyPath } from '../../base/globs';
import type { Source } from '../../repo/code/locate';
import { covers } from '../../repo/code/source-check';
import type { Note } from '../../document/notes/note';
import { lineOfField } from '../../document/notes/note';
import { spanOfBroken } from '../../engine/repair/edits';
import type { Finding, Reason, ReasonCode, Touch } from '../state/finding';
import type { Suspect } from './blame';
import { sentenceAround, sentenceAt, sentenceWith } from './sentences';
import type { Sentence } from './sentences';
import type { Diagnostic } from '../../references/diagnostic';
import { impactOfBroken } from '../state/impact';

/** One cause of a warning, with what to look into in order to show it. */
export interface Lead {
  readonly code: ReasonCode;
  readonly message: string;
  /** It is null for a reason that is not about a file. */
  readonly impact: Touch['impact'] | null;
  readonly sentence: Sentence | null;
  /** The files that changed since the baseline. */
  readonly suspect?: Suspect;
  /** The broken reference that it is about. Of several lines with the same fault, it is the first. */
  readonly reference?: Diagnostic;
}

/** Each reason takes a search of the note and a git process. Those past this many are only listed. */
const MAX_TRACED = 40;

/** The frontmatter keys whose line shows each reason. */
const FIELDS: Partial<Record<ReasonCode, readonly string[]>> = {
  marked_deprecated: ['authority_level'],
  marked_conflicting: ['authority_level'],
  marked_stale: ['authority_level'],
  dropped: ['status'],
  no_evidence: ['status'],
  superseded: ['superseded_by'],
  duplicate_id: ['id'],
  conflicts_with: ['conflicts_with'],
  evidence_refuted: ['source_commit', 'source_pr'],
  evidence_unmerged: ['source_commit', 'source_pr'],
  evidence_unconfirmed: ['source_commit', 'source_pr'],
  expired: ['valid_until'],
  head_moved: ['source_commit'],
  commit_not_found: ['source_commit'],
  shallow_clone: ['source_commit'],
  repo_unavailable: ['source_repo'],
};

function fieldSentence(note: Note, reason: Reason): Sentence | null {
  if ('line' in reason) return sentenceAt(note, reason.line);
  if (reason.code === 'upstream_stale') return sentenceWith(note, [reason.upstream]);
  const fields = reason.code === 'too_old' ? [note.fields.timeKey ?? ''] : (FIELDS[reason.code] ?? []);
  return sentenceAt(note, fields.map((field) => lineOfField(note, field)).find(Boolean) ?? null);
}

/** A note may call a file by its name alone. */
function sentenceAbout(note: Note, names: readonly string[], path: string): Sentence | null {
  const lastParts = names.map((name) => name.split(/\.|::|#/).at(-1) ?? '');
  return sentenceWith(note, [...names, ...lastParts, path, path.slice(path.lastIndexOf('/') + 1)]);
}

/** One lead for each reason, and then one for each further file in `touched`, under the code of the first reason. */
export function leadsOf(note: Note, finding: Finding, sources: ReadonlyMap<string, Source>): Lead[] {
  const explained: ((path: string) => boolean)[] = [];
  const aboutFile = (
    reason: Pick<Lead, 'code' | 'message' | 'impact'>,
    path: string,
    more: Partial<Suspect>,
  ): Lead => {
    const { source, names = source?.symbol ? [source.symbol] : [] } = more;
    const test = (file: string): boolean => (source ? covers(source, file) : isInside(file, path));
    explained.push(test);
    const { code, message, impact } = reason;
    return {
      code,
      message,
      impact,
      sentence: sentenceAbout(note, names, source?.target ?? path),
      suspect: { test, ...more, names },
    };
  };
  const firstWithMessage = new Map<string, Diagnostic>();
  for (const reference of finding.broken) getOrAdd(firstWithMessage, reference.message, () => reference);

  const leads = finding.reasons.map((reason, index): Lead => {
    const { code, message } = reason;
    const reference = firstWithMessage.get(message);
    if (index >= MAX_TRACED) return { code, message, impact: null, sentence: null };
    if (reference) {
      explained.push((path) => path === reference.target);
      const sentence = sentenceAround(note, spanOfBroken(note.text, reference)?.start ?? 0);
      return {
        code,
        message,
        impact: impactOfBroken(reference),
        sentence,
        reference,
      };
    }
    if (reason.code === 'cited_name_changed')
      return aboutFile(
        { ...reason, impact: reason.what === 'declaration' ? 'direct' : 'nearby' },
        reason.path,
        { names: [reason.name] },
      );
    if (!('source' in reason)) return { code, message, impact: null, sentence: fieldSentence(note, reason) };
    const source = sources.get(reason.source);
    const isPart = !!source && (source.symbol ?? source.lines) !== null;
    const to = 'moved_to' in reason ? reason.moved_to : undefined;
    const impact = reason.code === 'source_deleted' ? 'gone' : isPart ? 'direct' : 'nearby';
    return aboutFile({ ...reason, impact }, reason.path, {
      source,
      move: to ? { from: reason.path, to } : undefined,
    });
  });
  const { code = 'head_moved' } = leads.find(({ impact }) => impact === null) ?? leads[0] ?? {};
  const unexplained = finding.touched.filter(({ path }) => !explained.some((test) => test(tidyPath(path))));
  return [
    ...leads,
    ...unexplained.map(({ message, path, names, impact }) =>
      aboutFile({ code, message, impact }, tidyPath(path), { names: unique(names) }),
    ),
  ];
}
