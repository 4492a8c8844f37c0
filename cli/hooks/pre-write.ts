import { basename, dirname, resolve } from 'node:path';
import { inShortForm } from '../../shared/base/shell';
import { getOrAdd } from '../../shared/base/collections';
import { oneLine } from '../../shared/base/text';
import { causeLine } from '../../shared/backlog/state/wording';
import type { Workspace } from '../../shared/engine/workspace';
import { inScope } from '../../shared/vault/listing';
import { gateEdits, staleUnderEdit } from '../../shared/backlog/hooks/edits';
import type { Edit } from '../../shared/backlog/hooks/edits';
import { DiskVault } from '../disk/vault';
import { clockOf } from '../args/globals';
import type { FileWrite } from '../hosts/apply-patch';
import type { Invocation } from '../invocation';
import type { HookRun } from './agent';
import { startDeadline } from './deadline';
import { openForHook, pathInVault, vaultsOfFile } from './place';
import { doubtLines, MOST_LISTED, nameOf, refusalLines } from './wording';

async function editsOf(
  invocation: Invocation,
  cwd: string,
  writes: readonly FileWrite[],
): Promise<Map<Workspace, Edit[]>> {
  const deadline = startDeadline(invocation.io.env);
  const opened = new Map<string, Promise<Workspace>>();
  const edits = new Map<Workspace, Edit[]>();
  // One patch may write a file twice.
  const written = new Map<string, string | null>();
  for (const write of writes) {
    const [file, source] = [resolve(cwd, write.path), resolve(cwd, write.from)];
    for (const root of vaultsOfFile(invocation, cwd, file)) {
      const path = pathInVault(root, file);
      if (path === null) continue;
      const workspace = await getOrAdd(opened, root, () => openForHook(invocation, cwd, root, deadline));
      if (!inScope(workspace.scope)(path)) continue;
      const before = await new DiskVault(dirname(source)).read(basename(source));
      const after = write.apply(written.get(source) ?? before);
      written.set(file, after);
      const earlier =
        before === null ? [] : [workspace.notes.parse(pathInVault(root, source) ?? path, before)];
      if (after !== null)
        getOrAdd(edits, workspace, () => []).push({ earlier, after: workspace.notes.parse(path, after) });
      break;
    }
  }
  return edits;
}

async function warningOn(workspace: Workspace, edit: Edit, now: Date): Promise<string[]> {
  const { earlier, after } = edit;
  if (after.damage && !earlier[0]?.damage)
    return [`After this edit ${nameOf(after)} cannot be read: ${oneLine(after.damage.message, 300)}.`];
  const stale = await staleUnderEdit(workspace, edit, now);
  if (!stale) return [];
  return [
    `${nameOf(stale)} is stale (impact: ${stale.impact}): ${causeLine(stale)}. An edit does not renew it; ` +
      `once it has been checked against the code, this does: ${oneLine(inShortForm(stale.fix ?? ''), 600)}`,
  ];
}

/** Denies a write that closes an item against the gate, and warns of one that damages a note or edits a stale one. */
export async function preWrite(run: HookRun, writes: readonly FileWrite[]): Promise<void> {
  const { invocation, cwd } = run;
  const now = clockOf(invocation.globals);
  const warnings: string[] = [];
  for (const [workspace, edits] of await editsOf(invocation, cwd, writes)) {
    const { refused, doubted } = await gateEdits(workspace, edits);
    if (refused.length > 0) {
      const lines = ['Freshness Guard refused this edit:', ...(await refusalLines(workspace, refused))];
      return run.say({ kind: 'deny', text: lines.join('\n') });
    }
    warnings.push(...doubtLines(doubted));
    for (const edit of edits)
      if (warnings.length < MOST_LISTED) warnings.push(...(await warningOn(workspace, edit, now)));
  }
  if (warnings.length > 0) run.say({ kind: 'inform', text: `Freshness Guard: ${warnings.join('\n')}` });
}
