import { posix } from 'node:path';
import { isInside, tidyPath } from '../base/globs';
import { DAY } from '../document/notes/dates';
import type { Breakage, Citation } from '../references/outcome';
import type { Past } from '../references/repo-view';
import type { FileIndex } from '../repo/code/file-index';
import type { ChangeLog, LoggedCommit } from '../repo/git/change-log';
import { packageOf } from '../rules/path/forms';
import type { SignalId } from '../signals/table';

/** A page may be written before its code, which then follows within this time. */
const LEAD_TIME = 14 * DAY;

/** Whether a file was there for a commit or soon after it, perhaps in a place from which it has moved unchanged. */
function hadFile(log: ChangeLog, commit: LoggedCommit, path: string): boolean {
  const first = log.changesTo(path).at(-1);
  if (!first || log.ancestorsOf(commit).has(first.commit)) return true;
  if (first.commit.time < commit.time + LEAD_TIME) return true;
  const origin = first.commit.changes.find(({ before, after }) => !after && before[0] === first.after);
  const isOlder = !!origin && log.changesTo(origin.path).at(-1)?.commit !== first.commit;
  return isOlder && hadFile(log, commit, origin.path);
}

/**
 * A name, or the end of a path, may fit something that the repo once had by chance: `build_prompt` in a guide to
 * prompts, and a script that came and went a year later. People mostly write of the code that they are working on, so
 * there is no such doubt where the commit that wrote the line also changed that folder.
 */
export function chanceSignals(
  { subject, reference }: Citation,
  { target: lost, removedBy }: Breakage,
  page: string,
  { log, mentions, declarations }: Past,
  files: FileIndex,
): SignalId[] {
  const { kind, target, place } = reference;
  const isEndOfPath = kind === 'path' && place !== 'tree' && lost.endsWith(`/${tidyPath(target)}`);
  if (subject.isTask || !removedBy || (kind !== 'name' && !isEndOfPath)) return [];
  const { commit, seen } = mentions.of(subject, reference);
  const isBeside = (path: string): boolean =>
    path !== page && (posix.dirname(path) === posix.dirname(lost) || isInside(path, lost));
  if (!commit || commit.changesWhere(isBeside).length > 0) return [];

  // A name may have been in other files before its last.
  const homes = [
    lost,
    ...declarations.changesTo(target).flatMap((one) => (seen.has(one.commit) ? [] : one.path)),
  ];
  const cameLater = kind === 'name' && !homes.some((path) => hadFile(log, commit, path));
  const [own, other] = [packageOf(page, files), packageOf(lost, files)];
  const isApart = own !== '' && other !== '' && !isInside(page, other) && !isInside(lost, own);
  const signals: SignalId[] = cameLater ? ['came-later'] : [];
  return isApart && !subject.note.text.includes(other) ? [...signals, 'other-package'] : signals;
}
