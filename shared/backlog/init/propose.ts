import type { Workspace } from '../../engine/workspace';
import { unique } from '../../base/collections';
import { matcher } from '../../base/globs';
import { isMarkdown } from '../../base/paths';
import { openStatusWords } from '../../document/notes/status-spelling';
import type { StatusCount } from '../../document/notes/status-spelling';
import { isSameStatus, stageOf, statusWord } from '../../document/notes/status-words';
import { whyNotOurs } from '../../document/genre/paths';
import { inScope } from '../../vault/listing';
import { planSettings, readRawSettings } from '../../vault/settings';
import type { Settings, StoredSettings } from '../../vault/settings';
import type { Change } from '../../vault/vault';
import { globIn, globsAround, literal } from './globs';
import { LAYOUTS } from './layouts';
import type { Layout } from './layouts';
import { findTaskFolders } from './task-folders';
import { readTaskNotes } from './task-notes';
import { leftWithoutRepo, proposeRepos } from './repos';
import type { ProposedRepo } from './repos';
import { openPlanned } from '../writing/planned';
import { reposOfProject } from '../../engine/project-repos';

/** Some notes that were found, and the globs that match them. */
export interface FoundNotes {
  /** The tool or the habit that puts notes there, such as `spec-kit`. */
  readonly layout: string;
  readonly kind: 'task' | 'document';
  readonly globs: readonly string[];
  readonly count: number;
}

export interface Proposal {
  readonly found: readonly FoundNotes[];
  /** The repos that the settings gain. */
  readonly repos: readonly ProposedRepo[];
  /** In a vault outside the code, the projects for which no repo was found. */
  readonly projects_without_repo: readonly string[];
  /** The keys that change, each with its whole new value. It is empty when the settings need nothing. */
  readonly settings: StoredSettings;
  /** The statuses that are read as open, commonest first, so that a person can spot one that means done. */
  readonly open_statuses: readonly StatusCount[];
}

const AUDITED_TODAY = 'Audited already';
/** No glob of documents may reach the place where `backlog add` would put an item. */
const FUTURE_ITEM = 'Backlog/project/item.md';
const NOT_SEARCHED = /(?:^|\/)(?:\.git|node_modules|\.?venv|vendor|target|dist|build|\.trash|worktrees)$/;
/** These are not built in, as a project may mean something else by them. Here a person sees them before they apply. */
const LIKELY_DONE = ['released', 'deployed', 'delivered'];
const LIKELY_DROPPED = ['abandoned', 'discarded', 'dropped', 'withdrawn', 'duplicate', 'not planned'];

/** Hands the vault's notes out to tasks and documents. A note goes to the first glob that matches it. */
class Sorting {
  readonly found: FoundNotes[] = [];
  readonly kinds = new Map<string, FoundNotes['kind']>();

  constructor(readonly paths: readonly string[]) {}

  matching(glob: string): string[] {
    return this.paths.filter(inScope({ include: [glob], exclude: [] }));
  }

  /** Takes those of the globs that match a note which has no kind yet. */
  take(layout: string, kind: FoundNotes['kind'], globs: readonly string[]): void {
    const before = this.kinds.size;
    const used = globs.filter((glob) => {
      const matched = this.matching(glob);
      // `documents` wins over `include`, so a glob that matches a task would make a document of it.
      if (kind === 'document' && matched.some((path) => this.kinds.get(path) === 'task')) return false;
      const unsorted = matched.filter((path) => !this.kinds.has(path));
      if (unsorted.every((path) => layout !== AUDITED_TODAY && whyNotOurs(path) !== null)) return false;
      for (const path of unsorted) this.kinds.set(path, kind);
      return true;
    });
    if (used.length > 0) this.found.push({ layout, kind, globs: used, count: this.kinds.size - before });
  }

  takeDocuments({ name, documents = [] }: Layout): void {
    const isTask = (path: string): boolean => path === FUTURE_ITEM || this.kinds.get(path) === 'task';
    const globs = documents.flatMap((glob) =>
      glob.endsWith('/') ? globsAround(glob.slice(0, -1), [...this.paths, FUTURE_ITEM], isTask) : glob,
    );
    this.take(name, 'document', globs);
  }

  globsOf(kind: FoundNotes['kind']): string[] {
    return this.found.flatMap((one) => (one.kind === kind ? one.globs : []));
  }
}

async function sortTasks(
  workspace: Workspace,
  taskNotes: Layout,
): Promise<{ sorting: Sorting; layouts: Layout[] }> {
  const { vault, settings, scope } = workspace;
  const files = await vault.list((folder) => !NOT_SEARCHED.test(folder));
  const isExcluded = matcher(scope.exclude, { nocase: true });
  const audited = await workspace.notes.paths({ ...scope, include: [...settings.include, ...scope.include] });
  const paths = files.filter((path) => isMarkdown(path) && !isExcluded(path) && !vault.targetOf?.(path));
  const sorting = new Sorting(unique([...paths, ...audited]).sort());
  const layouts = [...LAYOUTS, taskNotes].filter(
    ({ signs }) => !signs || files.some(matcher(signs, { nocase: true })),
  );

  sorting.take(AUDITED_TODAY, 'document', settings.documents);
  sorting.take(AUDITED_TODAY, 'task', unique([...settings.include, ...scope.include]));
  for (const { name, tasks = [] } of layouts) sorting.take(name, 'task', tasks);
  const rest = sorting.paths.filter(
    (path) =>
      !sorting.kinds.has(path) &&
      whyNotOurs(path) === null &&
      !/(?:^|\/)\.(?!(?:tasks|issues|tickets)\/)/.test(path),
  );
  const folders = await findTaskFolders(workspace, rest);
  sorting.take(
    'Folders of tasks',
    'task',
    folders.sort().map((folder) => globIn(folder, '**/*.md')),
  );
  return { sorting, layouts };
}

/** The notes that say by their `project` or their own name which repo they describe, such as `Projects/api.md`. */
async function globsOfProjectNotes(
  { notes, repos }: Workspace,
  { paths, kinds }: Sorting,
): Promise<string[]> {
  const unsorted = paths.filter(
    (path) => !kinds.has(path) && whyNotOurs(path) === null && !/(?:^|\/)\./.test(path),
  );
  const described = new Set<string>();
  for (const path of unsorted) {
    const note = await notes.note(path);
    if (note && (note.fields.repo !== null || reposOfProject(repos, note).length > 0)) described.add(path);
  }
  return globsAround('', [...paths, FUTURE_ITEM], (path) => !described.has(path));
}

/** `workspace` has the repos that the settings are about to name. */
async function sortDocuments(
  workspace: Workspace,
  sorting: Sorting,
  layouts: readonly Layout[],
): Promise<void> {
  const { repos } = workspace;
  // Where no repo is the default, a document that names none could not be checked.
  if (repos.fallback || !repos.areSeveral) for (const layout of layouts) sorting.takeDocuments(layout);
  // A vault in a folder of a repo is there to describe that repo.
  if (repos.known.some(({ roles }) => roles.vaultFolder))
    sorting.takeDocuments({ name: 'Other notes of the vault', documents: ['/'] });
  else if (repos.configured.length > 0 && !repos.known.some(({ roles }) => roles.vaultFolder !== null))
    sorting.take('Notes on projects', 'document', await globsOfProjectNotes(workspace, sorting));
}

/** The templates and fixtures that the new globs match. They describe no repo, and are left out. */
function globsOfTemplates({ paths, kinds }: Sorting, isAuditedToday: (path: string) => boolean): string[] {
  const isTemplate = (path: string): boolean =>
    kinds.has(path) && !isAuditedToday(path) && whyNotOurs(path) !== null;
  // A folder is only named as a whole when its name shows what it holds, as other notes may be added to it later.
  return unique(
    paths.filter(isTemplate).map((path) => {
      const parts = path.split('/');
      const folders = parts.slice(0, -1).map((_part, index) => parts.slice(0, index + 1).join('/'));
      const folder = folders.find((one) => whyNotOurs(`${one}/`) !== null);
      const isWhole =
        folder !== undefined &&
        !paths.some((other) => other.startsWith(`${folder}/`) && isAuditedToday(other));
      return isWhole ? globIn(folder, '**') : literal(path);
    }),
  );
}

function newStatusWords(
  { statuses }: Settings,
  open: readonly StatusCount[],
  doneWords: readonly string[],
): Record<'done' | 'dropped', string[]> {
  const isUndecided = (word: string): boolean =>
    stageOf(word, statuses) === 'open' && !statuses.open.some((listed) => isSameStatus(listed, word));
  const inUse = (likely: readonly string[]): string[] =>
    likely.filter((one) => open.some(({ word }) => isSameStatus(statusWord(word), one)));
  return {
    done: unique([...doneWords, ...inUse(LIKELY_DONE)]).filter(isUndecided),
    dropped: inUse(LIKELY_DROPPED).filter(isUndecided),
  };
}

/** Looks at the vault and the repos around it, and says what its settings should gain. It takes nothing out of them. */
export async function proposeSettings(workspace: Workspace): Promise<{ proposal: Proposal; plan: Change[] }> {
  const { vault, settings, notes } = workspace;
  const stored = (await readRawSettings(vault)) as StoredSettings;
  const taskNotes = await readTaskNotes(vault);
  const { sorting, layouts } = await sortTasks(workspace, taskNotes.layout);
  const taskPaths = sorting.paths.filter((path) => sorting.kinds.get(path) === 'task');
  const tasks = (await notes.at(taskPaths)).filter((note) => note !== null);
  const repos = await proposeRepos(workspace, tasks);
  const storedRepos =
    repos.length > 0
      ? { ...stored.repos, ...Object.fromEntries(repos.map(({ name, path }) => [name, path])) }
      : undefined;
  const withRepos = await openPlanned(
    workspace,
    storedRepos ? await planSettings(vault, { repos: storedRepos }) : [],
    { repos: [] },
  );
  await sortDocuments(withRepos, sorting, layouts);
  const open = openStatusWords(tasks);
  const words = newStatusWords(settings, open, taskNotes.doneWords);
  const isAuditedToday = inScope({ include: [...settings.include, ...settings.documents], exclude: [] });

  const extended = (old: string | string[] | undefined, added: readonly string[]): string[] | undefined => {
    const known = [old ?? []].flat();
    return added.every((one) => known.includes(one)) ? undefined : unique([...known, ...added]);
  };
  const withoutGaps = <T extends object>(values: T): Partial<T> =>
    Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
  const statuses = withoutGaps({
    done: extended(stored.statuses?.done, words.done),
    dropped: extended(stored.statuses?.dropped, words.dropped),
  });
  const patch: StoredSettings = withoutGaps({
    include: extended(stored.include, sorting.globsOf('task')),
    documents: extended(stored.documents, sorting.globsOf('document')),
    exclude: extended(stored.exclude, globsOfTemplates(sorting, isAuditedToday)),
    repos: storedRepos,
    statuses: Object.keys(statuses).length > 0 ? { ...stored.statuses, ...statuses } : undefined,
  });
  const isStillOpen = ({ word }: StatusCount): boolean =>
    ![...words.done, ...words.dropped].some((settled) => isSameStatus(settled, word));
  return {
    proposal: {
      found: sorting.found,
      repos,
      projects_without_repo: await leftWithoutRepo(withRepos, tasks),
      settings: patch,
      open_statuses: open.filter(isStillOpen),
    },
    plan: await planSettings(vault, patch),
  };
}
