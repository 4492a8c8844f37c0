import { posix } from 'node:path';
import { getOrAdd } from '../../base/collections';
import { isInside, tidyPath } from '../../base/globs';
import type { Citation } from '../../references/outcome';
import type { ReadSubject } from '../../references/subject';
import { hasScripts } from './scripts';

/** A manifest, with the name of its package. */
export interface Workspace {
  readonly path: string;
  readonly name: string;
}

/** A workspace is named by its package or by its folder, and pnpm also takes a name without its scope. */
export function isSelected({ path, name }: Workspace, selector: string): boolean {
  return name === selector || name.endsWith(`/${selector}`) || posix.dirname(path) === tidyPath(selector);
}

/** Whether a text speaks of a workspace, so that a command in it may be meant for that one. */
function isSpokenOf({ path, name }: Workspace, text: string): boolean {
  const folder = posix.dirname(path);
  return (
    text.includes(folder) ||
    text.includes(`${posix.basename(folder)}/`) ||
    (name !== '' && text.includes(name))
  );
}

type BySection = Map<string, Workspace[]>;

/** A section has many commands, and a large repo has hundreds of manifests. The answers last for one check. */
const spokenOf = new WeakMap<ReadSubject, Map<readonly Workspace[], BySection>>();

function findSpokenOf({ subject, reference }: Citation, workspaces: readonly Workspace[]): Workspace[] {
  const section = sectionAround(subject.note.text, reference.start);
  const byWorkspaces = getOrAdd(spokenOf, subject, () => new Map<readonly Workspace[], BySection>());
  const bySection = getOrAdd(byWorkspaces, workspaces, (): BySection => new Map());
  return getOrAdd(bySection, section, () =>
    workspaces.filter((one) => one.path.includes('/') && isSpokenOf(one, section)),
  );
}

/** The text from the heading above an offset to the next heading. A comment in a fence is taken for no heading. */
function sectionAround(text: string, offset: number): string {
  const end = text.indexOf('\n## ', offset);
  return text.slice(Math.max(0, text.lastIndexOf('\n## ', offset)), end === -1 ? undefined : end);
}

/**
 * The manifests that a command may mean. `own` is where its note is. One that names a workspace means that one. A note
 * inside a package means that package or one above it. Any other means the root, or a package that its section names.
 */
export function manifestsFor(citation: Citation, own: string, workspaces: readonly Workspace[]): string[] {
  const { program = 'npm', workspace, goesElsewhere } = citation.reference.command ?? {};
  const all = workspaces.filter(({ path }) => hasScripts(path, program));
  const pathsOf = (some: readonly Workspace[]): string[] => [...new Set(some.map(({ path }) => path))];
  const selected = workspace === undefined ? [] : all.filter((one) => isSelected(one, workspace));
  if (selected.length > 0) return pathsOf(selected);
  const above = all.filter(({ path }) => !path.includes('/') || isInside(own, posix.dirname(path)));
  if (goesElsewhere || program === 'make' || program === 'just' || above.length === 0) return pathsOf(all);
  if (above.some(({ path }) => path.includes('/'))) return pathsOf(above);
  return pathsOf([
    ...above,
    ...findSpokenOf(citation, workspaces).filter(({ path }) => hasScripts(path, program)),
  ]);
}
