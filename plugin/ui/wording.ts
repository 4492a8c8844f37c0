import { oneLine, plural } from '../../shared/base/text';
import type { Finding, Report, State } from '../../shared/backlog/state/finding';
import { IMPACT_TITLES, STATE_TITLES } from '../../shared/backlog/state/wording';
import { impactOfBroken, isUrgent } from '../../shared/backlog/state/impact';
import type { Coverage } from '../../shared/references/coverage';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { newlyBroken } from '../engine/urgency';
import type { Tier } from '../engine/urgency';

/** Null for a note that has no id of its own. */
export function idOf({ id, path }: Finding): string | null {
  return id === path ? null : oneLine(id, 40);
}

export function titleWithId(finding: Finding): string {
  const [id, title] = [idOf(finding), oneLine(finding.title)];
  return id === null || title.includes(id) ? title : `${id} ${title}`;
}

export function headlineOf({ state, impact }: Pick<Finding, 'state' | 'impact'>): string {
  return impact ? `${STATE_TITLES[state]}: ${IMPACT_TITLES[impact]}` : STATE_TITLES[state];
}

const ONE_NOTE: Readonly<Partial<Record<State, string>>> = {
  unproven: 'Unproven completion',
  conflicting: 'Conflict',
};

export function countLines(diagnostics: readonly Diagnostic[]): number {
  return new Set(diagnostics.map(({ path, line }) => `${line} ${path}`)).size;
}

/** The worst first. */
const TIER_NOUNS: Readonly<Record<Tier, string>> = {
  wrong: 'wrong line',
  false: 'false block',
  reopened: 'reopened block',
  likely: 'possibly wrong line',
};

export function noteHeadline(finding: Finding): string {
  const counts = (Object.keys(TIER_NOUNS) as Tier[]).flatMap((tier) => {
    const count = countLines(newlyBroken(finding, tier));
    return count > 0 ? plural(count, TIER_NOUNS[tier]) : [];
  });
  if (leadsWithLines(finding)) return `Stale: ${counts.join(', ')}`;
  return ONE_NOTE[finding.state] ?? headlineOf(finding);
}

/** Whether a note's marked lines are its worst cause. A doubt must not hide a source that is gone. */
export function leadsWithLines(finding: Finding): boolean {
  const impacts = newlyBroken(finding).map(impactOfBroken);
  return (
    finding.state === 'stale' && (isUrgent(finding.impact) ? impacts.some(isUrgent) : impacts.length > 0)
  );
}

export function coverageLine({ blocks, holds }: Coverage): string {
  return `Evidence for ${holds} of ${plural(blocks, 'block')}`;
}

/** The same, with what the other blocks are. */
export function fullCoverageLine(coverage: Coverage): string {
  const others = {
    false: coverage.false,
    reopened: coverage.reopened,
    undecided: coverage.cannot_tell,
    unreviewed: coverage.unreviewed,
    'with no claim': coverage.no_claim,
  };
  const parts = Object.entries(others).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  return coverageLine(coverage) + (parts.length > 0 ? ` (${parts.join(', ')})` : '');
}

export function warningCount({ checked, fresh, deprecated }: Report): number {
  return checked - fresh.length - deprecated.length;
}

export function asCode(text: string): string {
  return `\`${oneLine(text, 120).replaceAll('`', '')}\``;
}

const MOST_OF_FENCE = 1000;
const LONG_PATH = 30;

/** Leaves out the folders that two long paths share at their start. */
function withoutSharedFolders(from: string, to: string): string[] {
  const [left, right] = [from.split('/'), to.split('/')];
  const shared = left
    .slice(0, -1)
    .findIndex((folder, index) => folder !== right[index] || index === right.length - 1);
  const count = shared === -1 ? left.length - 1 : shared;
  if (from.length <= LONG_PATH || count === 0) return [from, to];
  return [left, right].map((parts) => ['…', ...parts.slice(count)].join('/'));
}

/** Keeps the end of a long path, which tells most. */
function shortPath(path: string): string {
  const parts = path.split(/\/(?=.)/);
  return path.length <= LONG_PATH || parts.length <= 3 ? path : ['…', ...parts.slice(-2)].join('/');
}

/** Shortens each long path in a sentence. A web address stays whole. */
export function withShortPaths(text: string): string {
  return text.replace(/[^\s`]+/g, (word) => (word.includes('://') ? word : shortPath(word)));
}

/** What became of a reference, short enough for a row. */
export function shortChange({ text, status, successor, moved_to, message }: Diagnostic): string {
  const fate = moved_to === undefined ? 'is gone' : 'has moved';
  if (successor === undefined)
    return status === 'gone'
      ? `${asCode(shortPath(text))} ${fate}`
      : oneLine(message).replace(/^reopened: /, '');
  // A link from the wrong folder only gains or loses its start.
  if (successor.endsWith(text) && text.length > LONG_PATH)
    return `${asCode(shortPath(text))} needs ${asCode(successor.slice(0, -text.length))} before it`;
  return withoutSharedFolders(text, successor).map(asCode).join(' → ');
}

/** Whether no change broke it: it led nowhere when it was written. */
export function isWrongFromStart({ status, kind, code }: Diagnostic): boolean {
  return status === 'missing' || (kind === 'link' && code === 'broken_link');
}

/** A block as it reads: without its markers, the stars of its emphasis and the targets of its links. Code is kept in backticks. */
export function wordsOfBlock(markdown: string): string {
  const fenced = /^\s*(?:```|~~~).*\n([^]*?)\s*(?:[`~]{3,}\s*)?$/.exec(markdown.slice(0, MOST_OF_FENCE));
  if (fenced) return `\`${oneLine(fenced[1] ?? '', 190).replaceAll('`', "'")}\``;
  return markdown
    .replace(/^(?:[ \t]*(?:>|(?:#{1,6}|[-*+]|\d{1,9}[.)]) ))+[ \t]*/gm, '')
    .replace(
      /(`[^`\n]+`)|\*\*|!?\[([^[\]]{1,400})\]\([^()\s]*\)/g,
      (_all, code?: string, label?: string) => code ?? label ?? '',
    );
}
