import { groupBy, unique } from '../../shared/base/collections';
import { oneLine, plural, shortSha } from '../../shared/base/text';
import type { Finding } from '../../shared/backlog/state/finding';
import { causeLine } from '../../shared/backlog/state/wording';
import type { NoteActions } from '../actions/note-actions';
import { isRepairable, repairAction } from '../actions/references';
import type { Guard } from '../engine/guard';
import { idOf, shortChange, withShortPaths } from '../ui/wording';
import type { Breakage } from './breakages';
import type { RowContent } from './row';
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
  constructor(
    private readonly guard: Guard,
    private readonly notes: NoteActions,
  ) {}

  ofNote(finding: Finding): RowContent {
    const { path, kind, source_repo: repo, status, age_days: days } = finding;
    const age = days === null ? null : days < 1 ? 'today' : plural(days, 'day');
    const hasManyRepos = (this.guard.report?.repos.length ?? 0) > 1;
    return {
      ...this.opening(path),
      key: path,
      level: 2,
      cause: withShortPaths(causeLine(finding)),
      details: joinDetails(hasManyRepos && repo, kind === 'document' && 'document', status, age),
      actions: this.notes.offeredFor(finding),
    };
  }

  /** One row for a commit. It opens its note if it has only one, and otherwise unfolds into a row for each. */
  ofBreakage(breakage: Breakage, isExpanded: boolean, onToggle: () => void): RowContent[] {
    const { key, commit, references } = breakage;
    const byNote = [...groupBy(references, ({ path }) => path)];
    const [first] = references;
    const row = {
      key,
      level: 2,
      id: key in TITLES ? null : shortSha(key),
      title: TITLES[key] ?? oneLine(commit?.subject ?? ''),
      cause: summarise(references),
      mainAction: references.some(isRepairable) ? repairAction(this.guard, references) : undefined,
    } as const;
    const lineCount = unique(references.map(({ path, line }) => `${line} ${path}`)).length;
    const date = commit?.date.slice(0, 10);
    if (first && byNote.length === 1) {
      const { id, title, ...opening } = this.opening(first.path, first.line);
      const lines = lineCount > 1 ? `${lineCount} lines in` : `line ${first.line} of`;
      const details = joinDetails(`${lines} ${id ?? title}`, date);
      return [{ ...row, ...opening, details, actions: [this.notes.showChanges(first.path, first)] }];
    }
    const details = joinDetails(`${plural(lineCount, 'line')} in ${plural(byNote.length, 'note')}`, date);
    const shown = isExpanded ? byNote.slice(0, MOST_NOTES) : [];
    return [
      { ...row, details, actions: [], isExpanded, onPress: onToggle },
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
