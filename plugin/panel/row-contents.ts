import { groupBy, unique } from '../../shared/base/collections';
import { oneLine, plural, shortSha } from '../../shared/base/text';
import type { Finding } from '../../shared/backlog/state/finding';
import { causeLine } from '../../shared/backlog/state/wording';
import type { NoteActions } from '../actions/note-actions';
import { markAsRecord } from '../actions/records';
import { repairAction } from '../actions/repairs';
import type { Guard } from '../engine/guard';
import { newlyBroken } from '../engine/urgency';
import { sentence } from '../ui/elements';
import { countLines, idOf, shortChange, withShortPaths, wordsOfBlock } from '../ui/wording';
import type { Breakage } from './breakages';
import type { RowContent } from './row';
import { isRepairable } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';

const MOST_NOTES = 100;
const TITLES: Readonly<Record<string, string>> = {
  uncommitted: 'Changes that are not committed yet',
  missing: 'Wrong from the start',
};

function joinDetails(...details: (string | null | undefined | false)[]): string {
  return details.filter(Boolean).join(' · ');
}

/** One of the changes that these references suffered, and the number of others. */
function summarise(references: readonly Diagnostic[]): string {
  const movedFirst = references.toSorted((a, b) => Number(!a.successor) - Number(!b.successor));
  const [first = '', ...others] = unique(movedFirst.map(shortChange));
  return others.length > 0 ? `${first} (+${others.length}\u00a0more)` : first;
}

/** Words the rows of the panel. */
export class RowContents {
  /** The commits whose notes are listed. */
  private readonly expanded = new Set<string>();

  constructor(
    private readonly guard: Guard,
    private readonly notes: NoteActions,
    private readonly redraw: () => void,
  ) {}

  ofNote(finding: Finding): RowContent {
    const { path, kind, source_repo: repo, status, age_days: days } = finding;
    const age = days === null ? null : days < 1 ? 'today' : plural(days, 'day');
    return {
      ...this.opening(path),
      key: path,
      level: 2,
      cause: withShortPaths(causeLine(finding)),
      details: joinDetails(this.repoLabel(repo), kind === 'document' && 'document', status, age),
      actions: this.notes.offeredFor(finding),
    };
  }

  /** One row for all the `likely` references of a note. */
  ofDoubts(finding: Finding): RowContent {
    const { path, source_repo: repo } = finding;
    const references = newlyBroken(finding, 'likely');
    return {
      ...this.opening(path, references[0]?.line),
      key: path,
      level: 2,
      cause: summarise(references),
      details: joinDetails(this.repoLabel(repo), plural(countLines(references), 'line')),
      actions: [...this.notes.offeredFor(finding), markAsRecord(this.guard, path)],
    };
  }

  /** A false or a reopened block. Nothing settles it from here, as its row does not show the evidence. */
  ofBlock({ path, line, text, block = text, why, message }: Diagnostic): RowContent {
    const repo = this.repoLabel(this.guard.findingAt(path)?.source_repo);
    return {
      ...this.opening(path, line),
      id: null,
      key: `${line} ${path}`,
      level: 2,
      title: oneLine(wordsOfBlock(block).replace(/^\s*\||`/g, ''), 200),
      cause: withShortPaths(oneLine(why ?? sentence(message.replace(/^reopened: /, '')), 300)),
      details: joinDetails(repo, `line ${line} of ${this.nameOf(path)}`),
      mainAction: { ...this.notes.showEvidence(path, line), label: 'Read' },
      actions: [this.notes.copyBrief(path)],
    };
  }

  /** One row for a commit. It opens its note if it has only one, and otherwise unfolds into a row for each. */
  ofBreakage({ key, origin, repo, commit, references }: Breakage): RowContent[] {
    const byNote = [...groupBy(references, ({ path }) => path)];
    const [first] = references;
    const row = {
      key,
      level: 2,
      id: origin in TITLES ? null : shortSha(origin),
      title: TITLES[origin] ?? oneLine(commit?.subject ?? ''),
      cause: summarise(references),
      date: commit?.date.slice(0, 10),
      mainAction: references.some(isRepairable) ? repairAction(this.guard, references) : undefined,
    } as const;
    const lineCount = countLines(references);
    if (first && byNote.length === 1) {
      const opening = this.opening(first.path, first.line);
      const lines = lineCount > 1 ? `${lineCount} lines in` : `line ${first.line} of`;
      const details = joinDetails(this.repoLabel(repo), `${lines} ${this.nameOf(first.path)}`);
      return [{ ...opening, ...row, details, actions: [this.notes.showChanges(first.path, first)] }];
    }
    const details = joinDetails(
      this.repoLabel(repo),
      `${plural(lineCount, 'line')} in ${plural(byNote.length, 'note')}`,
    );
    const isExpanded = this.expanded.has(key);
    const shown = isExpanded ? byNote.slice(0, MOST_NOTES) : [];
    return [
      { ...row, details, actions: [], isExpanded, onPress: () => this.toggle(key) },
      ...shown.map(([path, own]) => this.ofLines(key, path, own)),
    ];
  }

  private ofLines(key: string, path: string, references: readonly Diagnostic[]): RowContent {
    const lines = unique(references.map(({ line }) => line));
    const isDocument = this.guard.findingAt(path)?.kind === 'document';
    return {
      ...this.opening(path, lines[0]),
      key: `${key} ${path}`,
      level: 3,
      cause: summarise(references),
      details: joinDetails(
        isDocument && 'document',
        `${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}`,
      ),
      actions: [this.notes.showChanges(path, references[0])],
    };
  }

  private toggle(key: string): void {
    if (!this.expanded.delete(key)) this.expanded.add(key);
    this.redraw();
  }

  /** A row names its repo where there are several. */
  private repoLabel(repo: string | null | undefined): string | null | undefined {
    return (this.guard.report?.repos.length ?? 0) > 1 ? repo : null;
  }

  /** A document's first heading is often no more than "Overview". */
  private nameOf(path: string): string {
    const finding = this.guard.findingAt(path);
    return finding?.kind === 'task'
      ? (idOf(finding) ?? oneLine(finding.title))
      : withShortPaths(oneLine(path));
  }

  private opening(path: string, line?: number): Pick<RowContent, 'path' | 'id' | 'title' | 'onPress'> {
    const finding = this.guard.findingAt(path);
    return {
      path,
      id: finding && idOf(finding),
      title: oneLine(finding?.title ?? path),
      onPress: (where) => void this.notes.open(path, where, line),
    };
  }
}
