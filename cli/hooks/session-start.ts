import type { Workspace } from '../../shared/audit/workspace';
import { asGuardError } from '../../shared/base/errors';
import { oneLine } from '../../shared/base/text';
import { DEFAULT_BUDGET, renderPack } from '../../shared/commands/context-pack/pack';
import { packInputs } from '../../shared/commands/context-pack/pack-inputs';
import { clockOf } from '../args/globals';
import type { HookRun } from './agent';
import { openForHook, vaultOfHook } from './place';
import { recordStart } from './sessions';

async function packFor({ host, invocation }: HookRun, workspace: Workspace): Promise<string> {
  const now = clockOf(invocation.globals);
  const { commandFlags } = workspace.host;
  const tail = commandFlags ? `\nFrom here, obsx commands need: ${oneLine(commandFlags, 1000)}\n` : '';
  const inputs = await packInputs(workspace, now);
  for (let budget = DEFAULT_BUDGET; ; budget = Math.floor(budget * 0.8)) {
    const text = (await renderPack(workspace, inputs, { budget }, now)).text + tail;
    if (host.takesWhole(text)) return text;
  }
}

export async function sessionStart(run: HookRun): Promise<void> {
  const { invocation, cwd } = run;
  const root = vaultOfHook(invocation, cwd);
  try {
    run.say({ kind: 'inform', text: await packFor(run, await openForHook(invocation, cwd, root)) });
  } catch (error) {
    // Hosts hide the stderr of a hook that exits 0, and the agent would take silence for "no warnings".
    const { message, hint } = asGuardError(error);
    const text = `Freshness Guard could not check the notes, so none is known to be fresh: ${message}. ${hint}`;
    run.say({ kind: 'inform', text: oneLine(text, 1000) });
    throw error;
  }
  await recordStart(run);
}
