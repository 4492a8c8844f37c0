import { asGuardError } from '../../shared/base/errors';
import { oneLine } from '../../shared/base/text';
import { planAgentCompact, planAgentEnd, planAgentStart } from '../../shared/commands/hooks/agent-session';
import { DEFAULT_BUDGET, renderPack } from '../../shared/commands/context-pack/pack';
import { packInputs } from '../../shared/commands/context-pack/pack-inputs';
import type { Workspace } from '../../shared/audit/workspace';
import { applyPlan } from '../../shared/vault/plan';
import type { Planned } from '../../shared/vault/plan';
import { clockOf, mayWrite } from '../args/globals';
import type { Invocation } from '../invocation';
import type { Agent } from './events';
import { openForHook, vaultOfHook } from './place';

/** Past 10,000 characters (Claude Code) or about 2,500 tokens of four bytes (Codex), the model gets only a preview. */
const MOST = 9500;
const SIZE_FOR: Readonly<Record<Agent, (text: string) => number>> = {
  claude: (text) => text.length,
  codex: (text) => Buffer.byteLength(text),
};

async function packFor(workspace: Workspace, agent: Agent, now: Date): Promise<string> {
  const { commandFlags } = workspace.host;
  const tail = commandFlags ? `\nFrom here, obsx commands need: ${oneLine(commandFlags, 1000)}\n` : '';
  const inputs = await packInputs(workspace, now);
  for (let budget = DEFAULT_BUDGET; ; budget = Math.floor(budget * 0.8)) {
    const text = (await renderPack(workspace, inputs, { budget }, now)).text + tail;
    if (SIZE_FOR[agent](text) <= MOST) return text;
  }
}

export async function supplyPack(
  invocation: Invocation,
  cwd: string,
  agent: Agent,
  supply: (text: string) => void,
): Promise<void> {
  const root = vaultOfHook(invocation, cwd);
  try {
    supply(await packFor(await openForHook(invocation, cwd, root), agent, clockOf(invocation.globals)));
  } catch (error) {
    // Hosts hide the stderr of a hook that exits 0, and silence would read as "no warnings".
    const { message, hint } = asGuardError(error);
    supply(
      oneLine(
        `Freshness Guard could not check the notes, so none is known to be fresh: ${message}. ${hint}`,
        1000,
      ),
    );
    throw error;
  }
}

const PLANNERS = {
  'session-start': planAgentStart,
  'pre-compact': planAgentCompact,
  'session-end': planAgentEnd,
};

export async function recordSession(
  invocation: Invocation,
  cwd: string,
  event: keyof typeof PLANNERS,
  agentSession: string | undefined,
): Promise<void> {
  if (!mayWrite(invocation.globals)) return;
  const workspace = await openForHook(invocation, cwd);
  const now = clockOf(invocation.globals);
  const plan = (): Promise<Planned> => {
    workspace.forgetNote();
    return PLANNERS[event](workspace, agentSession, now);
  };
  await applyPlan(workspace.vault, await plan(), plan);
}
