import type { Assessment } from '../../shared/backlog/audit/assessment';
import type { Finding } from '../../shared/backlog/state/finding';
import { isReviewed, rulesFor } from '../../shared/backlog/state/staleness';
import { unique } from '../../shared/base/collections';
import { someOf } from '../../shared/base/text';
import { operations } from '../../shared/commands';
import type { Workspace } from '../../shared/engine/workspace';
import { barsVerifying } from '../../shared/references/diagnostic';
import { judgeAgain } from '../engine/as-shown';
import { performWrite } from '../engine/guard';
import { asCode } from '../ui/wording';

export function canVerify({ broken }: Finding): boolean {
  return !broken.some(barsVerifying);
}

/** What will make a verified note stale again, and what will not. */
function describeWatch({ note, facts }: Assessment, isStrict: boolean): string[] {
  const { time, head, content } = rulesFor(note, facts.kind, isStrict);
  const drift = content ? facts.drift : null;
  const { files = [], folders = [], names = [] } = drift?.named ?? {};
  const things = unique([
    ...(drift?.sources ?? []).map(({ typed }) => typed),
    ...names,
    ...files,
    ...folders,
  ]);
  const reviewed = facts.drift?.review?.coverage.holds ?? 0;
  const watched = [
    things.length > 0 && someOf(things.map(asCode)),
    reviewed > 0 && 'the evidence of its reviewed blocks',
    head && note.fields.commit !== null && !isReviewed(facts) && 'each new commit',
    time && 'its age',
  ].filter((one) => one !== false);
  const unwatched =
    'Not watched: whether the rest of its text stays true. A review gives each block evidence.';
  return [`Watched: ${watched.join('; ') || 'nothing'}.`, ...(isReviewed(facts) ? [] : [unwatched])];
}

/** Verifies one note. The `details` say what is watched from now on. */
export async function verifyNote(
  workspace: Workspace,
  path: string,
  pin = false,
): Promise<{ isRenewed: boolean; details: string[]; warnings: string[] }> {
  const { verified, warnings } = await performWrite(operations.verify, workspace, { ids: [path], pin });
  const details = (await judgeAgain(workspace, [path])).flatMap((one) =>
    describeWatch(one, workspace.settings.strict),
  );
  return { isRenewed: verified.length > 0, details, warnings };
}
