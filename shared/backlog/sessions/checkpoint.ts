import { GuardError } from '../../base/errors';
import type { Workspace } from '../../engine/workspace';
import { newNoteText } from '../../document/notes/edit';
import { property } from '../../document/notes/note';
import { formatSection } from '../../document/notes/sections';
import { readSessions } from '../../document/notes/session';
import { openLog, planEvents } from '../writing/events';
import { currentHeads } from './heads';
import { newId } from '../writing/ids';
import { linkTo } from './start';
import { findOpenSession } from './open-session';
import type { SessionOutcome } from './open-session';

async function freePath({ vault }: Workspace, stem: string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const path = `${stem}${copy > 1 ? `_${String(copy).padStart(3, '0')}` : ''}.md`;
    if ((await vault.modified(path)) === null) return path;
  }
}

export interface CheckpointInput {
  readonly session_id?: string;
  readonly summary: string;
  readonly next_steps?: string;
  readonly blockers?: string;
  readonly confidence?: number;
  readonly emergency?: boolean;
}

export async function planCheckpoint(
  workspace: Workspace,
  {
    session_id: asked,
    summary,
    next_steps = '',
    blockers = '',
    confidence,
    emergency = false,
  }: CheckpointInput,
  now: Date,
): Promise<SessionOutcome<{ checkpoint_id: string; session_id: string | null; path: string | null }>> {
  const log = await openLog(workspace, now);
  const session = findOpenSession(await readSessions(workspace.vault, workspace.notes), asked);
  if (session instanceof GuardError) {
    const data = {
      checkpoint_id: newId(workspace, 'chk', [now]),
      session_id: asked ?? null,
      path: null,
      warnings: [session.message],
    };
    return { data, plan: [], writeError: session };
  }
  const { note } = session;
  const time = now.toISOString();
  const path = await freePath(
    workspace,
    `${note.path.slice(0, -'.md'.length)}/checkpoints/${time.slice(0, 19).replaceAll(':', '-')}Z`,
  );
  const id = newId(workspace, 'chk', [path]);
  const heads = await currentHeads(workspace, session.repos);
  const item = /^Item: \[\[.+\]\]/m.exec(note.text)?.[0];
  const text = newNoteText(
    {
      id,
      type: 'checkpoint',
      session: session.id,
      backlog_item: property(note, 'backlog_item'),
      created_at: time,
      emergency,
      confidence,
      heads,
    },
    `# ${emergency ? 'Emergency checkpoint' : 'Checkpoint'}, ${time.slice(0, 16).replace('T', ' ')} UTC\n\nSession: ${linkTo(note)}\n${item ? `${item}\n` : ''}` +
      formatSection('Completed', summary) +
      formatSection('Next steps', next_steps) +
      formatSection('Blockers', blockers),
  );
  const payload = { checkpoint_id: id, summary, next_steps, blockers, confidence: confidence ?? null };
  const events = await planEvents(
    workspace,
    now,
    [{ type: emergency ? 'checkpoint.emergency' : 'checkpoint.created', sessionId: session.id, payload }],
    log,
  );
  return {
    data: { checkpoint_id: id, session_id: session.id, path, warnings: [] },
    plan: [{ path, before: null, after: text }, ...events],
  };
}
