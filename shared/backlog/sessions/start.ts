import { unique } from '../../base/collections';
import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import type { Workspace } from '../../engine/workspace';
import { GitFailure, orFailure } from '../../repo/git/git';
import { notFound } from '../../repo/git/obstacle';
import { editFrontmatter, newNoteText } from '../../document/notes/edit';
import type { Note } from '../../document/notes/note';
import { ACTIVE_PATH, readSessions } from '../../document/notes/session';
import type { Change, Vault } from '../../vault/vault';
import { openLog, planEvents } from '../writing/events';
import { findNote } from '../../engine/notes/find';
import { currentHeads } from './heads';
import { newId } from '../writing/ids';
import { changeOf } from '../../engine/writable';
import { hasOwnRepo, placeNote } from '../../engine/placement';

export interface Started {
  readonly session_id: string;
  readonly path: string;
  readonly warnings: string[];
}

/**
 * Two clones that each ran a session both rewrite the pointer and the saved packs. With these rules git keeps both
 * versions instead of reporting a conflict, and the next write sets them right.
 */
export const MERGE_RULES = {
  'sessions/.gitattributes': '_active.md merge=union\n',
  'context/.gitattributes': 'packs/*.md merge=union\n',
};

export function linkTo({ path }: { readonly path: string }): string {
  return `[[${path.replace(/\.md$/i, '')}]]`;
}

/** Points `_active.md` at a session. With none open the file is emptied, because a deleted one would conflict in a merge. */
export async function planPointer(vault: Vault, id: string | undefined): Promise<Change[]> {
  const [before, after] = [await vault.read(ACTIVE_PATH), id === undefined ? '' : `${id}\n`];
  return (before ?? '') === after ? [] : [{ path: ACTIVE_PATH, before, after }];
}

async function planMergeRules({ vault, repos }: Workspace): Promise<Change[]> {
  const changes: Change[] = [];
  for (const [path, after] of repos.holder ? Object.entries(MERGE_RULES) : []) {
    if ((await vault.read(path)) === null) changes.push({ path, before: null, after });
  }
  return changes;
}

async function whereItRuns(
  { repos }: Workspace,
  asked: string | undefined,
  item: Note | null,
): Promise<{ names: string[]; branch: string | null; warnings: string[] }> {
  const warnings = repos.flagged
    .filter(({ repo }) => !repo)
    .map(notFound)
    .map(({ message, hint }) => `${message}. ${hint}`);
  // The work on an item is done in its own repo, wherever the session is started.
  const placement = item && (await placeNote(repos, item));
  const own = placement && hasOwnRepo(placement) ? placement.repo : null;
  const repo = repos.flagged.length > 0 ? repos.flagged[0]?.repo : (own ?? repos.main);
  const refs = repo && (await orFailure(repo.refs()));
  if (refs instanceof GitFailure) warnings.push(refs.message);
  const current = refs instanceof GitFailure ? null : (refs?.branch ?? null);
  if (asked && current && asked !== current)
    warnings.push(`${repo?.name} is on ${current}, not on ${oneLine(asked, 80)}`);
  // A session that is started in a vault of several repos may be about any of them.
  const named = repos.flagged.length > 0 ? repos.flagged : repo ? [repo] : repos.configured;
  return { names: unique(named.map(({ name }) => name)), branch: asked ?? current, warnings };
}

async function itemOf(
  workspace: Workspace,
  id: string | undefined,
  warnings: string[],
): Promise<Note | null> {
  try {
    return id === undefined ? null : await findNote(workspace, id);
  } catch (error) {
    if (!(error instanceof GuardError)) throw error;
    warnings.push(error.message);
    return null;
  }
}

export async function planStart(
  workspace: Workspace,
  input: { readonly branch?: string; readonly backlog_id?: string; readonly agent_session?: string },
  now: Date,
): Promise<{ data: Started; item: Note | null; plan: Change[] }> {
  const { vault } = workspace;
  const log = await openLog(workspace, now);
  const sessions = await readSessions(vault, workspace.notes);
  const warnings: string[] = [];
  const item = await itemOf(workspace, input.backlog_id, warnings);
  const { names, branch, warnings: ofRepos } = await whereItRuns(workspace, input.branch, item);
  warnings.unshift(...ofRepos);
  const id = newId(workspace, 'ses', [now, names, branch], (taken) =>
    sessions.some((session) => session.id === taken),
  );
  const path = `sessions/${id}.md`;
  const backlogId = item?.id ?? input.backlog_id ?? null;
  const place = oneLine([names.join(', '), branch && `(${branch})`].filter(Boolean).join(' '));
  const text = newNoteText(
    {
      id,
      type: 'agent-session',
      status: 'active',
      repos: names,
      branch,
      backlog_item: backlogId,
      started_at: now.toISOString(),
      heads_at_start: await currentHeads(workspace, names),
      agent_session: input.agent_session,
      written_by: 'obsx',
    },
    `# Session${place && ` in ${place}`}, ${now.toISOString().slice(0, 10)}\n${item ? `\nItem: ${linkTo(item)}\n` : ''}`,
  );
  // The Python tool's session is open only while `_active.md` names it, and that is about to change.
  const adopted = sessions
    .filter(({ isOpen, isInherited }) => isOpen && isInherited)
    .flatMap(({ note }) =>
      changeOf(note, editFrontmatter(note.path, note.text, { written_by: 'obsidian-connector' })),
    );
  const payload = { repo: names[0] ?? null, repos: names, branch, backlog_id: backlogId };
  return {
    data: { session_id: id, path, warnings },
    item,
    plan: [
      ...adopted,
      { path, before: null, after: text },
      ...(await planPointer(vault, id)),
      ...(await planMergeRules(workspace)),
      ...(await planEvents(workspace, now, [{ type: 'session.start', sessionId: id, payload }], log)),
    ],
  };
}
