import type { Workspace } from '../../engine/workspace';
import { property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import type { PackInputs } from './pack-inputs';

/** An id such as `task-12` stands in `task-12-fix-login`, but not in `task-123` or `task-12.1`. */
function namesId(branch: string, id: string): boolean {
  const [name, wanted] = [branch.toLowerCase(), id.toLowerCase()];
  const start = name.indexOf(wanted);
  if (start === -1 || !/\d/.test(wanted) || !/[a-z]/.test(wanted)) return false;
  return (
    !/[a-z\d]$/.test(name.slice(0, start)) && !/^(?:[a-z\d]|\.\d)/.test(name.slice(start + wanted.length))
  );
}

/**
 * The open item that a conversation is plainly about, when nobody has named one: the item of its open session,
 * or else the one whose id is in the name of the branch. If several fit, there is none.
 */
export function itemAtHand(
  { repos }: Workspace,
  { assessments, sessions }: PackInputs,
  conversation: string | undefined,
): Note | null {
  const open = assessments
    .filter(({ note, finding }) => note.stage === 'open' && finding.kind === 'task')
    .map(({ note }) => note);
  const branch = repos.main?.branch() ?? null;
  const ids = sessions
    .filter(({ isOpen, note }) => isOpen && [null, conversation].includes(property(note, 'agent_session')))
    .filter(({ note }) => [null, branch].includes(property(note, 'branch')))
    .map(({ note }) => property(note, 'backlog_item'));
  const ofSessions = open.filter(({ id }) => ids.includes(id));
  const fitting = ofSessions.length > 0 ? ofSessions : open.filter(({ id }) => namesId(branch ?? '', id));
  return fitting.length === 1 ? (fitting[0] ?? null) : null;
}
