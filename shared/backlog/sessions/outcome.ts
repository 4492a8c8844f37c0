import type { Workspace } from '../../engine/workspace';
import { parseCommit } from '../../document/notes/identifiers';
import { listProperty, property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { readSection } from '../../document/notes/sections';
import type { Session } from '../../document/notes/session';
import { readEvents } from '../writing/events';
import type { NewCommit } from './heads';

/** The items that are now closed and that this session worked on: by naming, changing or committing for them. */
export async function itemsClosedIn(
  workspace: Workspace,
  session: Session,
  commits: readonly NewCommit[],
): Promise<Note[]> {
  const { events } = await readEvents(workspace.vault);
  const workedOn = new Set<unknown>([property(session.note, 'backlog_item')]);
  for (const { session_id: id, event_type: type, payload } of events)
    if (id === session.id && type === 'backlog.upserted')
      workedOn.add((payload as { id?: unknown } | null)?.id);
  const citesCommit = ({ fields }: Note): boolean => {
    const cited = parseCommit(fields.commit ?? '');
    return cited !== null && commits.some(({ sha }) => sha.startsWith(cited));
  };
  const notes = await workspace.notes.all(workspace.scope);
  return notes.filter((note) => note.stage !== 'open' && (workedOn.has(note.id) || citesCommit(note)));
}

/** Whether a session has ended without a commit, a closed item or a next action. */
export function wasIdle({ note }: Session): boolean {
  const heads = (key: string): string => listProperty(note, key).join();
  return (
    readSection(note.text, 'Next action') === '' &&
    property(note, 'ended_at') !== null &&
    heads('heads_at_start') === heads('heads_at_end') &&
    listProperty(note, 'closed_items').length === 0
  );
}
