import { unique } from '../../base/collections';
import { mapPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { sha256 } from '../../base/sha256';
import { plainText } from '../../base/text';
import type { Assessment } from '../audit/assessment';
import { audit } from '../audit/report';
import type { Report } from '../state/finding';
import type { Workspace } from '../../engine/workspace';
import type { Mapping, Repos } from '../../repo/git/repos';
import { listProperty } from '../../document/notes/note';
import { readSessions } from '../../document/notes/session';
import type { Session } from '../../document/notes/session';
import { checkFiles } from '../../engine/check-files';
import { checkAgentsFirst } from '../../engine/agents-first';
import type { Findings } from '../../engine/agents-first';
import { lastStop } from './last-stop';
import type { Stop } from './last-stop';
import { reposOfProject } from '../../engine/project-repos';
import type { Note } from '../../document/notes/note';
import type { NoteGraph } from '../../engine/notes/graph';

/** What `check` finds in the Markdown that the audit does not cover, such as the agents' instructions. */
export type DocumentCheck = Findings;

/** All that a pack is built from. */
export interface PackInputs {
  /** The audit of the whole vault. */
  readonly report: Report;
  readonly graph: NoteGraph;
  /** The repos that the rest is narrowed to; empty for all. */
  readonly only: readonly Mapping[];
  readonly assessments: readonly Assessment[];
  readonly documents: DocumentCheck;
  /** Whether `documents` would be the same from any folder. It is not where a vault has several repos. */
  readonly hasOneRepo: boolean;
  readonly sessions: readonly Session[];
  readonly stop: Stop | null;
}

interface PackOptions {
  /** The repos to narrow the pack to. By default, those that `--repo` names, or else the one that is worked in. */
  readonly only?: readonly Mapping[];
  /** The chosen item, whose repo is the one that is worked in. */
  readonly item?: Note | null;
  /** For a caller that shows the fixes of the findings, which the pack itself does not. */
  readonly withFixes?: boolean;
  /** A session whose end has been planned, and may not be written yet. */
  readonly ended?: Session;
  /** The result of `checkDocuments`, for a caller that has it already. */
  readonly documents?: DocumentCheck;
}

export async function checkDocuments(
  workspace: Workspace,
  repo = workspace.repos.main,
): Promise<DocumentCheck> {
  if (!repo) return { files: [], broken: [], acknowledged: [], unchecked: [] };
  return checkAgentsFirst(workspace, repo, async (only) => {
    const { report, files } = await checkFiles(workspace, {
      repo,
      only: (one) => !one.isAudited && only(one),
    });
    return { ...report, files };
  });
}

/** In a vault of several repos, a pack is about the one that its item is about, or else the current one. */
function reposAtHand(
  { repos }: Workspace,
  all: readonly Assessment[],
  item?: Note | null,
): readonly Mapping[] {
  if (repos.flagged.length > 0) return repos.flagged;
  const placed = unique(all.flatMap(({ facts }) => facts.placement.repo ?? []));
  const repo = all.find(({ note }) => note.path === item?.path)?.facts.placement.repo ?? repos.current;
  const isOneOfSeveral = !!repo && (repos.areSeveral ? repos.known.includes(repo) : placed.length > 1);
  return isOneOfSeveral ? [{ name: repo.name, path: repo.root, repo }] : [];
}

/** The names of the repos that a note is about. A default does not count, as the note may be about any. */
function repoNamesOf(repos: Repos, { note, facts: { placement } }: Assessment): string[] {
  const { repo, by } = placement;
  const ofProject = by === 'project' && !repo ? reposOfProject(repos, note) : [];
  const own = note.fields.repo ?? (by === 'default' ? undefined : repo?.name);
  return [own ?? [], ofProject.map(({ name }) => name), listProperty(note, 'repos')].flat();
}

export async function packInputs(
  workspace: Workspace,
  now: Date,
  { only: asked, item, withFixes, ended, documents }: PackOptions = {},
): Promise<PackInputs> {
  const { repos, vault, notes } = workspace;
  const { report, graph, assessments } = await audit(workspace, now, { withoutFixes: !withFixes });
  const only = asked ?? reposAtHand(workspace, assessments, item);
  const isWanted = (name: string): boolean =>
    only.some(
      (wanted) =>
        wanted.name.toLowerCase() === name.toLowerCase() ||
        (wanted.repo && wanted.repo === repos.workedIn(name).repo),
    );
  // What does not say which repo it is about may be about this one.
  const concerns = (names: readonly string[]): boolean =>
    only.length === 0 || names.length === 0 || names.some(isWanted);
  const sessions = (await readSessions(vault, notes))
    .map((session) => (session.id === ended?.id ? ended : session))
    .filter((session) => concerns(session.repos));
  return {
    report,
    graph,
    only,
    assessments:
      only.length === 0
        ? assessments
        : assessments.filter((assessment) => concerns(repoNamesOf(repos, assessment))),
    documents: documents ?? (await checkDocuments(workspace, only[0]?.repo ?? repos.main)),
    hasOneRepo: only.length > 0 || repos.known.length <= 1,
    sessions,
    stop: await lastStop(workspace, sessions),
  };
}

/**
 * A hash of what a saved pack rests on. It leaves out the clock, ages, distances and HEAD's id, so that a commit,
 * a clone or a skewed clock does not make the pack stale.
 */
export async function inputsHash(
  { assessments, documents, hasOneRepo, stop }: PackInputs,
  pace: Pace,
): Promise<string> {
  const notes = await mapPaced(assessments, 'Making the pack', pace, ({ note, finding }) => {
    const codes = unique(finding.reasons.map(({ code }) => code)).sort();
    return [
      note.path.normalize('NFC'),
      sha256(plainText(note.text)),
      finding.state,
      finding.impact,
      codes,
      ...(finding.acknowledged ? ['acknowledged'] : []),
    ].join(' ');
  });
  if (hasOneRepo) notes.push(...documents.broken.map(({ path, text }) => `${path} ${text}`));
  return sha256(
    JSON.stringify([
      notes,
      stop && [stop.session.id, stop.kind, stop.summary, (stop.earlier ?? stop).next, stop.blockers],
    ]),
  );
}
