import { posix } from 'node:path';
import type { Pace } from '../../base/pace';
import type { Repo } from '../../repo/git/repo';
import type { Repos } from '../../repo/git/repos';
import type { Note } from '../../document/notes/note';
import type { NoteStore } from '../../document/notes/store';
import type { Scope } from '../../vault/listing';
import type { Settings } from '../../vault/settings';
import type { Vault } from '../../vault/vault';

/** The part of a workspace that is needed to hold items against commits. */
export interface VaultContext {
  readonly vault: Vault;
  readonly notes: NoteStore;
  readonly scope: Scope;
  readonly settings: Settings;
  readonly repos: Repos;
  readonly pace: Pace;
}

/** The repo in which the notes about a repo are committed: that one, or else the one that holds the vault. */
export function repoOfNotes({ repos }: VaultContext, repo: Repo): Repo | null {
  return repo.roles.vaultFolder === null ? repos.holder : repo;
}

/** Where a note is in the repo that holds it, in the Unicode form in which paths are compared. */
export function pathInRepo({ roles }: Repo, { path }: Note): string {
  return posix.join(roles.vaultFolder ?? '', path).normalize('NFC');
}
