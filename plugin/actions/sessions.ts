import { format } from 'date-fns/format';
import { oneLine, plural } from '../../shared/base/text';
import { Workspace } from '../../shared/engine/workspace';
import { operations } from '../../shared/commands';
import { property } from '../../shared/document/notes/note';
import type { Session } from '../../shared/document/notes/session';
import type { Finding } from '../../shared/backlog/state/finding';
import { FormDialog } from '../dialogs/form';
import type { Field } from '../dialogs/form';
import { performWrite } from '../engine/guard';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';
import { titleWithId } from '../ui/wording';

function itemOf(guard: Guard, { note }: Session): Finding | undefined {
  const id = property(note, 'backlog_item');
  return [...(guard.overview?.findings.values() ?? [])].find((finding) => finding.id === id);
}

/** Its item, its repos and its start: two sessions may share any two of these. */
function labelOf(guard: Guard, session: Session): string {
  const item = itemOf(guard, session);
  const subject = item ? titleWithId(item) : (property(session.note, 'backlog_item') ?? 'No item');
  const start = `started ${format(session.startedAt, 'd MMM HH:mm:ss')}`;
  return [oneLine(subject, 60), ...session.repos, start].join(' · ');
}

/** Of several sessions, only that of the open note is chosen for the user. */
function sessionField(guard: Guard): Field {
  const sessions = guard.overview?.sessions ?? [];
  const options = Object.fromEntries(sessions.map((session) => [session.id, labelOf(guard, session)]));
  if (sessions.length === 1) return { name: 'Session', options };
  const path = guard.app.workspace.getActiveFile()?.path ?? '';
  const [likely, rival] = sessions.filter(
    (one) => one.note.path === path || itemOf(guard, one)?.path === path,
  );
  const value = likely && !rival ? likely.id : '';
  return { name: 'Session', options: { '': 'Choose a session', ...options }, value, isRequired: true };
}

export function startSession(guard: Guard): void {
  const active = guard.findingAt(guard.app.workspace.getActiveFile()?.path);
  const repos = Object.fromEntries(
    (guard.report?.repos ?? []).map(({ name, branch }) => [name, branch ? `${name} (${branch})` : name]),
  );
  const itsRepo = Object.keys(repos).find((name) => name === active?.source_repo);
  new FormDialog(guard, {
    title: 'Start a session',
    fields: {
      item: {
        name: 'Item',
        options: { ...(active && { [active.path]: oneLine(titleWithId(active), 80) }), '': 'No item' },
      },
      repo: { name: 'Repo', options: { ...repos, '': 'Any repo' }, value: itsRepo },
    },
    button: 'Start and copy the context pack',
    async submit({ item, repo }) {
      const { context_pack: pack, warnings } = await guard.change('Starting the session', async (usual) => {
        // Naming a repo narrows the pack, which is worth a second reading of the notes only among several.
        const workspace =
          repo && Object.keys(repos).length > 1
            ? await Workspace.open({ ...usual.host, repos: [repo] })
            : usual;
        return performWrite(operations.syncStart, workspace, { backlog_id: item });
      });
      // A failed copy must not keep the form open: pressing again would start a second session.
      const copy = await activeWindow.navigator.clipboard.writeText(pack).then(
        () => 'and its context pack is copied',
        () => 'but its context pack could not be copied',
      );
      notify(`The session has started, ${copy}`, { warnings });
    },
  }).open();
}

export function checkpointSession(guard: Guard): void {
  new FormDialog(guard, {
    title: 'Checkpoint',
    fields: {
      summary: { name: 'Summary', placeholder: 'What has been done', isLong: true, isRequired: true },
      next_steps: { name: 'Next steps', isLong: true },
      blockers: { name: 'Blockers' },
      session_id: sessionField(guard),
    },
    button: 'Save checkpoint',
    async submit({ summary = '', ...rest }) {
      notify('The checkpoint is saved', await guard.write(operations.syncCheckpoint, { summary, ...rest }));
    },
  }).open();
}

export function endSession(guard: Guard): void {
  new FormDialog(guard, {
    title: 'End the session',
    fields: {
      report: { name: 'Report', placeholder: 'What came of it', isLong: true, isRequired: true },
      next_action: { name: 'Next action', placeholder: 'What the next session should do' },
      session_id: sessionField(guard),
    },
    button: 'End session',
    async submit({ report = '', ...rest }) {
      const { commits, affected, ...ended } = await guard.write(operations.syncEnd, { report, ...rest });
      notify(
        `The session has ended: ${plural(commits.length, 'commit')}, ${plural(affected.length, 'note')} affected`,
        ended,
      );
    },
  }).open();
}
