import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import type { Workspace } from '../../shared/engine/workspace';
import { contentKey } from '../../shared/base/cache';
import { pathWithin, realPath, statOf } from '../../shared/base/paths';
import type { StartingPoint } from '../../shared/backlog/hooks/newly-broken';
import type { Repo } from '../../shared/repo/git/repo';
import { DAY } from '../../shared/document/notes/dates';
import { homeOf } from '../io';
import type { Io } from '../io';
import type { HookRun } from './agent';

const KEEP_FOR_MS = 30 * DAY;

const startingPointSchema = z.object({
  head: z.nullable(z.string()),
  branches: z.record(z.string(), z.string()),
  known: z.array(z.string()),
  closed: z.optional(z.array(z.string())),
});

function userStateFolder(env: Io['env']): string {
  if (env.XDG_STATE_HOME && isAbsolute(env.XDG_STATE_HOME)) return env.XDG_STATE_HOME;
  if (process.platform === 'win32' && env.LOCALAPPDATA) return env.LOCALAPPDATA;
  return join(homeOf(env), process.platform === 'darwin' ? 'Library/Application Support' : '.local/state');
}

function removeOldFiles(folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name)))
    if (Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > KEEP_FOR_MS) rmSync(file, { force: true });
}

/**
 * Keeps a conversation's starting point in a repo, or in a vault that is in none, in the user's state folder. Neither method throws: without
 * a starting point, `stop` still works by comparing with HEAD.
 */
export class ConversationState {
  /** Null when the state folder lies inside the repo or the vault, in which a hook must not write. */
  private readonly file: string | null;

  constructor({ invocation, call }: HookRun, { vault }: Workspace, repo: Repo | null) {
    const folder = realPath(join(userStateFolder(invocation.io.env), 'obsx/conversations'));
    const isInProject = [(repo ?? vault).root, vault.root].some((root) => pathWithin(root, folder) !== null);
    // The worktrees of a repo share one record, so that it follows an agent that moves into one.
    const name = contentKey(repo?.checkout.commonDir ?? vault.root, call.conversation ?? '');
    this.file = isInProject ? null : join(folder, `${name}.json`);
  }

  read(): StartingPoint | null {
    try {
      return this.file === null
        ? null
        : startingPointSchema.parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch {
      return null;
    }
  }

  write(start: StartingPoint): void {
    if (this.file === null) return;
    const draft = `${this.file}.${process.pid}.tmp`;
    try {
      mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
      writeFileSync(draft, JSON.stringify(start));
      renameSync(draft, this.file);
      removeOldFiles(dirname(draft));
    } catch {
      // The folder is read-only, or the disk is full.
    }
  }
}
