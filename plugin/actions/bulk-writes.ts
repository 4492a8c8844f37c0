import { plural } from '../../shared/base/text';
import { causeLine } from '../../shared/freshness/wording';
import { operations } from '../../shared/operations';
import type { VerifyInput } from '../../shared/work/verify-targets';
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
    verb: 'Verify',
    propose: () => proposeVerify(guard, { unchanged: true }, intro),
    apply: (ids) => applyVerify(guard, { ids, unchanged: true }),
  };
}

export function verifyWithUpstream(guard: Guard, path: string): BulkWrite {
  const input = { ids: [path], upstream: true };
  return {
    title: 'Verify with its upstream notes',
    verb: 'Verify',
    isAllOrNone: true,
    propose: () =>
      proposeVerify(guard, input, 'This note is fresh only when the notes that it derives from are.'),
    apply: () => applyVerify(guard, input),
  };
}
export const findEvidence = verifyUnchanged,
  triage = verifyUnchanged;
