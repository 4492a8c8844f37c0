import { GuardError } from '../../base/errors';
import { someOf } from '../../base/text';
import type { Workspace } from '../../engine/workspace';
import { property } from '../../document/notes/note';
import { readSessions } from '../../document/notes/session';
import type { Session } from '../../document/notes/session';
import type { Planned } from '../../vault/plan';
import { planCheckpoint } from '../sessions/checkpoint';
import { planEnd } from '../sessions/end';
import { planStart } from '../sessions/start';
import { lastStop } from '../pack/last-stop';

/** The id that an agent's host gives its conversation, where it gives one. */
type Conversation = string | undefined;

const BY_HOOK = 'Recorded by a hook:';
const EARLIER = 'The last checkpoint said:';

const ownerOf = ({ note }: Session): Conversation => property(note, 'agent_session') ?? undefined;

async function openSessions({ vault, notes }: Workspace): Promise<Session[]> {
  return (await readSessions(vault, notes)).filter(({ isOpen }) => isOpen);
}

/**
 * The conversation's own session, or else the one that was started by hand for this repo and branch. If several
 * could be meant, that is an error.
 */
async function sessionOf(workspace: Workspace, conversation: Conversation): Promise<Session | undefined> {
  const { repos } = workspace;
  const open = await openSessions(workspace);
  const own = open.find((session) => conversation !== undefined && ownerOf(session) === conversation);
  if (own) return own;
  const here = repos.current?.root === workspace.vault.root ? null : repos.current;
  const isElsewhere = (name: string): boolean => !!here && (repos.named(name).repo ?? here) !== here;
  const near = open.filter(
    (session) => !ownerOf(session) && (session.repos.length === 0 || !session.repos.every(isElsewhere)),
  );
  if (near.length <= 1) return near[0];
  const branch = repos.current?.branch() ?? undefined;
  const onBranch = near.filter(({ note }) => property(note, 'branch') === branch);
  if (onBranch.length === 1) return onBranch[0];
  throw new GuardError(
    'SessionNotFound',
    `several sessions are open here (${someOf(near.map(({ id }) => id))}), so none was changed`,
    'End the finished ones with obsx sync end --session-id ID.',
  );
}

/** A pack shows only the latest stop, so one that a hook records repeats what the agent last said. */
async function carriedOver(
  workspace: Workspace,
  session: Session,
  event: string,
): Promise<{ text: string; next?: string; blockers?: string }> {
  const { summary = '', next, blockers } = (await lastStop(workspace, [session])) ?? {};
  const said = summary.startsWith(BY_HOOK) ? summary.split(EARLIER).slice(1).join(EARLIER).trim() : summary;
  return { text: `${BY_HOOK} ${event}.${said && ` ${EARLIER} ${said}`}`, next, blockers };
}

/** Hosts announce one conversation again on resume and after compaction; it keeps its session. */
export async function planAgentStart(
  workspace: Workspace,
  conversation: Conversation,
  now: Date,
): Promise<Planned> {
  if (conversation === undefined) return {};
  const isOpen = (await openSessions(workspace)).some((session) => ownerOf(session) === conversation);
  return isOpen ? {} : planStart(workspace, { agent_session: conversation }, now);
}

export async function planAgentCompact(
  workspace: Workspace,
  conversation: Conversation,
  now: Date,
): Promise<Planned> {
  const session = await sessionOf(workspace, conversation);
  if (!session) return {};
  const { text, next, blockers } = await carriedOver(workspace, session, "the agent's context was compacted");
  const input = { session_id: session.id, summary: text, next_steps: next, blockers, emergency: true };
  return planCheckpoint(workspace, input, now);
}

export async function planAgentEnd(
  workspace: Workspace,
  conversation: Conversation,
  now: Date,
): Promise<Planned & { readonly ended?: Session }> {
  const session = await sessionOf(workspace, conversation);
  if (!session) return {};
  const { text, next, blockers } = await carriedOver(workspace, session, 'the agent left without a report');
  const report = blockers ? `${text}\n\nBlockers: ${blockers}` : text;
  return planEnd(workspace, { session_id: session.id, report, next_action: next }, now);
}
