import { globBase, isInside, matcher } from '../base/globs';
import type { PathTest } from '../base/globs';
import { eachPaced } from '../base/pace';
import type { Pace } from '../base/pace';
import { isMarkdown } from '../base/paths';
import { composed } from '../base/text';
import type { Vault } from './vault';

/** A set of notes, given as globs relative to the vault. */
export interface Scope {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

export const WHOLE_VAULT: Scope = { include: ['**/*.md'], exclude: [] };

const ICLOUD_PLACEHOLDER = /(^|\/)\.([^/]+)\.icloud$/;
const HIDDEN = /(?:^|\/)(?:\.|node_modules(?:\/|$))/;

/** The path of the stub that iCloud leaves in the place of a file that it has not downloaded. */
export function placeholderOf(path: string): string {
  return path.replace(/[^/]+$/, (name) => `.${name}.icloud`);
}

/** Dot folders and node_modules hold notes only where a glob spells them out. */
function reachable(scope: Scope): PathTest {
  const bases = scope.include.map((glob) => globBase(glob).normalize('NFC').toLowerCase());
  return (path) => {
    const lower = composed(path).toLowerCase();
    return bases.some(
      (base) => isInside(base, lower) || (isInside(lower, base) && !HIDDEN.test(lower.slice(base.length))),
    );
  };
}

/** Whether a vault path is one of a scope's notes. */
export function inScope(scope: Scope): PathTest {
  if (scope.include.length === 0) return () => false;
  const included = matcher(scope.include, { nocase: true });
  const excluded = matcher(scope.exclude, { nocase: true });
  const visible = reachable(scope);
  return (path) => isMarkdown(path) && included(path) && !excluded(path) && visible(path);
}

/** Lists a scope's notes in order. Undownloaded notes and unreadable folders are included, so that the audit can name them. */
export async function listNotes(vault: Vault, scope: Scope, pace: Pace): Promise<string[]> {
  const wanted = inScope(scope);
  const paths = new Set<string>();
  await eachPaced(await vault.list(reachable(scope)), 'Listing notes', pace, (file) => {
    const path = file.endsWith('.icloud') ? file.replace(ICLOUD_PLACEHOLDER, '$1$2') : file;
    if (wanted(path.endsWith('/') ? `${path}any.md` : path)) paths.add(path);
  });
  // A symlink to another of these notes, as CLAUDE.md often is to AGENTS.md, is the same note.
  return [...paths].filter((path) => !paths.has(vault.targetOf?.(path) ?? '')).sort();
}
