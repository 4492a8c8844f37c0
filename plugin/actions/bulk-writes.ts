import { oneLine, plural, shortSha } from '../../shared/base/text';
import { causeLine } from '../../shared/rules/wording';
import { operations } from '../../shared/commands';
import type { Found } from '../../shared/commands/find-evidence/find-evidence';
import { HOW } from '../../shared/commands/find-evidence/wording';
import type { VerifyInput } from '../../shared/commands/verify/targets';
import type { BulkWrite, Proposal } from '../dialogs/preview';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';

type Verification = Pick<VerifyInput, 'unchanged' | 'upstream'> & { readonly ids?: string[] };

async function proposeVerify(guard: Guard, input: Verification, intro: string): Promise<Proposal> {
  const { verified, changes } = await guard.ask(operations.verify, input);
  const items = verified.map(({ path }) => {
    const finding = guard.findingAt(path);
    return { path, detail: finding ? causeLine(finding) : '' };
  });
  return { intro: items.length > 0 ? intro : 'There is nothing to verify.', items, changes };
}

async function applyVerify(guard: Guard, input: Verification): Promise<void> {
  const { verified, warnings } = await guard.write(operations.verify, input);
  notify(`Verified ${plural(verified.length, 'note')}`, warnings);
}

export function verifyUnchanged(guard: Guard): BulkWrite {
  const intro =
    'Nothing that these notes name has changed. That alone does not make them true: keep the ones that you stand by.';
  return {
    title: 'Verify unchanged notes',
    button: (count) => `Verify ${plural(count, 'note')}`,
    propose: () => proposeVerify(guard, { unchanged: true }, intro),
    apply: (ids) => applyVerify(guard, { ids, unchanged: true }),
  };
}

export function verifyWithUpstream(guard: Guard, path: string): BulkWrite {
  const input = { ids: [path], upstream: true };
  return {
    title: 'Verify with its upstream notes',
    button: (count) => `Verify ${plural(count, 'note')}`,
    isAllOrNone: true,
    propose: () =>
      proposeVerify(guard, input, 'This note is fresh only when the notes that it derives from are.'),
    apply: () => applyVerify(guard, input),
  };
}

function whyLeft({ id, reason }: { readonly id: string; readonly reason: string }): string {
  return oneLine(`${id} was left alone: ${reason}`);
}

function evidenceDetail({ source_commit: sha, subject, how, replaces }: Found): string {
  const replaced = replaces === null ? '' : `; replaces ${oneLine(replaces, 40)}`;
  return `\`${shortSha(sha)}\` ${oneLine(subject, 120)} (${HOW[how]}${replaced})`;
}

export function findEvidence(guard: Guard): BulkWrite {
  return {
    title: 'Find evidence',
    button: (count) => `Add evidence to ${plural(count, 'note')}`,
    async propose() {
      const { found, not_found: missed, changes } = await guard.ask(operations.findEvidence, {});
      const total = found.length + missed.length;
      const advice =
        found.length > 0
          ? 'Keep those whose commit did the work.'
          : 'Add it by hand, or archive work that has no code.';
      return {
        intro:
          total === 0
            ? 'No completion lacks evidence.'
            : `History has evidence for ${found.length} of ${plural(total, 'unproven completion')}. ${advice}`,
        items: found.map((one) => ({ path: one.path, detail: evidenceDetail(one) })),
        leftAlone: missed.map(({ path, reason }) => ({ path, detail: reason })),
        changes,
      };
    },
    async apply(ids) {
      const { found, not_found: missed, warnings } = await guard.write(operations.findEvidence, { ids });
      notify(`Added evidence to ${plural(found.length, 'note')}`, [...missed.map(whyLeft), ...warnings]);
    },
  };
}

export function triage(guard: Guard): BulkWrite {
  return {
    title: 'Triage idle items',
    button: (count) => `Close ${plural(count, 'item')}`,
    async propose() {
      const { verdicts, closed, skipped, changes } = await guard.ask(operations.reap, {});
      const kept = [...skipped, ...verdicts.filter(({ verdict }) => verdict === 'fresh')];
      return {
        intro:
          verdicts.length === 0
            ? 'No open item is idle.'
            : `${closed.length} of ${plural(verdicts.length, 'idle item')} can be closed as already done or obsolete. Age alone closes nothing.`,
        items: closed.map(({ path, verdict, reason }) => ({
          path,
          detail: `${verdict === 'obsolete' ? 'Obsolete' : 'Already done'}: ${reason}`,
        })),
        leftAlone: kept.map(({ path, reason }) => ({ path, detail: reason })),
        changes,
      };
    },
    async apply(ids) {
      const { closed, skipped, warnings } = await guard.write(operations.reap, { ids, yes: true });
      notify(`Closed ${plural(closed.length, 'item')}`, [...skipped.map(whyLeft), ...warnings]);
    },
  };
}
