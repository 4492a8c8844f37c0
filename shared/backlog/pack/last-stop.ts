import { compareText } from '../../base/text';
import type { Workspace } from '../../engine/workspace';
import { listProperty } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { readSection } from '../../document/notes/sections';
import { timeProperty } from '../../document/notes/session';
import type { Session } from '../../document/notes/session';
import type { Scope } from '../../vault/listing';
import { wasIdle } from '../sessions/outcome';

const CHECKPOINTS: Scope = { include: ['sessions/*/checkpoints/*.md'], exclude: [] };

/** Where a session stopped: its report, or else its latest checkpoint. */
export interface Stop {
  readonly session: Session;
  readonly kind: 'report' | 'checkpoint';
  readonly time: number;
  readonly heads: readonly string[];
  readonly summary: string;
  readonly next: string;
  readonly blockers: string;
  /** The stop whose next steps still stand, when nothing has been done since. */
  readonly earlier?: Stop;
}

function reportOf(session: Session): Stop[] {
  const { note } = session;
  const time = timeProperty(note, 'ended_at');
  if (time === null) return [];
  const [summary, next] = [readSection(note.text, 'Report'), readSection(note.text, 'Next action')];
  return [
    { session, kind: 'report', time, heads: listProperty(note, 'heads_at_end'), summary, next, blockers: '' },
  ];
}

function checkpointOf(session: Session, note: Note): Stop {
  return {
    session,
    kind: 'checkpoint',
    time: timeProperty(note, 'created_at') ?? session.startedAt,
    heads: listProperty(note, 'heads'),
    summary: readSection(note.text, 'Completed'),
    next: readSection(note.text, 'Next steps'),
    blockers: readSection(note.text, 'Blockers'),
  };
}

/**
 * The latest of all the sessions' stops, an unfinished session's included. Sessions in which nothing was done do
 * not hide the next steps that were left before them.
 */
export async function lastStop({ notes }: Workspace, sessions: readonly Session[]): Promise<Stop | null> {
  // Checkpoints are named by their time, so only the last of each session is read.
  const paths = sessions.length > 0 ? await notes.paths(CHECKPOINTS) : [];
  const latest = new Map(
    paths.toSorted(compareText).map((path) => [`sessions/${path.split('/')[1]}.md`, path]),
  );
  const stops: Stop[] = [];
  for (const session of sessions) {
    const report = reportOf(session);
    const path = report.length === 0 ? latest.get(session.note.path) : undefined;
    const checkpoint = path === undefined ? null : await notes.note(path);
    stops.push(...report, ...(checkpoint ? [checkpointOf(session, checkpoint)] : []));
  }
  // A tie must not go by the order of the sessions, which starting another one changes.
  stops.sort((a, b) => b.time - a.time || compareText(a.session.id, b.session.id));
  const [newest = null] = stops;
  const lastActive = stops.find(({ session }) => !wasIdle(session));
  return newest && lastActive?.next && lastActive !== newest ? { ...newest, earlier: lastActive } : newest;
}
