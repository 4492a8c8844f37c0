import { plural } from '../../shared/base/text';
import { operations } from '../../shared/commands';
import type { Finding } from '../../shared/backlog/state/finding';
import { assertNoNewCause } from '../engine/as-shown';
import { performWrite } from '../engine/guard';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';

/** A warning that is still shown. */
export function canAcknowledge({ state, acknowledged }: Finding): boolean {
  return state !== 'fresh' && state !== 'deprecated' && !acknowledged;
}

function pathsOf(findings: readonly Finding[]): string[] {
  return findings.map(({ path }) => path);
}

/** Given no note, the operation would take every file of the repo. */
export async function acknowledge(guard: Guard, findings: readonly Finding[]): Promise<void> {
  if (findings.length === 0) return;
  const written = await guard.change(
    `Acknowledging ${plural(findings.length, 'note')}`,
    async (workspace) => {
      await assertNoNewCause(workspace, findings);
      return performWrite(operations.acknowledge, workspace, { ids: pathsOf(findings) });
    },
  );
  notify(
    `Acknowledged ${plural(written.acknowledged.length, 'note')}. A new cause brings a note back`,
    written,
  );
}

export function acknowledgeAll(guard: Guard): Promise<void> {
  return acknowledge(guard, [...(guard.overview?.findings.values() ?? [])].filter(canAcknowledge));
}

export async function unacknowledge(guard: Guard): Promise<void> {
  const ids = pathsOf(guard.overview?.groups.acknowledged ?? []);
  if (ids.length === 0) return;
  const written = await guard.write(operations.acknowledge, { ids, undo: true });
  notify(`Brought back ${plural(written.undone.length, 'note')}`, written);
}
