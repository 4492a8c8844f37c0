import type { Workspace } from '../../shared/engine/workspace';
import { eachPaced } from '../../shared/base/pace';
import { audit } from '../../shared/backlog/audit/report';
import type { Coverage } from '../../shared/references/coverage';
import type { Note } from '../../shared/document/notes/note';
import { readSessions } from '../../shared/document/notes/session';
import type { Session } from '../../shared/document/notes/session';
import { allFindings } from '../../shared/backlog/state/finding';
import type { Finding, Report } from '../../shared/backlog/state/finding';
import { SETTINGS_PATH } from '../../shared/vault/settings';
import type { Settings } from '../../shared/vault/settings';
import { GROUPS, groupsFor, URGENT_GROUPS } from './urgency';
import type { GroupKey } from './urgency';

/** One audit, with all that the plugin's surfaces look up in it. */
export interface Overview {
  readonly report: Report;
  readonly settings: Settings;
  /** By path. */
  readonly findings: ReadonlyMap<string, Finding>;
  /** The tasks, by path. Documents are not among them. */
  readonly items: ReadonlyMap<string, Note>;
  readonly groups: Readonly<Record<GroupKey, readonly Finding[]>>;
  /** How many notes are in an urgent group. */
  readonly urgentCount: number;
  /** By path, for the notes of which some block has been reviewed. */
  readonly coverages: ReadonlyMap<string, Coverage>;
  /** The open ones, newest first. */
  readonly sessions: readonly Session[];
  /** The notes whose status was set to done, without evidence, since the audit before. */
  readonly justUnproven: readonly Finding[];
  /** The paths of all that were so in any audit since the plugin started. */
  readonly newClaims: ReadonlySet<string>;
  readonly hasSettingsFile: boolean;
}

export async function takeOverview(workspace: Workspace, previous: Overview | null): Promise<Overview> {
  const { vault, notes, settings, pace } = workspace;
  const { report, assessments } = await audit(workspace, new Date());
  const [sessions, settingsTime] = await Promise.all([
    readSessions(vault, notes),
    vault.modified(SETTINGS_PATH),
  ]);
  const justUnproven = report.unproven.filter(({ path, status }) => {
    const before = previous?.items.get(path);
    return before?.stage === 'open' && !before.damage && before.fields.status !== status;
  });
  const newClaims = new Set([...(previous?.newClaims ?? []), ...justUnproven.map(({ path }) => path)]);

  const findings = new Map<string, Finding>();
  const groups = Object.fromEntries(GROUPS.map((key) => [key, [] as Finding[]])) as Record<
    GroupKey,
    Finding[]
  >;
  await eachPaced(allFindings(report), 'Drawing', pace, (finding) => {
    findings.set(finding.path, finding);
    for (const key of groupsFor(finding, settings.maxAgeDays, newClaims.has(finding.path)))
      groups[key].push(finding);
  });
  const coverages = new Map<string, Coverage>();
  const items = new Map<string, Note>();
  for (const { note, facts } of assessments) {
    if (facts.kind === 'task') items.set(note.path, note);
    const coverage = facts.drift?.review?.coverage;
    if (coverage && coverage.unreviewed < coverage.blocks) coverages.set(note.path, coverage);
  }
  return {
    coverages,
    report,
    settings,
    findings,
    items,
    groups,
    urgentCount: new Set(URGENT_GROUPS.flatMap((key) => groups[key])).size,
    sessions: sessions.filter(({ isOpen }) => isOpen),
    justUnproven,
    newClaims,
    hasSettingsFile: settingsTime !== null,
  };
}
