import { unique } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import { compareText } from '../../base/text';
import { GitFailure, orFailure } from '../../repo/git/git';
import { failed, notFound } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';
import { SYNC_CONFIG_PATH } from '../../repo/git/synced-repos';
import { compareImpact } from '../state/impact';
import { inScope } from '../../vault/listing';
import { DEFAULT_INCLUDE } from '../../vault/settings';
import type { Assessment } from './assessment';
import type { Finding, Report, RepoSummary, State, Warning } from '../state/finding';
import { judgeNotes } from './judge';
import type { Workspace } from '../../engine/workspace';
import { markProbablyDone } from './probably-done';
import type { NoteGraph } from '../../engine/notes/graph';

export interface Audit {
  readonly report: Report;
  readonly graph: NoteGraph;
  /** In the order of the notes' paths. */
  readonly assessments: readonly Assessment[];
}

export interface AuditOptions {
  readonly strict?: boolean;
  /** For a caller that shows no fixes. It saves searching history for the items that are probably done. */
  readonly withoutFixes?: boolean;
}

export function compareFindings(a: Finding, b: Finding): number {
  return (
    (a.impact === b.impact ? 0 : compareImpact(a.impact, b.impact)) ||
    compareText(a.id, b.id) ||
    compareText(a.path, b.path)
  );
}

async function readSummary(repo: Repo): Promise<{ summary: RepoSummary; failure: Warning | null }> {
  const refs = await orFailure(repo.refs());
  const { head = null, branch = null } = refs instanceof GitFailure ? {} : refs;
  return {
    summary: { name: repo.name, path: repo.root, head, branch },
    failure: refs instanceof GitFailure ? failed(refs) : null,
  };
}

function scopeWarnings(
  { auditScope: scope, vault, settings, host }: Workspace,
  assessments: readonly Assessment[],
): Warning[] {
  const hint = 'Pass --vault or --include, or set "include" in .obsx/config.json.';
  if (assessments.length === 0) {
    const globs = scope.include.join(' or ') || 'the empty "include" list';
    return [
      { code: 'no_notes', message: `No notes were checked: nothing matches ${globs} in ${vault.root}`, hint },
    ];
  }
  return scope.include
    .filter((glob) => {
      // A project that has only documents need not have a backlog.
      if (glob === DEFAULT_INCLUDE && settings.documents.length > 0 && !host.include?.length) return false;
      const matches = inScope({ include: [glob], exclude: [] });
      return !assessments.some(({ note }) => matches(note.path));
    })
    .map((glob) => ({ code: 'empty_include', message: `no note matches ${glob}`, hint }));
}

function repoWarnings({ repos, synced }: Workspace, used: readonly Repo[]): Warning[] {
  const warnings: Warning[] = repos.broken.map(notFound);
  if (synced === null) {
    const hint = 'It needs "github_root", and "repos" with a "dir_name" each.';
    warnings.push({ code: 'repo_unavailable', message: `${SYNC_CONFIG_PATH} cannot be read`, hint });
  }
  if (used.length + repos.known.length + warnings.length > 0) return warnings;
  const hint = 'Pass --repo PATH, or set "repos" in .obsx/config.json.';
  return [{ code: 'no_repo', message: 'no repo was found, so notes are not held against code', hint }];
}

/** Judges every audited note, and puts its finding in the one list for its state. */
export async function audit(workspace: Workspace, now: Date, options: AuditOptions = {}): Promise<Audit> {
  const { fallback, flagged, configured } = workspace.repos;
  const { graph, assessments: judged } = await judgeNotes(workspace, now, undefined, {
    strict: options.strict,
  });
  const assessments = options.withoutFixes ? judged : await markProbablyDone(workspace, graph, judged);
  const lists: Record<State, Finding[]> = {
    stale: [],
    conflicting: [],
    unproven: [],
    unknown: [],
    invalid: [],
    deprecated: [],
    fresh: [],
  };
  for (const { finding } of assessments) lists[finding.state].push(finding);
  await eachPaced(Object.values(lists), 'Judging notes', workspace.pace, (list) =>
    list.sort(compareFindings),
  );

  const mapped = [...flagged, ...configured].map(({ repo }) => repo);
  const used = unique([fallback, ...mapped, ...assessments.map(({ facts }) => facts.placement.repo)]).filter(
    (repo) => repo !== null,
  );
  const summaries = await Promise.all(used.map(readSummary));
  const warnings = [
    ...scopeWarnings(workspace, assessments),
    ...repoWarnings(workspace, used),
    ...summaries.flatMap(({ failure }) => failure ?? []),
    ...assessments.filter(({ obstacles }) => obstacles.length > 0).flatMap(({ obstacles }) => obstacles),
  ];
  return {
    graph,
    assessments,
    report: {
      checked: assessments.length,
      ...lists,
      repos: summaries.map(({ summary }) => summary),
      include: workspace.auditScope.include,
      warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
    },
  };
}
