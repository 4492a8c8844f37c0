import { posix } from 'node:path';
import type { Workspace } from '../../engine/workspace';
import { GitFailure, orFailure } from '../../repo/git/git';
import { listProperty, property } from '../../document/notes/note';
import { ACTIVE_PATH, readSessions } from '../../document/notes/session';
import type { Session } from '../../document/notes/session';
import { listEventLogs, readEvents } from '../writing/events';
import { lastStop } from '../pack/last-stop';
import { currentHeads } from '../sessions/heads';
import { MERGE_RULES, planPointer } from '../sessions/start';

/** Like a change in a plan, but a null `after` removes the file. */
export interface Discard {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** Whether nothing has happened in a session: no commit, no checkpoint, no event, and no word added to its note. */
async function isEmpty(workspace: Workspace, session: Session): Promise<boolean> {
  const { note, id, repos } = session;
  const { events } = await readEvents(workspace.vault);
  return (
    !note.text.slice(note.bodyStart).trim().includes('\n') &&
    events.every((event) => event.session_id !== id || event.event_type === 'session.start') &&
    (await lastStop(workspace, [session])) === null &&
    (await currentHeads(workspace, repos)).join() === listProperty(note, 'heads_at_start').join()
  );
}

async function withoutEventsOf({ vault }: Workspace, { id }: Session): Promise<Discard[]> {
  const changes: Discard[] = [];
  for (const path of await listEventLogs(vault)) {
    const before = await vault.read(path).catch(() => null);
    const after = before?.replace(/^.*\n/gm, (line) => (line.includes(`"session_id":"${id}"`) ? '' : line));
    if (before !== null && after !== before) changes.push({ path, before, after: after || null });
  }
  return changes;
}

/** The files that the first session of a vault creates beside its note, unless they have been committed. */
async function withoutSupportFiles(
  { vault, repos: { holder } }: Workspace,
  { id }: Session,
): Promise<Discard[]> {
  const tree = holder && (await orFailure(holder.headTree()));
  if (tree instanceof GitFailure) return [];
  const changes: Discard[] = [];
  for (const [path, written] of Object.entries({ ...MERGE_RULES, [ACTIVE_PATH]: `${id}\n` })) {
    const isCommitted = tree?.has(posix.join(holder?.roles.vaultFolder ?? '', path));
    if (!isCommitted && (await vault.read(path)) === written)
      changes.push({ path, before: written, after: null });
  }
  return changes;
}

/**
 * Undoes the start of a session that a hook started for this conversation, if nothing has happened in it.
 * Otherwise it gives null, and the session is to be ended as usual.
 */
export async function planDiscard(
  workspace: Workspace,
  conversation: string | undefined,
): Promise<Discard[] | null> {
  const sessions = await readSessions(workspace.vault, workspace.notes);
  const session = sessions.find(
    ({ isOpen, note }) => isOpen && property(note, 'agent_session') === conversation,
  );
  if (!session || !(await isEmpty(workspace, session))) return null;
  const others = sessions.filter((other) => other !== session);
  const support = others.length === 0 ? await withoutSupportFiles(workspace, session) : [];
  const keepsPointer = !support.some(({ path }) => path === ACTIVE_PATH);
  return [
    { path: session.note.path, before: session.note.text, after: null },
    ...support,
    ...(keepsPointer ? await planPointer(workspace.vault, others.find(({ isOpen }) => isOpen)?.id) : []),
    ...(await withoutEventsOf(workspace, session)),
  ];
}
