import { contentKey } from '../../base/cache';
import type { Note } from '../../document/notes/note';
import { readEarlierNotes } from '../../engine/since/earlier-notes';
import type { Workspace } from '../../engine/workspace';
import type { Repo } from '../../repo/git/repo';
import type { Ruling } from '../writing/completion';
import { baseOf } from './newly-broken';
import type { StartingPoint } from './newly-broken';

const shortKey = (...parts: string[]): string => contentKey(...parts).slice(0, 12);

/** A completion is known again by its evidence with its path, or with its id or title, so that it may be moved. */
function keysOf({ path, title, fields }: Note): string[] {
  return [path, fields.id ?? title].map((name) => shortKey(name, fields.commit ?? '', fields.pr ?? ''));
}

/**
 * Stands for the completions that the vault holds now. A vault outside git has no other record of them.
 * A note that cannot be read may be one, and mending it must not count as closing it.
 */
export async function readCompletions({ notes, scope }: Workspace): Promise<string[]> {
  return (await notes.all(scope)).flatMap((note) =>
    note.damage ? shortKey(note.path) : note.stage === 'done' ? keysOf(note) : [],
  );
}

/** The items that were closed after the starting point, by any tool, and that the gate would have refused. */
export async function findClosedWithoutEvidence(
  workspace: Workspace,
  repo: Repo | null,
  start: StartingPoint | null,
): Promise<readonly Ruling[]> {
  const known = new Set(start?.closed);
  const closed = (await workspace.notes.all(workspace.scope)).filter(
    (note) => note.stage === 'done' && ![shortKey(note.path), ...keysOf(note)].some((key) => known.has(key)),
  );
  if (closed.length === 0) return [];
  // What a branch had closed before the agent switched to it is not the agent's doing.
  const commit = repo && repo.roles.vaultFolder !== null ? await baseOf(repo, start) : null;
  if (commit === null && !start?.closed) return [];
  const earlier =
    repo && commit !== null ? await readEarlierNotes(workspace, { ref: commit, repo, commit }) : null;
  const edits = await Promise.all(
    closed.map(async (after) => ({ after, earlier: [(await earlier?.versionOf(after)) ?? []].flat() })),
  );
  return (await (await import('./edits')).gateEdits(workspace, edits)).refused;
}
