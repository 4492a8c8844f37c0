import type { Workspace } from '../../shared/audit/workspace';
import { eachPaced } from '../../shared/base/pace';
import { operations } from '../../shared/commands';
import { perform } from '../../shared/commands/operation';
import type { Note } from '../../shared/notes/note';
import { readSessions } from '../../shared/notes/session';
import type { Session } from '../../shared/notes/session';
import { STATES } from '../../shared/rules/finding';
import type { Finding, Report } from '../../shared/rules/finding';
import type { Settings } from '../../shared/vault/settings';

/** One audit, with all that the plugin's surfaces look up in it. */
export interface Overview {
  readonly report: Report;
  readonly settings: Settings;
  /** By path. */
  readonly findings: ReadonlyMap<string, Finding>;
  /** The notes that `include` matches, by path. */
  readonly items: ReadonlyMap<string, Note>;
  /** The open ones, newest first. */
  readonly sessions: readonly Session[];
  /** The notes whose status was set to done, without evidence, since the audit before. */
  readonly justUnproven: readonly Finding[];
}

export async function takeOverview(workspace: Workspace, previous: Overview | null): Promise<Overview> {
  const { vault, notes, scope, settings, pace } = workspace;
  const report = await perform(operations.freshnessAudit, workspace, {}, { now: new Date() });
  const sessions = (await readSessions(vault, notes)).filter(({ isOpen }) => isOpen);
  const findings = new Map<string, Finding>();
  const items = new Map<string, Note>();
  for (const state of STATES)
    await eachPaced(report[state], 'Drawing', pace, (finding) => findings.set(finding.path, finding));
  await eachPaced(await notes.all(scope), 'Drawing', pace, (note) => items.set(note.path, note));
  const justUnproven = report.unproven.filter(({ path, status }) => {
    const before = previous?.items.get(path);
    return before?.stage === 'open' && !before.damage && before.fields.status !== status;
  });
  return { report, settings, findings, items, sessions, justUnproven };
}
