import { groupBy } from '../../base/collections';
import { allFindings, countByState } from '../state/finding';
import type { Finding, RepoSummary, State, Warning } from '../state/finding';
import type { Workspace } from '../../engine/workspace';
import { stamp } from '../../document/notes/dates';
import { property } from '../../document/notes/note';
import { readEvents } from '../writing/events';
import type { BadLine, LoggedEvent } from '../writing/events';
import { packInputs } from '../pack/pack-inputs';
import { readSessions } from '../../document/notes/session';
import { checkPack } from '../pack/saved-pack';
import type { SavedPack } from '../pack/saved-pack';

export interface OpenSession {
  readonly id: string;
  readonly path: string;
  readonly repos: readonly string[];
  readonly branch: string | null;
  readonly backlog_item: string | null;
  readonly started_at: string;
}

export interface Status {
  readonly active_session: string | null;
  /** Newest first. */
  readonly active_sessions: string[];
  readonly sessions: OpenSession[];
  readonly event_count: number;
  readonly recent_events: LoggedEvent[];
  readonly event_errors: BadLine[];
  /** Session notes that cannot be read, and so may be open or not. */
  readonly session_errors: BadLine[];
  readonly stale_warnings: readonly Finding[];
  readonly checked: number;
  readonly counts: Record<State, number>;
  /** How many of the notes in each state have a warning that is acknowledged. */
  readonly acknowledged: Partial<Record<State, number>>;
  readonly context_pack: SavedPack;
  readonly repos: readonly RepoSummary[];
  readonly warnings: readonly Warning[];
}

export async function status(workspace: Workspace, now: Date): Promise<Status> {
  const inputs = await packInputs(workspace, now, { withFixes: true });
  const { report } = inputs;
  const sessions = await readSessions(workspace.vault, workspace.notes);
  const open = sessions.filter(({ isOpen }) => isOpen);
  const { events, badLines } = await readEvents(workspace.vault);
  return {
    active_session: open[0]?.id ?? null,
    active_sessions: open.map(({ id }) => id),
    sessions: open.map(({ id, note, repos, startedAt }) => ({
      id,
      path: note.path,
      repos,
      branch: property(note, 'branch'),
      backlog_item: property(note, 'backlog_item'),
      started_at: stamp(startedAt),
    })),
    event_count: events.length,
    recent_events: events.slice(-10),
    event_errors: badLines,
    session_errors: sessions.flatMap(({ note: { path, damage } }) =>
      damage ? { path, line: null, message: damage.message } : [],
    ),
    stale_warnings: report.stale,
    checked: report.checked,
    counts: countByState(report),
    acknowledged: Object.fromEntries(
      [...groupBy(allFindings(report), ({ state, acknowledged }) => (acknowledged ? state : null))].map(
        ([state, findings]) => [state, findings.length],
      ),
    ),
    context_pack: await checkPack(workspace, inputs),
    repos: report.repos,
    warnings: report.warnings,
  };
}
