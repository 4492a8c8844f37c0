import { GuardError } from '../../base/errors';
import { oneLine, shortSha } from '../../base/text';
import type { Workspace } from '../../engine/workspace';
import { editFrontmatter } from '../../document/notes/edit';
import { listProperty, property } from '../../document/notes/note';
import { append, formatSection } from '../../document/notes/sections';
import { isActiveStatus, readSessions } from '../../document/notes/session';
import type { Session } from '../../document/notes/session';
import { affectedFrom } from '../views/affected';
import type { Affected } from '../views/affected';
import { openLog, planEvents } from '../writing/events';
import { currentHeads, progressSince } from './heads';
import type { NewCommit } from './heads';
import { itemsClosedIn } from './outcome';
import { linkTo, planPointer } from './start';
import { findOpenSession } from './open-session';
import type { SessionOutcome } from './open-session';
import { changeOf } from '../../engine/writable';

const MAX_LISTED = 50;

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

export interface Ended {
  readonly session_id: string | null;
  readonly status: string;
  readonly commits: NewCommit[];
  readonly affected: Affected[];
}

/** Ending a session never closes an item. `ended` is the session as it will be once the plan is written. */
export async function planEnd(
  workspace: Workspace,
  { session_id: asked, report, next_action = '', status = 'closed' }: EndInput,
  now: Date,
): Promise<SessionOutcome<Ended> & { readonly ended?: Session }> {
  if (isActiveStatus(status)) {
    throw new GuardError(
      'UsageError',
      `a session cannot end with the status ${status}`,
      'Leave out --status, or give one such as blocked.',
    );
  }
  const log = await openLog(workspace, now);
  const sessions = await readSessions(workspace.vault, workspace.notes);
  const session = findOpenSession(sessions, asked);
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
  const began = property(note, 'branch');
  const { branch = null } = progress[0] && session.repos.length === 1 ? await progress[0].repo.refs() : {};
  if (began !== null && branch !== null && branch !== began)
    warnings.push(`the session began on ${oneLine(began, 80)}, and these are the commits of ${branch}`);
  const commits = progress.flatMap((repo) => repo.commits);
  const affected: Affected[] = [];
  for (const { repo, start } of progress)
    if (start) affected.push(...(await affectedFrom(workspace, repo, start)));

  const closed = await itemsClosedIn(workspace, session, commits);
  const withFields = editFrontmatter(note.path, note.text, {
    status,
    ended_at: now.toISOString(),
    heads_at_end: await currentHeads(workspace, session.repos),
    ...(closed.length > 0 && { closed_items: closed.map(({ id }) => id) }),
  });
  const sections =
    formatSection('Report', report) +
    formatSection('Next action', next_action) +
    formatSection(
      'Commits',
      bullets(commits.map(({ repo, sha, subject }) => `${repo} ${shortSha(sha)} ${subject}`)),
    ) +
    formatSection('Affected notes', bullets(affected.map((other) => `${linkTo(other)}: ${other.impact}`)));
  const text = append(withFields, sections);
  return {
    data: { session_id: session.id, status, commits, affected, warnings },
    ended: { ...session, isOpen: false, note: workspace.notes.parse(note.path, text) },
    plan: [
      ...changeOf(note, text),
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
