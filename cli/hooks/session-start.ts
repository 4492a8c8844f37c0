import type { Workspace } from '../../shared/engine/workspace';
import { asGuardError } from '../../shared/base/errors';
import { oneLine } from '../../shared/base/text';
import { itemAtHand } from '../../shared/backlog/pack/item-at-hand';
import { DEFAULT_BUDGET, planPackText } from '../../shared/backlog/pack/pack';
import { checkDocuments, packInputs } from '../../shared/backlog/pack/pack-inputs';
import type { PackInputs } from '../../shared/backlog/pack/pack-inputs';
import { readStartingPoint } from '../../shared/backlog/hooks/newly-broken';
import { ReadWarningStore } from '../../shared/backlog/hooks/read-warnings';
import { GitFailure, orFailure } from '../../shared/repo/git/git';
import { clockOf } from '../args/globals';
import type { HookRun } from './agent';
import { ConversationState } from './conversation-state';
import { startDeadline } from './deadline';
import { hasBacklog, openForHook, vaultOrRepoOfHook } from './place';
import { recordStart } from './sessions';
import { brokenLines } from './wording';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { readCompletions } from '../../shared/backlog/hooks/newly-closed';

/**
 * Records where the conversation starts, for `stop`. Hosts announce a conversation again when it is resumed or
 * compacted, and it then keeps its first starting point. The function that this gives adds what is broken already.
 */
async function markStart(
  run: HookRun,
  workspace: Workspace,
): Promise<(broken: readonly Diagnostic[]) => void> {
  const repo = workspace.repos.main;
  const state = new ConversationState(run, workspace, repo);
  if (run.call.conversation !== undefined && state.read()) return () => undefined;
  const inRepo = repo ? await orFailure(readStartingPoint(repo)) : { head: null, branches: {}, known: [] };
  if (inRepo instanceof GitFailure) return () => undefined;
  const start = { ...inRepo, closed: await readCompletions(workspace) };
  state.write(start);
  return (broken) =>
    state.write({
      ...start,
      known: broken.flatMap(({ fingerprint, acknowledged }) => (acknowledged ? [] : fingerprint)),
    });
}

async function packText(
  { host, invocation, call }: HookRun,
  workspace: Workspace,
  inputs: PackInputs,
): Promise<string> {
  const { commandFlags } = workspace.host;
  const tail = commandFlags ? `\nFrom here, obsx commands need: ${oneLine(commandFlags, 1000)}\n` : '';
  const item = itemAtHand(workspace, inputs, call.conversation);
  const within = await planPackText(workspace, inputs, item, clockOf(invocation.globals));
  for (let budget = DEFAULT_BUDGET; ; budget = Math.floor(budget * 0.8)) {
    const text = within(budget).text + tail;
    if (host.takesWhole(text)) return text;
  }
}

/** Supplies the context pack. In a repo that has no backlog and nothing wrong, it says nothing. */
export async function sessionStart(run: HookRun): Promise<void> {
  const { invocation, cwd } = run;
  const root = vaultOrRepoOfHook(invocation, cwd);
  let found: string[] = [];
  try {
    const workspace = await openForHook(invocation, cwd, root, startDeadline(invocation.io.env));
    const addKnown = await markStart(run, workspace);
    const readWarnings = await ReadWarningStore.open(workspace);
    // The agent's own instructions are among these, so they are checked first in case the time runs out.
    const documents = await checkDocuments(workspace);
    found = brokenLines(workspace, documents.broken, 10);
    const inputs = await packInputs(workspace, clockOf(invocation.globals), { documents });
    addKnown([...documents.broken, ...inputs.assessments.flatMap(({ finding }) => finding.broken)]);
    readWarnings.keepAll(inputs.assessments, documents.files, documents.unchecked);
    if (hasBacklog(invocation, root) || documents.broken.length + documents.unchecked.length > 0)
      run.say({ kind: 'inform', text: await packText(run, workspace, inputs) });
  } catch (error) {
    // Hosts hide the stderr of a hook that exits 0, and the agent would take silence for "no warnings".
    const { message, hint } = asGuardError(error);
    const lead = `Freshness Guard could not check the notes, so none is known to be fresh: ${message}. ${hint}`;
    const lines = found.length > 0 ? ['It did find these broken references:', ...found] : [];
    run.say({ kind: 'inform', text: [oneLine(lead, 1000), ...lines].join('\n') });
    throw error;
  }
  await recordStart(run);
}
