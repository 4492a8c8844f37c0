import { GuardError } from '../base/errors';
import { oneLine, shortSha, someOf } from '../base/text';
import type { Workspace } from '../freshness/workspace';
import { editFrontmatter, newNoteText } from '../notes/edit';
import { listProperty, property } from '../notes/note';
import { append, formatSection } from '../notes/sections';
import { isActiveStatus, readSessions } from '../notes/session';
import type { Session } from '../notes/session';
import type { Change } from '../vault/vault';
import { affectedFrom } from './affected';
import type { Affected } from './affected';
import { openLog, planEvents } from './events';
import { currentHeads, progressSince } from './heads';
import type { NewCommit } from './heads';
import { newId } from './ids';
import { changeOf } from './note-change';
import { linkTo, planPointer } from './session-start';

/** With `writeError`, the step can be rehearsed but not written. */
interface Step<T> {
  readonly data: T & { readonly warnings: string[] };
  readonly plan: Change[];
  readonly writeError?: GuardError;
}

const MAX_LISTED = 50;

function openSession(sessions: readonly Session[], id: string | undefined): Session | GuardError {
  const open = sessions.filter(({ isOpen }) => isOpen);
  const ids = someOf(
    open.map((session) => session.id),
    5,
  );
  const hint =
    open.length > 0 ? `Open sessions: ${ids}.` : 'Start one with obsx creation sync start --allow-write.';
  if (id === undefined) {
    if (open.length > 1)
      throw new GuardError('UsageError', 'several sessions are open, so --session-id is needed', hint);
    return open[0] ?? new GuardError('SessionNotFound', 'no session is open', hint);
  }
  const session = sessions.find((known) => known.id.toLowerCase() === id.toLowerCase());
  if (session?.isOpen) return session;
  const problem = session?.note.damage
    ? `cannot be read: ${session.note.damage.message}`
    : session
      ? 'has ended'
      : 'is unknown';
  return new GuardError('SessionNotFound', `the session ${oneLine(id, 80)} ${problem}`, hint);
}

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
): Promise<Step<{ checkpoint_id: string; session_id: string | null; path: string | null }>> {
  const log = await openLog(workspace, now);
  const session = openSession(await readSessions(workspace.vault, workspace.notes), asked);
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

export interface EndInput {
  readonly session_id?: string;
  readonly report: string;
  readonly next_action?: string;
  readonly status?: string;
}

function bullets(lines: readonly string[]): string {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => `- ${oneLine(line, 300)}`).join('\n');
}

/** Ending a session never closes an item. */
export async function planEnd(
  workspace: Workspace,
  { session_id: asked, report, next_action = '', status = 'closed' }: EndInput,
  now: Date,
): Promise<Step<{ session_id: string | null; status: string; commits: NewCommit[]; affected: Affected[] }>> {
  if (isActiveStatus(status)) {
    throw new GuardError(
      'UsageError',
      `a session cannot end with the status ${status}`,
      'Leave out --status, or give one such as blocked.',
    );
  }
  const log = await openLog(workspace, now);
  const sessions = await readSessions(workspace.vault, workspace.notes);
  const session = openSession(sessions, asked);
  if (session instanceof GuardError) {
    return {
      data: { session_id: asked ?? null, status, commits: [], affected: [], warnings: [session.message] },
      plan: [],
      writeError: session,
    };
  }
  const { note } = session;
  const { progress, warnings } = await progressSince(
    workspace,
    session.repos,
    listProperty(note, 'heads_at_start'),
    session.startedAt,
  );
  const commits = progress.flatMap((repo) => repo.commits);
  const affected: Affected[] = [];
  for (const { repo, start } of progress)
    if (start) affected.push(...(await affectedFrom(workspace, repo, start)));

  const ended = editFrontmatter(note.path, note.text, {
    status,
    ended_at: now.toISOString(),
    heads_at_end: await currentHeads(workspace, session.repos),
  });
  const sections =
    formatSection('Report', report) +
    formatSection('Next action', next_action) +
    formatSection(
      'Commits',
      bullets(commits.map(({ repo, sha, subject }) => `${repo} ${shortSha(sha)} ${subject}`)),
    ) +
    formatSection('Affected notes', bullets(affected.map((other) => `${linkTo(other)}: ${other.impact}`)));
  return {
    data: { session_id: session.id, status, commits, affected, warnings },
    plan: [
      ...changeOf(note, append(ended, sections)),
      ...(await planPointer(
        workspace.vault,
        sessions.find((other) => other.isOpen && other !== session)?.id,
      )),
      ...(await planEvents(
        workspace,
        now,
        [{ type: 'session.end', sessionId: session.id, payload: { report, next_action, status } }],
        log,
      )),
    ],
  };
}
