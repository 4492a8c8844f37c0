import { versionsWhere } from '../../references/entry-history';
import { getOrAdd } from '../../base/collections';
import type { Citation } from '../../references/outcome';
import { oncePerState } from '../../references/repo-view';
import type { RepoView } from '../../references/repo-view';
import { declaresOwnNames } from '../../repo/code/file-kinds';
import { ANY_SCRIPT, hasScripts, loadScripts, PACKAGE_NAME, programEntry, UNREADABLE } from './scripts';
import type { Scripts } from './scripts';
import { isSelected, manifestsFor } from './workspaces';
import type { Workspace } from './workspaces';

/** `pnpm tsc`, `yarn run tsc` and `bun run tsc` also start a program that a package installed. */
export function mayRunProgram({ reference: { command, target } }: Citation): boolean {
  const runsOnlyScripts = command?.program === 'npm' || (command?.program === 'pnpm' && command.saysRun);
  return !runsOnlyScripts && !target.includes(':');
}

export function workspacesIn(
  versions: readonly (readonly [string, string])[],
  scripts: Scripts,
): Workspace[] {
  const all = versions.map(([id, path]) => ({ path, name: scripts.get(id)?.get(PACKAGE_NAME) ?? '' }));
  return [...new Map(all.map((one) => [`${one.path} ${one.name}`, one])).values()];
}

/** The id of each of today's manifests, by its path, and what those versions have. */
export const readPresentScripts = oncePerState(async (view) => {
  const { files } = (await view.present()).revision;
  const versions = versionsWhere(files, hasScripts);
  const ids = new Map(versions.map(([id, path]) => [path, id]));
  return { ids, scripts: await loadScripts(view, versions) };
});

/** What today's manifests say of commands. */
export class PresentScripts {
  readonly workspaces: readonly Workspace[];
  private readonly atRoot: readonly string[];
  private readonly meant = new Map<Citation, string[]>();

  constructor(
    private readonly view: RepoView,
    private readonly ids: ReadonlyMap<string, string>,
    private readonly scripts: Scripts,
  ) {
    this.workspaces = workspacesIn(
      [...ids].map(([path, id]) => [id, path]),
      scripts,
    );
    this.atRoot = [...ids.keys()].filter((path) => !path.includes('/'));
  }

  manifestsFor(citation: Citation): string[] {
    const own = this.view.pathOf(citation.subject) ?? '';
    return getOrAdd(this.meant, citation, () => manifestsFor(citation, own, this.workspaces));
  }

  has(path: string, entry: string): boolean {
    return this.scripts.get(this.ids.get(path) ?? '')?.has(entry) ?? entry === UNREADABLE;
  }

  commandOf(path: string, script: string): string | undefined {
    return this.scripts.get(this.ids.get(path) ?? '')?.get(script);
  }

  holds(citation: Citation, script: string): boolean {
    const { workspace, program = 'npm' } = citation.reference.command ?? {};
    const hasIt = (path: string): boolean => this.has(path, script) || this.has(path, ANY_SCRIPT);
    // A command without a workspace may always mean the root, which saves searching its section for the others.
    if (workspace === undefined && this.atRoot.some((path) => hasScripts(path, program) && hasIt(path)))
      return true;
    if (this.manifestsFor(citation).some(hasIt)) return true;
    // The programs that one workspace installs can often be run from the others.
    return (
      mayRunProgram(citation) && this.workspaces.some(({ path }) => this.has(path, programEntry(script)))
    );
  }

  /** The manifests with that script, of which the command means none. */
  elsewhere({ reference: { target, command } }: Citation): string[] {
    const paths = this.workspaces.map(({ path }) => path);
    return paths.filter(
      (path) => hasScripts(path, command?.program) && declaresOwnNames(path) && this.has(path, target),
    );
  }

  /** Whether it is sent to a workspace that no manifest has. */
  lacksWorkspace({ reference: { command } }: Citation): boolean {
    const selector = command?.workspace;
    return selector !== undefined && !this.workspaces.some((one) => isSelected(one, selector));
  }
}
