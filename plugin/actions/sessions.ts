import { oneLine, plural } from '../../shared/base/text';
import { Workspace } from '../../shared/audit/workspace';
import { operations } from '../../shared/commands';
import { perform } from '../../shared/commands/operation';
import { FormDialog } from '../dialogs/form';
import type { Field } from '../dialogs/form';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';

function sessionField({ sessions }: Guard): Field {
  const options = Object.fromEntries(sessions.map(({ id, note }) => [id, oneLine(note.title, 80)]));
  return { name: 'Session', options };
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
        options: { ...(active && { [active.path]: oneLine(active.title, 80) }), '': 'No item' },
      },
      repo: { name: 'Repo', options: { ...repos, '': 'Any repo' }, value: itsRepo },
    },
    button: 'Start and copy the context pack',
    async submit({ item, repo }) {
      const { context_pack: pack, warnings } = await guard.change(async (usual) => {
        // Naming a repo narrows the pack, which is worth a second reading of the notes only among several.
        const workspace =
          repo && Object.keys(repos).length > 1
            ? await Workspace.open({ ...usual.host, repos: [repo] })
            : usual;
        return perform(
          operations.syncStart,
          workspace,
          { backlog_id: item },
          { now: new Date(), allowWrite: true },
        );
      });
      // A failed copy must not keep the form open: pressing again would start a second session.
      const copy = await navigator.clipboard.writeText(pack).then(
        () => 'and its context pack is copied',
        () => 'but its context pack could not be copied',
      );
      notify(`The session has started, ${copy}`, warnings);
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
      const { warnings } = await guard.write(operations.syncCheckpoint, { summary, ...rest });
      notify('The checkpoint is saved', warnings);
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
      const { commits, affected, warnings } = await guard.write(operations.syncEnd, { report, ...rest });
      notify(
        `The session has ended: ${plural(commits.length, 'commit')}, ${plural(affected.length, 'note')} affected`,
        warnings,
      );
    },
  }).open();
}
